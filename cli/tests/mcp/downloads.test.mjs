// Downloads with names and servers that misbehave.
import assert from "node:assert/strict";
import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { AXSNAP, connect, listen, OFFLINE, scratchFolder } from "./support.mjs";

const site = await listen((request, response) => {
  const { pathname, searchParams } = new URL(request.url, "http://site");
  if (pathname === "/") {
    const link = `<a href="${searchParams.get("to")}">Get it</a>`;
    return response.setHeader("Content-Type", "text/html").end(link);
  }
  const name = encodeURIComponent(searchParams.get("name") ?? "big.bin");
  response.setHeader("Content-Type", "application/octet-stream");
  response.setHeader("Content-Disposition", `attachment; filename*=UTF-8''${name}`);
  if (pathname === "/file") return response.end("new");
  response.setHeader("Content-Length", 1e6);
  response.write("x".repeat(5000), () => pathname === "/broken" && response.destroy());
});

async function start(t) {
  const root = scratchFolder(t);
  const folder = join(root, "inbox");
  const { client, call } = await connect(AXSNAP, ["mcp", OFFLINE, `--allow-download=${folder}`]);
  const download = (to) =>
    call("run", { steps: [`navigate ${site}/?to=${encodeURIComponent(to)}`, "click 'Get it'"] });
  t.after(() => client.close());
  return { root, folder, client, call, download };
}

test("a download stays in its folder and overwrites nothing", async (t) => {
  const { root, folder, download } = await start(t);
  assert.match(await download("/file?name=report.csv"), /report\.csv.*3 bytes/);
  writeFileSync(join(folder, "report.csv"), "old");
  const names = ["report.csv", "../up.txt", "a/b.txt", "..\\c.txt", "..", "/etc/x"];
  for (const name of names) {
    assert.match(await download(`/file?name=${encodeURIComponent(name)}`), /inbox.*3 bytes/);
  }
  assert.deepEqual(readdirSync(root), ["inbox"]);
  const contents = readdirSync(folder).map((name) => readFileSync(join(folder, name), "utf8"));
  assert.deepEqual(contents.sort(), [...names.map(() => "new"), "old"]);
});

test("a download that fails or stalls is told, and leaves no part behind", async (t) => {
  const { folder, client, call, download } = await start(t);
  await download("/broken");
  let log = "";
  while (!/download.*failed/.test(log)) log = await call("log", {});
  assert.match(await download("/stalled"), /is not finished/);
  assert.match(await call("snapshot", {}), /Get it/);
  await client.close();
  assert.deepEqual(readdirSync(folder), []);
});
