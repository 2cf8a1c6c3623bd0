// Picks the engine under Node: the native addon, else WebAssembly.

import { createApi } from "./api.js";
import type { Host, NativeEngine } from "./engine.js";
import { AxsnapError, messageOf } from "./error.js";
import { loadAddon } from "./native.js";
import { wasmHost } from "./wasm-host.js";

export type Backend = "native" | "wasm";

const LOADERS: Record<Backend, () => Host> = {
  native: () => {
    const engine = loadAddon();
    return { engine: () => engine };
  },
  wasm: () => {
    wasmHost.engine();
    return wasmHost;
  },
};

function load(): { backend: Backend; host: Host } {
  const forced = process.env.AXSNAP_BACKEND;
  const candidates = (["native", "wasm"] as const).filter((name) => !forced || name === forced);
  if (candidates.length === 0) {
    throw new AxsnapError("LOAD_FAILED", `AXSNAP_BACKEND is "${forced}"; use native or wasm`);
  }
  const failures: string[] = [];
  for (const backend of candidates) {
    try {
      return { backend, host: LOADERS[backend]() };
    } catch (error) {
      failures.push(messageOf(error));
    }
  }
  const message = [
    `axsnap could not load an engine${forced ? ` with AXSNAP_BACKEND=${forced}` : ""}. It tried:`,
    ...failures.map((failure) => `- ${failure}`),
    "Install it again with Rust on PATH and install scripts allowed, or run `npm run build` in a checkout.",
  ];
  throw new AxsnapError("LOAD_FAILED", message.join("\n"));
}

export const { backend, host } = load();
export const api = createApi(host);

/** The addon, for a `feature` that WebAssembly lacks. */
export function nativeEngine(feature: string): NativeEngine {
  try {
    return backend === "native" ? (host.engine() as NativeEngine) : loadAddon();
  } catch (cause) {
    const message = `${feature} needs the native addon. It tried:\n- ${messageOf(cause)}`;
    throw new AxsnapError("LOAD_FAILED", message, { cause });
  }
}
