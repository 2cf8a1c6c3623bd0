// The playground's state and controls. In your own project, import from "axsnap/wasm".

import {
  countTokens,
  init,
  loadVocabulary,
  Snapshot,
} from "../../bindings-node/dist/web/wasm-web.js";
import { byId, drawCosts, drawText } from "./draw.js";

/** @typedef {import("../../bindings-node/dist/web/wasm-web.js").View} View */
/** @typedef {import("../../bindings-node/dist/web/wasm-web.js").Encoding} Encoding */
/** @typedef {import("../../bindings-node/dist/web/wasm-web.js").Format} Format */
/** @typedef {"page" | "later"} Slot */
/**
 * @typedef {object} Capture
 * @property {string} name
 * @property {Uint8Array} bytes
 * @property {Snapshot} snapshot
 * @property {number} milliseconds
 * @property {Partial<Record<Encoding, number>>} rawTokens
 */

const SAMPLES = [
  {
    title: "A shop, before and after an action",
    page: new URL("../seeds.ax.json", import.meta.url),
    later: new URL("../seeds-later.ax.json", import.meta.url),
    query: "delivery",
  },
  {
    title: "Controls and their states",
    page: new URL("../../fixtures/cases/control-states.ax.json", import.meta.url),
    query: "checked",
  },
  {
    title: "A table with empty cells",
    page: new URL("../../fixtures/cases/table-empty-cells.ax.json", import.meta.url),
    query: "total",
  },
];

const form = byId("options", HTMLFormElement);
const samples = byId("sample", HTMLSelectElement);
const problem = byId("problem", HTMLElement);
/** @type {Partial<Record<Slot, Capture | undefined>>} */
let captures = {};
/** Work runs in order, so that a slow download cannot overwrite a later choice. */
let queue = Promise.resolve();

/** @param {string} name */
const field = (name) => /** @type {HTMLInputElement} */ (form.elements.namedItem(name));

/** @type {(name: string, file: Blob | Response) => Promise<Capture>} */
async function readCapture(name, file) {
  const bytes = new Uint8Array(await file.arrayBuffer());
  const started = performance.now();
  const snapshot = Snapshot.parse(bytes);
  return { name, bytes, snapshot, milliseconds: performance.now() - started, rawTokens: {} };
}

async function openSample() {
  const sample = SAMPLES[samples.selectedIndex];
  if (!sample) return;
  /** @param {URL} url */
  const download = async (url) => readCapture(url.pathname.replace(/.*\//, ""), await fetch(url));
  captures = {
    page: await download(sample.page),
    later: sample.later && (await download(sample.later)),
  };
  field("query").value = sample.query;
}

/** @type {(slot: Slot, file: File | undefined) => void} */
function openFile(slot, file) {
  if (!file) return;
  update(async () => {
    const capture = await readCapture(file.name, file);
    captures = slot === "page" ? { page: capture } : { ...captures, later: capture };
    samples.selectedIndex = -1;
  });
}

/**
 * Each view, or a sentence that says why there is none.
 * @type {(page: Snapshot, encoding: Encoding) => Record<string, View | string>}
 */
function makeViews(page, encoding) {
  const format = /** @type {Format} */ (field("format").value);
  const options = { format, encoding, urls: field("urls").checked };
  const query = field("query").value.trim();
  const later = captures.later?.snapshot;
  /** @param {() => View} make */
  const attempt = (make) => {
    try {
      return make();
    } catch (error) {
      return /** @type {Error} */ (error).message;
    }
  };
  return {
    Snapshot: attempt(() => page.render({ ...options, interactive: field("interactive").checked })),
    Outline: attempt(() => page.outline(options)),
    Find: query ? attempt(() => page.find(query, options)) : "Type something to find.",
    Diff: later
      ? attempt(() => page.diff(later, options))
      : "Drop in a later capture of this page.",
  };
}

async function draw() {
  const { page, later } = captures;
  if (!page) return;
  const encoding = /** @type {Encoding} */ (field("encoding").value);
  if (encoding !== "bytes4") await loadVocabulary(encoding);
  page.rawTokens[encoding] ??= countTokens(new TextDecoder().decode(page.bytes), encoding);

  const views = makeViews(page.snapshot, encoding);
  const shown = views[field("view").value] ?? "";
  drawText(
    byId("output", HTMLElement),
    String(shown),
    typeof shown === "string" ? "note" : shown.kind,
  );
  drawCosts(page.rawTokens[encoding], views);

  const { inputNodes, refs } = page.snapshot.stats;
  byId("page-name", HTMLElement).textContent = page.name;
  byId("later-name", HTMLElement).textContent = later?.name ?? "a second capture, for the diff";
  byId("facts", HTMLElement).textContent =
    `${Math.ceil(page.bytes.length / 1000).toLocaleString("en")} kB and ` +
    `${inputNodes.toLocaleString("en")} nodes, read in ${Math.ceil(page.milliseconds)} ms. ${refs} refs.`;
}

/** @param {() => unknown} [change] A change that fails leaves the page as it was. */
function update(change) {
  queue = queue.then(async () => {
    try {
      await init();
      await change?.();
      await draw();
      problem.textContent = "";
    } catch (error) {
      problem.textContent = /** @type {Error} */ (error).message;
    }
  });
}

samples.append(...SAMPLES.map(({ title }) => new Option(title)));
samples.addEventListener("change", () => update(openSample));
form.addEventListener("submit", (event) => event.preventDefault());
form.addEventListener("input", ({ target }) => {
  if (target === field("query")) field("view").value = "Find";
  update();
});
for (const slot of /** @type {const} */ (["page", "later"])) {
  const input = byId(`${slot}-file`, HTMLInputElement);
  input.addEventListener("change", () => {
    openFile(slot, input.files?.[0]);
    input.value = "";
  });
}
addEventListener("dragover", (event) => event.preventDefault());
addEventListener("drop", (event) => {
  event.preventDefault();
  const [first, second] = event.dataTransfer?.files ?? [];
  const isLater = event.target instanceof Element && event.target.closest("[data-slot=later]");
  openFile(isLater && !second ? "later" : "page", first);
  openFile("later", second);
});
update(openSample);
