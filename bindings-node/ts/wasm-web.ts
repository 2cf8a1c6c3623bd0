// `axsnap/wasm` in a page, a worker or a bundle.

import instantiate, * as wasm from "../wasm/engine.js";
import { createApi } from "./api.js";
import type { WasmEngine } from "./engine.js";
import { AxsnapError, messageOf } from "./error.js";
import type * as types from "./types.js";
import { checkVocabulary, loadVocabularyFrom, type Source, type Vocabulary } from "./wasm-api.js";

export { AxsnapError, type ErrorCode } from "./error.js";
export type * from "./types.js";

let loaded: WasmEngine | undefined;
let loading: Promise<void> | undefined;
const vocabularies = new Map<Vocabulary, Promise<void>>();

function engine(): WasmEngine {
  if (loaded) return loaded;
  throw new AxsnapError("LOAD_FAILED", "the engine is not loaded yet; `await init()` first");
}

const api = createApi({ engine });

export type Snapshot = types.Snapshot;
export const Snapshot: types.SnapshotConstructor = api.Snapshot;
export type Observer = types.Observer;
export const Observer: types.ObserverConstructor = api.Observer;
export const countTokens: types.CountTokens = api.countTokens;

/** Loads the engine, by default from the package's own `engine_bg.wasm`. Await it before all else. */
export function init(source?: Source): Promise<void> {
  loading ??= instantiate({ module_or_path: source }).then(
    () => {
      loaded = wasm;
    },
    (cause: unknown) => {
      loading = undefined;
      const message = `cannot load the WebAssembly engine: ${messageOf(cause)}; pass init() the address or bytes of engine_bg.wasm`;
      throw new AxsnapError("LOAD_FAILED", message, { cause });
    },
  );
  return loading;
}

/** Loads a vocabulary, by default the package's own file. Exact counts and budgets need it. */
export async function loadVocabulary(
  encoding: Vocabulary = "o200k",
  source?: Source,
): Promise<void> {
  checkVocabulary(encoding);
  await loading;
  if (!vocabularies.has(encoding)) {
    const done = loadVocabularyFrom(engine(), encoding, source ?? ownFile(encoding));
    vocabularies.set(encoding, done);
    done.catch(() => vocabularies.delete(encoding));
  }
  return vocabularies.get(encoding);
}

/** Bundlers find a file only if its address is written out in this form. */
function ownFile(encoding: Vocabulary): URL {
  return encoding === "o200k"
    ? new URL("../wasm/o200k.bin", import.meta.url)
    : new URL("../wasm/cl100k.bin", import.meta.url);
}
