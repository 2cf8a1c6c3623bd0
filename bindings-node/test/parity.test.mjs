// Runs fixtures/parity.json through the command, the addon and WebAssembly.

import assert from "node:assert/strict";
import { join } from "node:path";
import { test } from "node:test";
import * as native from "axsnap";
import * as wasm from "axsnap/wasm";
import { attempt, read, TARGET } from "./support/project.mjs";

const { calls } = JSON.parse(read("fixtures/parity.json"));
const bytes = (input) => (typeof input === "string" ? read(input) : Buffer.from(input.text));
const plain = (view) => ({ ...view, tokens: view.tokens });

function perform({ Snapshot, Observer, countTokens }, entry) {
  const { call, input, argument, options } = entry;
  if (call === "count")
    return { pages: [{ text: `${countTokens(input.text, options.encoding)}` }] };
  if (call === "observe") {
    const observer = new Observer(options);
    const views = entry.inputs.map((each) => plain(observer.observe(bytes(each))));
    return { views, element: argument && observer.snapshot.resolve(argument) };
  }
  const page = Snapshot.parse(bytes(input), entry.limits);
  if (call === "resolve" || call === "locate") return { element: page[call](argument, options) };
  if (call === "elements") return { json: page.elements(options) };
  if (call === "table") return { json: page.table(argument) };
  const leading = { find: [argument], diff: entry.later && [Snapshot.parse(bytes(entry.later))] };
  const pages = [];
  let next = options;
  do {
    pages.push(plain(page[call](...(leading[call] ?? []), next)));
    next = { ...options, cursor: pages.at(-1).cursor };
  } while (next.cursor);
  return { pages };
}

function outcome(api, entry) {
  try {
    return perform(api, entry);
  } catch (error) {
    if (!(error instanceof api.AxsnapError)) throw error;
    return { error: error.code, message: error.message };
  }
}

function command({ call, input, argument, later, options, limits }, cursor) {
  const flags = Object.entries({ ...options, ...limits, ...(cursor && { cursor }) }).map(
    ([name, value]) => {
      const flag = `--${name.replace(/[A-Z]/g, (capital) => `-${capital.toLowerCase()}`)}`;
      return value === true ? flag : `${flag}=${value}`;
    },
  );
  const words = [call === "render" ? "snapshot" : call, "-", argument ?? later ?? [], flags].flat();
  return attempt(join(TARGET, "debug", "axsnap"), words, { input: bytes(input) });
}

/** The part of `value` that has the shape of `like`. */
function part(value, like) {
  if (typeof like !== "object" || like === null) return value;
  if (Array.isArray(like)) return value.map((item, at) => part(item, like[at]));
  return Object.fromEntries(Object.keys(like).map((key) => [key, part(value[key], like[key])]));
}

test("the two engines under test are different ones", () => {
  assert.equal(native.backend, "native");
  assert.notEqual(native.Snapshot, wasm.Snapshot);
});

for (const entry of calls) {
  test(entry.name, () => {
    const result = outcome(native, entry);
    assert.deepEqual(outcome(wasm, entry), result);

    const { error, kind, kinds, paged, data = {} } = entry.expect;
    assert.equal(result.error, error, result.message);
    assert.equal(result.pages?.[0].kind, kind);
    assert.deepEqual(
      result.views?.map((view) => view.kind),
      kinds,
    );
    if (paged) assert.ok(result.pages.length > 1);
    const last = result.element ?? result.json ?? (result.views ?? result.pages)?.at(-1);
    assert.deepEqual(part(last, data), data);

    if (entry.command === false) return;
    if (error) {
      const { status, stderr } = command(entry);
      assert.equal(status, 2);
      assert.ok(stderr.includes(result.message), `${stderr} lacks ${result.message}`);
    }
    if (result.json) {
      const options = entry.call === "table" ? { format: "json" } : entry.options;
      assert.deepEqual(result.json, JSON.parse(command({ ...entry, options }).stdout));
    }
    if (result.element) {
      const all = JSON.parse(command({ call: "elements", input: entry.input }).stdout);
      assert.deepEqual(
        result.element,
        all.find(({ ref }) => ref === result.element.ref),
      );
    }
    for (const [at, page] of (result.pages ?? []).entries()) {
      assert.equal(command(entry, result.pages[at - 1]?.cursor).stdout, `${page.text}\n`);
    }
  });
}
