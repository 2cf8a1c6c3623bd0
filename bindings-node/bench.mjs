// Times both engines beside JSON.parse and native Rust in one run: `npm run bench -- CAPTURE [ROUNDS]`.
//
// Times are CPU time and the cases take turns, so a busy machine distorts them little. Run Node with
// --single-threaded-gc, or the collector's helper threads would count against JSON.parse.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { setImmediate } from "node:timers/promises";
import * as native from "axsnap";
import * as wasm from "axsnap/wasm";

const [path = "examples/seeds.ax.json", rounds = "40"] = process.argv.slice(2);
const bytes = readFileSync(path);
const text = bytes.toString();
const object = JSON.parse(text);
assert.equal(native.backend, "native", "the addon did not load");

const expected = native.Snapshot.parse(bytes).render().text;
/** @type {Map<string, () => unknown>} */
const cases = new Map([
  ["JSON.parse", () => JSON.parse(text)],
  ["JSON.stringify", () => JSON.stringify(object)],
]);
for (const [engine, { Snapshot, countTokens }] of Object.entries({ addon: native, wasm })) {
  const inputs = {
    bytes: () => bytes,
    string: () => text,
    object: () => object,
    "object through JSON.stringify": () => JSON.stringify(object),
  };
  for (const [kind, input] of Object.entries(inputs)) {
    const toText = () => Snapshot.parse(input()).render().text;
    assert.equal(toText(), expected, `${engine} gives other text from ${kind}`);
    cases.set(`${engine}: ${kind}`, toText);
  }
  cases.set(`${engine}: count the snapshot's tokens`, () => countTokens(expected));
}

const results = [...cases].map(([name, run]) => ({
  name,
  run,
  times: /** @type {number[]} */ ([]),
}));
function cpuTime() {
  const { user, system } = process.cpuUsage();
  return (user + system) / 1000;
}

// Runs of five, so that collecting one case's garbage is not charged to the next case every time.
const RUN = 5;
const NATIVE = "run --quiet --release -p axsnap-cli --example bytes_to_text --".split(" ");
const rust = { name: "native Rust: bytes", times: /** @type {number[]} */ ([]) };
for (let round = 0; round < Number(rounds); round += RUN) {
  // Its first time is that of a new process.
  const input = "\n".repeat(1 + RUN);
  const lines = execFileSync("cargo", [...NATIVE, path], { input, encoding: "utf8" }).split("\n");
  rust.times.push(...lines.slice(1, -1).map((line) => Number.parseFloat(line) * 1000));
  for (const { run, times } of results) {
    for (let repeat = 0; repeat < RUN; repeat++) {
      const started = cpuTime();
      run();
      times.push(cpuTime() - started);
    }
    // As in a server, finalizers get their turn.
    await setImmediate();
  }
}

/** @param {number[]} times */
const bestAndMedian = (times) => [
  Math.min(...times),
  times.toSorted((a, b) => a - b)[times.length >> 1] ?? 0,
];
const baseline = bestAndMedian(results[0]?.times ?? []);
console.log(
  `${bytes.length} bytes to ${Buffer.byteLength(expected)} of compact text, Node ${process.version}\n`,
);
console.log(
  "| Case | Best, ms | Of JSON.parse | Median, ms | Of JSON.parse |\n|---|--:|--:|--:|--:|",
);
for (const { name, times } of [rust, ...results]) {
  const cells = bestAndMedian(times).map(
    (ms, at) => `${ms.toFixed(1)} | ${(ms / (baseline[at] ?? 1)).toFixed(3)}`,
  );
  console.log(`| ${name} | ${cells.join(" | ")} |`);
}
