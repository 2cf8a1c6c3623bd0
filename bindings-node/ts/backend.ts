// Picks the engine under Node: the native addon, else WebAssembly.

import { join } from "node:path";
import { createApi } from "./api.js";
import type { Engine, Host } from "./engine.js";
import { AxsnapError, messageOf } from "./error.js";
import { wasmHost, whyNotLoaded } from "./wasm-host.js";

export type Backend = "native" | "wasm";

function nativeHost(): Host {
  const platform = `${process.platform}-${process.arch}`;
  // An addon for the other C library fails to load, which is quicker than asking which one this is.
  const names = process.platform === "linux" ? [platform, `${platform}-musl`] : [platform];
  const failures: string[] = [];
  for (const name of names) {
    const path = join(__dirname, "..", "native", `axsnap.${name}.node`);
    try {
      const engine = require(path) as Engine;
      return { engine: () => engine };
    } catch (error) {
      failures.push(`the addon ${path}: ${whyNotLoaded(error)}`);
    }
  }
  throw new Error(failures.join("\n- "));
}

const LOADERS: Record<Backend, () => Host> = {
  native: nativeHost,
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
