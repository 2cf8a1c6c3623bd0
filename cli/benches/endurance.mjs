// Makes 2,000 actions through one MCP server and prints its memory along the way. Linux only.
// Usage: node cli/benches/endurance.mjs AXSNAP [ACTIONS]
import assert from "node:assert/strict";
import { readdirSync, readFileSync } from "node:fs";
import { connect, OFFLINE, refAfter, serve } from "../tests/mcp/support.mjs";

const [axsnap, total = 2000] = process.argv.slice(2);
const site = await serve();
const { client, call, pid } = await connect(axsnap, ["mcp", OFFLINE]);
const resident = () =>
  Number(readFileSync(`/proc/${pid}/status`, "utf8").match(/VmRSS:\s*(\d+)/)[1]);

let page;
for (let done = 1; done <= total; done++) {
  if (done % 25 === 1) {
    page = await call("navigate", { url: `${site}/list` });
  } else if (done % 25 === 13) {
    const fields = [{ ref: refAfter(page, '"Note'), value: `note ${done}` }];
    assert.match(await call("fill", { fields }), new RegExp(`note ${done}`));
  } else {
    assert.match(await call("click", { ref: refAfter(page, "Add task") }), /^\+ .*Task \d+/m);
  }
  if (done % Math.ceil(total / 10) === 0) {
    console.log(
      `${done} actions: ${resident()} kB resident, ${readdirSync(`/proc/${pid}/fd`).length} descriptors`,
    );
  }
}
await client.close();
