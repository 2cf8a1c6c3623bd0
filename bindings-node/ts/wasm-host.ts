// The WebAssembly engine under Node, where it and its vocabularies can be read from disk on demand.

import { readFileSync } from "node:fs";
import { join } from "node:path";
import { gunzipSync } from "node:zlib";
import type { Host, WasmEngine } from "./engine.js";
import { AxsnapError, messageOf } from "./error.js";

const FOLDER = join(__dirname, "..", "wasm");
export const WASM_LOADER = join(FOLDER, "engine.cjs");

let loaded: WasmEngine | undefined;

function engine(): WasmEngine {
  try {
    loaded ??= require(WASM_LOADER) as WasmEngine;
    return loaded;
  } catch (cause) {
    const message =
      `the WebAssembly engine ${WASM_LOADER}: ${whyNotLoaded(cause)}. ` +
      "An install from git builds it only where the wasm32-unknown-unknown target can be had";
    throw new AxsnapError("LOAD_FAILED", message, { cause });
  }
}

export function whyNotLoaded(error: unknown): string {
  const isMissing = (error as { code?: unknown } | undefined)?.code === "MODULE_NOT_FOUND";
  return isMissing ? "not in this package" : messageOf(error);
}

export const wasmHost = {
  engine,
  loadVocabulary(encoding): void {
    const path = join(FOLDER, `${encoding}.bin`);
    try {
      engine().loadVocabulary(encoding, gunzipSync(readFileSync(path)));
    } catch (cause) {
      const message = `cannot load the ${encoding} vocabulary from ${path}: ${messageOf(cause)}`;
      throw new AxsnapError("MISSING_VOCABULARY", message, { cause });
    }
  },
} satisfies Host;
