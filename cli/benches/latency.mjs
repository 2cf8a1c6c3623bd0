// Times a click through axsnap's MCP server, its shell command and Playwright MCP, taking turns.
// Usage: node cli/benches/latency.mjs AXSNAP PLAYWRIGHT_MCP_CLI_JS CHROMIUM
import { execFile } from "node:child_process";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { promisify } from "node:util";
import { connect, OFFLINE, refAfter, serve } from "../tests/mcp/support.mjs";

const ROUNDS = 30;
const [axsnap, playwrightCli, chromium] = process.argv.slice(2).map((path) => resolve(path));
const url = `${await serve()}/list`;
const scratch = mkdtempSync(join(tmpdir(), "axsnap-latency-"));
const options = [OFFLINE, "--browser", chromium];
const lean = [
  "--headless",
  "--isolated",
  "--no-sandbox",
  "--snapshot-mode",
  "none",
  "--codegen",
  "none",
];

const ours = await connect(axsnap, ["mcp", ...options]);
const theirs = await connect(
  process.execPath,
  [playwrightCli, ...lean, "--executable-path", chromium],
  scratch,
);
const shell = async (...words) =>
  (await promisify(execFile)(axsnap, ["browser", "--name", `latency-${process.pid}`, ...words]))
    .stdout;

try {
  const ref = refAfter(await ours.call("navigate", { url }), "Add task");
  await shell("navigate", url, ...options);
  await theirs.call("navigate", { url });
  const target = refAfter(await theirs.call("snapshot", {}), "Add task");
  const arms = {
    "axsnap mcp, click and diff": () => ours.call("click", { ref }),
    "axsnap browser, click and diff": () => shell("click", ref),
    "Playwright MCP, click alone": () => theirs.call("click", { target }),
    "axsnap mcp, list of tabs": () => ours.call("tabs", {}),
    "axsnap browser, list of tabs": () => shell("tabs"),
  };
  const times = Object.fromEntries(Object.keys(arms).map((name) => [name, []]));
  for (let round = 0; round < ROUNDS; round++) {
    for (const [name, run] of Object.entries(arms)) {
      const start = performance.now();
      await run();
      times[name].push(performance.now() - start);
    }
  }
  for (const [name, all] of Object.entries(times)) {
    all.sort((a, b) => a - b);
    console.log(`${name}: median ${all[ROUNDS / 2].toFixed(1)} ms, best ${all[0].toFixed(1)} ms`);
  }
} finally {
  await Promise.all([ours.client.close(), theirs.client.close(), shell("close")]);
  rmSync(scratch, { recursive: true });
}
