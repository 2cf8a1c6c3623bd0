// `--cdp` in each of its forms, to a browser that stands for the user's own.
import assert from "node:assert/strict";
import { execFile } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, readFileSync, rmSync } from "node:fs";
import http from "node:http";
import https from "node:https";
import net from "node:net";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { after, test } from "node:test";
import { promisify } from "node:util";
import { chromium } from "playwright-core";
import { connect, listen, OFFLINE, serve } from "./support.mjs";

const run = promisify(execFile);
const home = mkdtempSync(join(tmpdir(), "axsnap-test-"));
const profile = join(home, ".config/google-chrome");
const site = await serve();
const user = await chromium.launchPersistentContext(profile, {
  executablePath: process.env.AXSNAP_BROWSER,
  args: ["--remote-debugging-port=0", OFFLINE.replace("--browser-arg=", "")],
  viewport: null,
});
after(async () => {
  await user.close();
  rmSync(home, { recursive: true });
});
const [port, path] = readFileSync(join(profile, "DevToolsActivePort"), "utf8").split("\n");

/** What `axsnap snapshot` prints, or its error. It looks for browsers only under `home`. */
async function snapshot(place, variables = {}) {
  const env = { HOME: home, ...variables };
  const command = ["snapshot", `${site}/login`, "--cdp", place, "--timeout=120"];
  const { stdout, stderr } = await run(process.env.AXSNAP, command, { env }).catch(
    (error) => error,
  );
  return stdout + stderr;
}

/** A server that answers no HTTP, and passes the WebSockets that it allows on to the browser. */
async function front(server, allows) {
  server.on("request", (_, response) => response.writeHead(404).end());
  server.on("upgrade", (request, socket) => {
    if (!allows(request)) return socket.end("HTTP/1.1 403 Forbidden\r\n\r\n");
    const headers = Object.entries(request.headers).map(([name, value]) => `${name}: ${value}\r\n`);
    const browser = net.connect(port, "127.0.0.1");
    browser.write(`GET ${path} HTTP/1.1\r\n${headers.join("")}\r\n`);
    socket.pipe(browser).pipe(socket);
    for (const stream of [socket, browser]) stream.on("error", () => socket.destroy());
  });
  await once(server.listen(0, "127.0.0.1").unref(), "listening");
  return `127.0.0.1:${server.address().port}`;
}

test("a browser is found by its name, its folder, its port or a bare address", async () => {
  for (const place of ["chrome", profile, port, `ws://127.0.0.1:${port}/devtools/browser`])
    assert.match(await snapshot(place), /Sign in/, place);
});

test("a host name works, although Chromium itself refuses one", async () => {
  const hosts = readFileSync("/etc/hosts", "utf8").matchAll(/^(?:127\.\S+|::1)\s+([^#\n]+)/gm);
  const names = [...hosts].flatMap(([, list]) => list.trim().split(/\s+/));
  const name = names.find((it) => !/(^|\.)localhost(\.|$)/.test(it));
  assert.ok(name, "/etc/hosts has no other name for loopback than localhost");
  // As a container's forwarded port does, this passes the bytes on unchanged.
  const forwarder = net.createServer((socket) => {
    const browser = net.connect(port, "127.0.0.1");
    socket.pipe(browser).pipe(socket);
    for (const stream of [socket, browser]) stream.on("error", () => socket.destroy());
  });
  await once(forwarder.listen(0, name).unref(), "listening");
  const host = `${name}:${forwarder.address().port}`;
  for (const place of [host, `ws://${host}`, `ws://${host}${path}`])
    assert.match(await snapshot(place), /Sign in/, place);
});

test("a browser with the switch of chrome://inspect serves no HTTP, and can say no", async () => {
  let isAllowed = true;
  const host = await front(
    http.createServer(),
    ({ url }) => isAllowed && url === "/devtools/browser",
  );
  for (const place of [`http://${host}`, `ws://${host}`])
    assert.match(await snapshot(place), /Sign in/, place);
  isAllowed = false;
  assert.match(await snapshot(host), /was not allowed/);
});

test("a browser that does not listen gets advice", async () => {
  assert.match(await snapshot("edge"), /DevToolsActivePort.*chrome:\/\/inspect.*since Chrome 136/);
});

test("wss:// checks the certificate, sends the login, and prints no key", async () => {
  const [key, cert] = [join(home, "key.pem"), join(home, "cert.pem")];
  const request =
    "req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -subj /CN=test " +
    "-addext subjectAltName=IP:127.0.0.1 -addext basicConstraints=critical,CA:FALSE";
  await run("openssl", [...request.split(" "), "-keyout", key, "-out", cert]);
  const host = await front(
    https.createServer({ key: readFileSync(key), cert: readFileSync(cert) }),
    ({ url, headers }) =>
      url === "/?key=FAKE-1" && headers.authorization === `Basic ${btoa("ann:FAKE-@2")}`,
  );
  const place = `wss://ann:FAKE-%402@${host}/?key=FAKE-1`;
  assert.match(await snapshot(place, { SSL_CERT_FILE: cert }), /Sign in/);
  const refusal = await snapshot(place);
  assert.match(refusal, /cannot attach.*certificate/);
  assert.doesNotMatch(refusal, /FAKE-/);
});

test("a page survives being read, and starts no program, in a browser with no flags", async () => {
  const html = readFileSync(
    new URL("../../../fixtures/plays/collected-listeners.html", import.meta.url),
  );
  const page = await listen((_, response) => response.end(`${html}<a href=axsnap-test:1>Ring</a>`));
  const { client, call } = await connect(process.env.AXSNAP, ["mcp", "--cdp", port]);
  try {
    await call("navigate", { url: page });
    assert.match(await call("click", { ref: "Ring" }), /not opened: "axsnap-test:1"/);
    assert.match(await call("click", { ref: "Water" }), /Watered/);
  } finally {
    await client.close();
    await user.pages()[1]?.close();
  }
});

test("detaching leaves the user's tabs as they were", async (t) => {
  const [page] = user.pages();
  await page.goto(`${site}/list`);
  await page.fill("input", "half a thought");
  const look = () =>
    page.evaluate(() => [
      location.href,
      history.length,
      innerWidth,
      document.documentElement.outerHTML,
      document.querySelector("input").value,
      document.activeElement.tagName,
    ]);
  const before = await look();

  const options = ["mcp", "--cdp", profile, "--viewport=500x400", "--timeout=120"];
  const { client, call } = await connect(process.env.AXSNAP, options);
  t.after(() => client.close());
  assert.match(await call("snapshot", {}), /half a thought/);
  await call("navigate", { url: `${site}/login` });
  await call("tabs", { close: 2 }).catch(() => {});
  await client.close();

  await page.waitForFunction((width) => innerWidth === width, before[2]);
  assert.deepEqual(await look(), before);
  assert.deepEqual(user.pages(), [page]);
});
