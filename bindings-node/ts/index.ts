// `axsnap`.

import { api, backend as loaded } from "./backend.js";
import type * as types from "./types.js";

export { AxsnapError, type ErrorCode } from "./error.js";
export type * from "./types.js";

export type Snapshot = types.Snapshot;
export const Snapshot: types.SnapshotConstructor = api.Snapshot;
export type Observer = types.Observer;
export const Observer: types.ObserverConstructor = api.Observer;
export const countTokens: types.CountTokens = api.countTokens;

/** The engine in use. `AXSNAP_BACKEND=native|wasm` forces one. */
export const backend: "native" | "wasm" = loaded;
