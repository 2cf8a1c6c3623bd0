// The WebAssembly engine under Node. It and its vocabularies are modules that hold their bytes as
// text, so that a bundler takes them along. Each is loaded when first needed.

import { builtin } from "./builtin.js";
import type { Host, WasmEngine } from "./engine.js";
import { AxsnapError, messageOf, whyNotLoaded } from "./error.js";

let loaded: WasmEngine | undefined;

function unpack(base64: string): Uint8Array {
  return builtin("node:zlib").gunzipSync(Buffer.from(base64, "base64"));
}

function engine(): WasmEngine {
  if (loaded) return loaded;
  // Bundlers excuse a missing file only if its `require` stands in a `try`.
  try {
    const wasm = require("../inline/engine.js") as WasmEngine & { initSync(from: object): void };
    wasm.initSync({ module: unpack(require("../inline/engine_bg.js")) });
    loaded = wasm;
    return wasm;
  } catch (cause) {
    const message =
      `the WebAssembly engine: ${whyNotLoaded(cause)}. ` +
      "An install from git builds it only where the wasm32-unknown-unknown target can be had";
    throw new AxsnapError("LOAD_FAILED", message, { cause });
  }
}

export const wasmHost = {
  engine,
  loadVocabulary(encoding): void {
    try {
      const file =
        encoding === "cl100k" ? require("../inline/cl100k.js") : require("../inline/o200k.js");
      engine().loadVocabulary(encoding, unpack(file));
    } catch (cause) {
      const message = `cannot load the ${encoding} vocabulary: ${messageOf(cause)}`;
      throw new AxsnapError("MISSING_VOCABULARY", message, { cause });
    }
  },
} satisfies Host;
