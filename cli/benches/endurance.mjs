// Makes 2,000 mixed calls through one MCP server, across tabs and pop-ups of a page that logs and
// fetches. Fails if the server's memory or descriptors grow, or if it leaves anything. Linux only.
// Usage: node cli/benches/endurance.mjs AXSNAP [CALLS]
import assert from "node:assert/strict";
import { once } from "node:events";
import { mkdtempSync, readdirSync, readFileSync, rmdirSync } from "node:fs";
import { createServer } from "node:http";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { connect, OFFLINE } from "../tests/mcp/support.mjs";

/** From the middle of the run, when the journal is full, to its end. */
const MOST_GROWTH = 1.05;
const PAGE = `<!doctype html><title>Tasks</title><h1>Tasks</h1>
  <label>Note <input id="note"></label> <button onclick="add(note.value)">Add</button>
  <button onclick="confirm('Sure?') && add('confirmed')">Ask</button>
  <button onclick="window.open('/popup')">Open</button>
  <button onclick="window.close()">Leave</button>
  <ul id="list"></ul><iframe title="Help" srcdoc="<p>Help"></iframe>
  <script>
    async function add(text) {
      for (let line = 0; line < 20; line++) console.log(text.repeat(20), { line });
      await Promise.all([1, 2, 3].map((id) => fetch("/save" + id, { method: "POST", body: text })));
      list.insertAdjacentHTML("beforeend", "<li>Task " + text);
    }
  </script>`;

const [axsnap, total = 2000] = process.argv.slice(2);
const server = createServer((_, response) =>
  response.setHeader("Content-Type", "text/html").end(PAGE),
);
await once(server.listen(0, "127.0.0.1").unref(), "listening");
const site = `http://127.0.0.1:${server.address().port}`;
const scratch = mkdtempSync(join(tmpdir(), "axsnap-soak-"));
process.env.TMPDIR = scratch;
const { client, call, pid } = await connect(axsnap, ["mcp", OFFLINE, "--timeout=120"]);

/** Each call of a round, with what its reply must hold. */
const round = (note) => [
  ["navigate", { url: `${site}/${note}` }, "Tasks"],
  ["fill", { fields: [{ ref: "Note", value: note }], click: "Add" }, `Task ${note}`],
  ["type", { ref: "Note", text: "ab" }, "ab"],
  ["press", { key: "Tab Enter" }, "Task "],
  ["click", { ref: "Ask" }, "Sure?"],
  ["dialog", { accept: true }, "Task confirmed"],
  ["find", { query: "confirmed" }, "Task confirmed"],
  ["click", { ref: "Open" }, "/popup"],
  ["click", { ref: "Add" }, "Task"],
  ["click", { ref: "Leave" }, "closed"],
  ["tabs", { open: `${site.replace("127.0.0.1", "localhost")}/other` }, "/other"],
  ["run", { steps: ["fill Note=two", "click Add"] }, "Task two"],
  ["log", { query: "save1" }, "POST"],
  ["tabs", { close: 2 }, "closed"],
  ["snapshot", {}, `Task ${note}`],
  ["click", { ref: "Add" }, "Task "],
];

const proc = (id, name) => readFileSync(`/proc/${id}/${name}`, "utf8");
const namesScratch = (id) => {
  try {
    return (proc(id, "cmdline") + proc(id, "environ")).includes(scratch);
  } catch {
    return false;
  }
};
const processes = () => readdirSync("/proc").filter((id) => /^\d+$/.test(id) && namesScratch(id));

const samples = [];
for (let done = 0; done < total; ) {
  for (const [tool, input, expected] of round(`n${done}`)) {
    const reply = await call(tool, input);
    assert.ok(reply.includes(expected), `call ${done}, ${tool}, lacks "${expected}":\n${reply}`);
    done++;
  }
  if (done >= ((samples.length + 1) * total) / 10) {
    const kilobytes = Number(proc(pid, "status").match(/VmRSS:\s*(\d+)/)[1]);
    const descriptors = readdirSync(`/proc/${pid}/fd`).length;
    samples.push({ calls: done, kilobytes, descriptors, processes: processes().length });
    console.log(JSON.stringify(samples.at(-1)));
  }
}
await client.close();

const [middle, last] = [samples[(samples.length - 1) >> 1], samples.at(-1)];
assert.ok(last.kilobytes <= middle.kilobytes * MOST_GROWTH, "the memory grew");
assert.ok(last.descriptors <= middle.descriptors, "descriptors leak");
for (let tries = 0; tries < 100 && processes().length; tries++) await sleep(100);
assert.deepEqual([processes(), readdirSync(scratch)], [[], []], "something was left behind");
rmdirSync(scratch);
