import assert from "node:assert/strict";
import { test } from "node:test";
import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StdioClientTransport } from "@modelcontextprotocol/sdk/client/stdio.js";
import { LAUNCH, serve } from "./support/browser.mjs";
import { ROOT, refAfter } from "./support/project.mjs";

test("a real client browses through the example server", async (context) => {
  const { origin } = await serve();
  const client = new Client({ name: "test", version: "0" });
  const args = ["examples/mcp-server/server.mjs", ...LAUNCH.args];
  await client.connect(
    new StdioClientTransport({ command: process.execPath, args, cwd: ROOT, env: process.env }),
  );
  context.after(() => client.close());
  async function call(name, input, isError) {
    const result = await client.callTool({ name, arguments: input });
    assert.equal(result.isError, isError, result.content[0].text);
    return result.content[0].text;
  }

  const { tools } = await client.listTools();
  assert.deepEqual(
    tools.map((tool) => tool.name),
    ["navigate", "read", "outline", "find", "click", "fill"],
  );

  const list = await call("navigate", { url: `${origin}/fixtures/cases/stale-refs.html` });
  const anvil = refAfter(list, "Anvil");
  assert.match(await call("click", { ref: refAfter(list, "Bellows") }), /Removed Bellows/);
  await call("click", { ref: refAfter(list, "Rebuild without first") });
  assert.match(await call("click", { ref: anvil }, true), new RegExp(anvil));

  await call("navigate", { url: `${origin}/fixtures/cases/select-options.html` });
  const timber = refAfter(await call("find", { query: "Timber" }), 'combobox "Timber"');
  assert.match(await call("fill", { ref: timber, text: "Oak" }), /Timber code w1/);
  const town = refAfter(await call("read", {}), 'combobox "Town"');
  await call("fill", { ref: town, text: "Ripon" });
  assert.match(await call("read", { ref: town }), /Ripon/);

  await call("navigate", { url: `${origin}/bindings-python/tests/pages/long.html` });
  assert.match(await call("outline", {}), /Agreement/);
  const first = await call("find", { query: "shelf" });
  const [, cursor] = first.match(/cursor=([\w-]+)/);
  assert.notEqual(await call("find", { query: "shelf", cursor }), first);

  await call("navigate", { url: "about:version" }, true);
});
