// The official MCP client in front of a server, and a small site for it to visit.
import { execFileSync } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, rmSync } from "node:fs";
import { createServer } from "node:http";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StdioClientTransport } from "@modelcontextprotocol/sdk/client/stdio.js";

/** The command under test. */
export const AXSNAP = resolve(process.env.AXSNAP ?? "target/debug/axsnap");
export const OFFLINE =
  "--browser-arg=--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1, EXCLUDE localhost";

const frame = (title, body) => `<!doctype html><html lang="en"><title>${title}</title>
  <header><nav aria-label="Main"><a href="/">Home</a> <a href="/list">Tasks</a> <a href="/help">Help</a></nav></header>
  <main><h1>${title}</h1>${body}</main><footer>Made in Leeds</footer>`;

const PAGES = {
  "/login": frame(
    "Sign in",
    `<form method="post" action="/account"><label>Email <input name="email" type="email" required></label>
     <label>Password <input name="password" type="password" required></label>
     <label><input type="checkbox"> Remember me</label><button>Sign in</button></form>
     <a href="/reset">Forgot your password?</a>`,
  ),
  "/list": frame(
    "Tasks",
    `<button onclick="list.insertAdjacentHTML('beforeend', '<li>Task ' + ++count + ' <button>Done</button>')">Add task</button>
     <label>Note <input></label>
     <ul id="list"><li>Task 1 <button>Done</button><li>Task 2 <button>Done</button></ul><script>count = 2</script>`,
  ),
};

/** Serves on a loopback port until the tests end, and returns its origin. */
export async function listen(handler) {
  const server = createServer(handler).on("connection", (socket) => socket.unref());
  await once(server.listen(0, "127.0.0.1").unref(), "listening");
  return `http://127.0.0.1:${server.address().port}`;
}

export function serve() {
  return listen(async (request, response) => {
    const form = new URLSearchParams((await request.toArray()).join(""));
    const known = form.get("email") === "ann@shop.test" && form.get("password") === "FAKE-secret";
    const account = frame(
      "Account",
      known ? "<p>Welcome back, Ann.</p>" : "<p>Wrong password.</p>",
    );
    response.setHeader("Content-Type", "text/html; charset=utf-8");
    response.end(PAGES[request.url] ?? account);
  });
}

export async function connect(command, args, cwd) {
  const client = new Client({ name: "axsnap-tests", version: "0" });
  const transport = new StdioClientTransport({ command, args, cwd, env: process.env });
  await client.connect(transport);
  const call = async (tool, input) => {
    const { content, isError } = await client.callTool({
      name: `browser_${tool}`,
      arguments: input,
    });
    if (isError) throw new Error(content[0].text);
    return content[0].text;
  };
  return { client, call, pid: transport.pid };
}

export const countTokens = (input) => Number(execFileSync(AXSNAP, ["count"], { input }));

/** A folder that goes at the end of the test. */
export function scratchFolder(t) {
  const folder = mkdtempSync(join(tmpdir(), "axsnap-test-"));
  t.after(() => rmSync(folder, { recursive: true }));
  return folder;
}

/** The first ref after this text in a view. */
export const refAfter = (view, text) => view.slice(view.indexOf(text)).match(/[(=](e\d+)[)\]]/)[1];
