// A storage state goes from the real Playwright through axsnap, and back.
import assert from "node:assert/strict";
import { execFile } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { createServer } from "node:http";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { test } from "node:test";
import { promisify } from "node:util";
import { chromium } from "playwright-core";
import { OFFLINE } from "./support.mjs";

function logIn() {
  localStorage.packed = "a\ud83d";
  const opening = indexedDB.open("auth", 3);
  opening.onupgradeneeded = () => {
    const shared = { since: new Date(0) };
    const users = opening.result.createObjectStore("users", { keyPath: "id" });
    users.createIndex("byName", "name");
    users.put({ id: 1, name: "Ann", tenant: undefined, twice: [shared, shared] });
    opening.result.createObjectStore("keys").put(new Map([["k", new Uint8Array([7])]]), "main");
  };
  return new Promise((resolve) => opening.addEventListener("success", resolve));
}

async function report() {
  const result = (request) =>
    new Promise((resolve) => request.addEventListener("success", () => resolve(request.result)));
  const database = await result(indexedDB.open("auth"));
  const store = (name) => database.transaction(name).objectStore(name);
  const user = await result(store("users").index("byName").get("Ann"));
  const keys = await result(store("keys").get("main"));
  const cookies = document.cookie.split("; ").sort();
  const facts = [
    user.twice[1].since.getUTCFullYear(),
    keys.get("k")[0],
    escape(localStorage.packed),
  ];
  document.body.append(`Has ${[...cookies, ...facts].join(" ")}.`);
}

test("Playwright's storage state works in axsnap, and loses nothing there", async (t) => {
  let release;
  const reported = new Promise((resolve) => {
    release = resolve;
  });
  const server = createServer((request, response) => {
    response.setHeader("Content-Type", "text/html");
    if (request.url === "/more")
      response.setHeader("Set-Cookie", ["new=3", "part=4; Secure; SameSite=None; Partitioned"]);
    // The image holds the page's load back until the report is there.
    const script = `(${report})().then(() => fetch("/done"))`;
    if (request.url === "/slow") reported.then(() => response.end());
    else if (request.url === "/done") response.end(release);
    else if (request.url !== "/more") response.end("<body>");
    else response.end(`<body><img src="/slow" alt=""><script>${script}</script>`);
  });
  await once(server.listen(0, "127.0.0.1").unref(), "listening");
  const site = `http://localhost:${server.address().port}`;
  const folder = mkdtempSync(join(tmpdir(), "axsnap-test-"));
  const path = join(folder, "state.json");
  const browser = await chromium.launch({
    executablePath: process.env.AXSNAP_BROWSER,
    args: [OFFLINE.replace("--browser-arg=", "")],
  });
  t.after(async () => {
    await browser.close();
    rmSync(folder, { recursive: true });
  });

  const first = await browser.newPage();
  const partitioned = { url: "https://chat.test", sameSite: "None" };
  await first.context().addCookies([
    { name: "sid", value: "1", url: site },
    { name: "chat", value: "2", ...partitioned, partitionKey: "https://a.test" },
    { name: "chat", value: "3", ...partitioned, partitionKey: "https://b.test" },
  ]);
  await first.goto(site);
  await first.evaluate(logIn);
  const before = await first.context().storageState({ indexedDB: true });
  writeFileSync(path, JSON.stringify({ ...before, note: { by: "Ann" } }));

  const command = ["snapshot", `${site}/more`, "--storage-state", path, "--timeout=120", OFFLINE];
  const { stdout } = await promisify(execFile)(process.env.AXSNAP, command);
  const expected = "Has new=3 part=4 sid=1 1970 7 a%uD83D.";
  assert.ok(stdout.includes(expected), stdout);

  const after = JSON.parse(readFileSync(path, "utf8"));
  assert.deepEqual([after.note, after.origins], [{ by: "Ann" }, before.origins]);
  const second = await browser.newPage({ storageState: path });
  const cookies = await second.context().cookies();
  for (const cookie of before.cookies)
    assert.deepEqual(
      cookies.find(({ name, value }) => name === cookie.name && value === cookie.value),
      cookie,
    );
  assert.equal(cookies.find(({ name }) => name === "part").partitionKey, "http://localhost");
  await second.goto(site);
  await second.evaluate(report);
  assert.equal(await second.textContent("body"), expected);
});
