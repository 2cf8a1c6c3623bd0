// Parses 100,000 times, with some observing and bad input, and prints the process's memory along the
// way: `AXSNAP_BACKEND=wasm node bindings-node/endurance.mjs [PARSES]`.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { setImmediate } from "node:timers/promises";
import { backend, Observer, Snapshot } from "axsnap";

const parses = Number(process.argv[2] ?? 100_000);
const [page, later] = ["seeds", "seeds-later"].map((name) =>
  readFileSync(new URL(`../examples/${name}.ax.json`, import.meta.url)),
);
assert(page && later);
const expected = Snapshot.parse(page).render().text;
const observer = new Observer();

for (let done = 1; done <= parses; done++) {
  assert.equal(Snapshot.parse(page).render().text, expected);
  if (done % 10 === 0) {
    observer.observe(done % 20 ? later : page);
    assert.throws(() => Snapshot.parse(page.subarray(0, 999)), { code: "INVALID_INPUT" });
  }
  // Finalizers run between turns of the event loop.
  if (done % 100 === 0) await setImmediate();
  if (done % Math.ceil(parses / 10) === 0) {
    console.log(
      `${backend}, ${done} parses: ${(process.memoryUsage.rss() / 2 ** 20).toFixed(0)} MiB`,
    );
  }
}
