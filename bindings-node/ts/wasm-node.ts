// `axsnap/wasm` under Node. It has the names of wasm-web.ts, but loads its own files when needed.

import { createApi } from "./api.js";
import type * as types from "./types.js";
import { checkVocabulary, loadVocabularyFrom, type Source, type Vocabulary } from "./wasm-api.js";
import { wasmHost } from "./wasm-host.js";

export { AxsnapError, type ErrorCode } from "./error.js";
export type * from "./types.js";

const api = createApi(wasmHost);

export type Snapshot = types.Snapshot;
export const Snapshot: types.SnapshotConstructor = api.Snapshot;
export type Observer = types.Observer;
export const Observer: types.ObserverConstructor = api.Observer;
export const countTokens: types.CountTokens = api.countTokens;

/** Loads the engine. Under Node it is optional, and the package's own file is always used. */
export async function init(_source?: Source): Promise<void> {
  wasmHost.engine();
}

/** Loads a vocabulary, by default the package's own file. Under Node the first count does so too. */
export async function loadVocabulary(
  encoding: Vocabulary = "o200k",
  source?: Source,
): Promise<void> {
  checkVocabulary(encoding);
  if (source === undefined) wasmHost.loadVocabulary(encoding);
  else await loadVocabularyFrom(wasmHost.engine(), encoding, source);
}
