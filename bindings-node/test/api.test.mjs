import assert from "node:assert/strict";
import { readdirSync } from "node:fs";
import { createRequire } from "node:module";
import { join } from "node:path";
import { describe, test } from "node:test";
import { Worker } from "node:worker_threads";
import * as native from "axsnap";
import * as wasm from "axsnap/wasm";
import { ROOT, read, refAfter, runModule, SHOP, SHOP_LATER } from "./support/project.mjs";

for (const [engine, api] of Object.entries({ native, wasm })) {
  const { Snapshot, Observer, AxsnapError, countTokens } = api;
  const shop = Snapshot.parse(SHOP);
  const expected = shop.render().text;

  describe(engine, () => {
    test("takes every form of input", async () => {
      const object = JSON.parse(SHOP);
      const padded = new Uint8Array([0, 0, 0, ...SHOP, 0]);
      const other = api === native ? wasm : native;
      for (const input of [
        SHOP.toString(),
        padded.subarray(3, -1),
        new DataView(padded.buffer, 3, SHOP.length),
        new Uint8Array(SHOP).buffer,
        Buffer.from(`\ufeff${SHOP}`, "utf16le"),
        object,
        object.nodes,
        { id: 1, result: object },
        shop.toBytes(),
        other.Snapshot.parse(SHOP),
      ]) {
        assert.equal(Snapshot.parse(input).render().text, expected);
        assert.equal((await Snapshot.parseAsync(input)).render().text, expected);
      }
      assert.deepEqual(object, JSON.parse(SHOP));
    });

    test("a parsed object loses nothing that its bytes give", () => {
      const names = readdirSync(join(ROOT, "fixtures/cases")).filter((name) =>
        name.endsWith(".ax.json"),
      );
      assert.ok(names.length > 10);
      for (const bytes of [SHOP, ...names.map((name) => read(`fixtures/cases/${name}`))]) {
        const [fromBytes, fromObject] = [bytes, JSON.parse(bytes)].map((input) =>
          Snapshot.parse(input),
        );
        const options = { format: "json", urls: true };
        assert.equal(fromObject.render(options).text, fromBytes.render(options).text);
        assert.deepEqual(fromObject.resolve("e1"), fromBytes.resolve("e1"));
        assert.deepEqual(fromObject.stats, fromBytes.stats);
      }
    });

    test("a parsed object keeps a field's placeholder", () => {
      const sources = [
        { type: "placeholder", value: { type: "string", value: "Town or postcode" } },
      ];
      const nodes = [
        { nodeId: "1", role: { value: "RootWebArea" }, childIds: ["2"] },
        { nodeId: "2", role: { value: "textbox" }, name: { value: "Where", sources } },
      ];
      assert.match(Snapshot.parse({ nodes }).render().text, /Town or postcode/);
    });

    test("a view counts its tokens in the encoding it was made with", () => {
      assert.equal(shop.render().tokens, countTokens(expected));
      assert.equal(
        shop.render({ encoding: "bytes4" }).tokens,
        Math.ceil(Buffer.byteLength(expected) / 4),
      );
      assert.equal(`${shop.render()}`, expected);
      assert.equal(countTokens("Place your order"), 3);
      assert.equal(countTokens("\ud83d"), countTokens("\ufffd"));
    });

    test("an observer keeps its latest snapshot", () => {
      const observer = new Observer();
      assert.equal(observer.snapshot, null);
      observer.observe(SHOP);
      assert.equal(observer.snapshot, observer.snapshot);
      const ref = refAfter(expected, "button");
      assert.equal(observer.track(SHOP_LATER), observer.snapshot);
      assert.deepEqual(observer.snapshot.resolve(ref), shop.resolve(ref));
      assert.equal(observer.observe(SHOP_LATER).kind, "diff");
      assert.equal(observer.show().kind, "snapshot");
    });

    test("a page gives its elements, tables and targets as data", () => {
      const add = shop.locate("Add in Sweet peas", { purpose: "click" });
      assert.deepEqual(add, shop.resolve(add.ref));
      assert.deepEqual(shop.elements({ role: "button" })[1], add);
      assert.deepEqual(shop.table(), shop.table("In stock"));
      assert.deepEqual(shop.table().headers, ["Variety", "Seeds", "Price", "Basket"]);
      assert.deepEqual(shop.table().rows[1].slice(0, 3), ["Sweet peas", "25", "£3.40"]);
      assert.match(shop.render({ format: "markdown", hidden: true }).text, /^# Seeds to sow/m);
      const captured = Snapshot.parse(read("fixtures/captures/on-screen.json"));
      assert.match(captured.screen().text, /Seeds to sow/);
      assert.throws(() => shop.locate("Add"), { code: "AMBIGUOUS_TARGET" });
      assert.throws(() => shop.locate("Subtract"), { code: "TARGET_NOT_FOUND" });
    });

    test("a null option is one that was not given", () => {
      const output = { format: null, urls: null, maxTokens: null, encoding: null };
      const limits = { maxBytes: null, maxNodes: null, maxDepth: null };
      const view = Snapshot.parse(SHOP, limits).render({
        ...output,
        interactive: null,
        depth: null,
      });
      assert.deepEqual([view.text, view.tokens], [expected, countTokens(expected, null)]);
      assert.equal(shop.find("order", { regex: null, role: null }).text, shop.find("order").text);
      assert.equal(new Observer(output).observe(SHOP).text, expected);
    });

    test("sibling observers share no ref", () => {
      const observer = new Observer({ encoding: "bytes4" });
      const sibling = observer.sibling();
      observer.track(SHOP);
      const view = sibling.observe(SHOP);
      assert.equal(view.tokens, countTokens(view.text, "bytes4"));
      assert.notEqual(sibling.locate("Postcode").ref, observer.locate("Postcode").ref);
    });

    test("after a search, an observer goes on with diffs", () => {
      const observer = new Observer();
      observer.track(SHOP);
      assert.equal(observer.find("order").text, shop.find("order").text);
      assert.equal(observer.observe(SHOP_LATER).kind, "diff");
    });

    test("a mistake names its cause, and leaves the engine usable", async () => {
      const cyclic = {};
      cyclic.self = cyclic;
      for (const [mistake, code, message] of [
        [() => Snapshot.parse(), "INVALID_INPUT", /Undefined/],
        [() => Snapshot.parse(7), "INVALID_INPUT", /Number/],
        [() => Snapshot.parse(Promise.resolve(SHOP)), "INVALID_INPUT", /await/],
        [() => Snapshot.parse(cyclic), "INVALID_INPUT", /circular/],
        [() => Snapshot.parse(SHOP, { maxNode: 1 }), "INVALID_ARGUMENT", /maxNodes/],
        [() => new Snapshot(SHOP), "INVALID_ARGUMENT", /Snapshot\.parse/],
        [() => shop.render({ max_tokens: 9 }), "INVALID_ARGUMENT", /max_tokens.*maxTokens/],
        [() => shop.render({ maxTokens: -1 }), "INVALID_ARGUMENT", /^option maxTokens: /],
        [() => shop.render({ maxTokens: Number.NaN }), "INVALID_ARGUMENT", /maxTokens.*NaN/],
        [() => shop.render("aria"), "INVALID_ARGUMENT", /must be an object/],
        [() => shop.find(/order/), "INVALID_ARGUMENT", /query must be a string/],
        [() => shop.resolve(3), "INVALID_ARGUMENT", /ref must be a string/],
        [() => shop.diff("{"), "INVALID_INPUT", /./],
        [() => new Observer({ format: "yaml" }), "INVALID_ARGUMENT", /compact/],
        [() => countTokens("a", "gpt2"), "INVALID_ARGUMENT", /o200k/],
      ]) {
        assert.throws(mistake, AxsnapError);
        assert.throws(mistake, { code, message });
      }
      await assert.rejects(Snapshot.parseAsync("{"), {
        name: "AxsnapError",
        code: "INVALID_INPUT",
      });
      assert.equal(shop.render({ cursor: null, ref: undefined }).text, expected);
    });

    test("the deepest page allowed fits the stack", () => {
      const nodes = Array.from({ length: 4000 }, (_, at) => ({
        nodeId: `${at + 1}`,
        role: { value: at ? "group" : "RootWebArea" },
        name: { value: `level ${at}` },
        childIds: [`${at + 2}`],
      }));
      const page = Snapshot.parse(nodes);
      for (const format of ["compact", "aria", "json", "xml"]) {
        assert.ok(page.render({ format }).text.includes("level 3999"));
      }
      assert.equal(page.diff(nodes.slice(0, -1)).kind, "diff");
    });

    test("snapshots that were parked to save memory come back unchanged", () => {
      const observer = new Observer();
      observer.observe(read("fixtures/cases/control-states.ax.json"));
      const tracked = observer.track(SHOP);
      const [text, diff] = [tracked.render().text, shop.diff(SHOP_LATER).text];
      const later = Snapshot.parse(SHOP_LATER);
      const tiny = JSON.stringify([{ nodeId: "1", role: { value: "RootWebArea" } }]);
      for (let count = 0; count < 1100; count++) Snapshot.parse(tiny);
      assert.equal(tracked.render().text, text);
      assert.throws(() => tracked.resolve("e2"), { code: "STALE_REF" });
      assert.equal(shop.diff(later).text, diff);
    });

    test("memory stays flat in a loop that never yields", () => {
      const growth = runModule(
        `import { readFileSync } from "node:fs";
         import { Snapshot } from "axsnap";
         const shop = readFileSync("examples/seeds.ax.json");
         const after = (parses) => {
           for (let count = 1; count <= parses; count++) {
             Snapshot.parse(shop);
             if (count % 500 === 0) gc();
           }
           return process.memoryUsage.rss();
         };
         const warm = after(3000);
         console.log((after(8000) - warm) / 8000);`,
        { flags: ["--expose-gc"], env: { AXSNAP_BACKEND: engine } },
      );
      // A snapshot that stayed would hold about as much as its saved form.
      assert.ok(Number(growth) < shop.toBytes().length / 2, `${growth} bytes a parse`);
    });
  });
}

test("require and import give the same classes", () => {
  const require = createRequire(import.meta.url);
  assert.equal(require("axsnap").Snapshot, native.Snapshot);
  assert.equal(require("axsnap/wasm").Snapshot, wasm.Snapshot);
});

test("the addon parses off the event loop, from its own copy of the input", async () => {
  const input = Buffer.from(SHOP);
  let isDone = false;
  const parsing = native.Snapshot.parseAsync(input).finally(() => {
    isDone = true;
  });
  input.fill(0);
  // Work done on this thread would have settled within a few microtasks.
  for (let turn = 0; turn < 100; turn++) await null;
  assert.equal(isDone, false);
  assert.equal((await parsing).render().text, native.Snapshot.parse(SHOP).render().text);
});

test("the addon works in a worker thread", async () => {
  const source = `const { parentPort, workerData } = require("node:worker_threads");
    parentPort.postMessage(require(${JSON.stringify(ROOT)}).Snapshot.parse(workerData).title);`;
  const worker = new Worker(source, { eval: true, workerData: SHOP });
  const title = await new Promise((resolve, reject) =>
    worker.on("message", resolve).on("error", reject),
  );
  assert.equal(title, native.Snapshot.parse(SHOP).title);
});
