// Finds the addon: beside this file, or from a bundle, in the package that is installed near it.

import { builtin } from "./builtin.js";
import type { NativeEngine } from "./engine.js";
import { whyNotLoaded } from "./error.js";

/** Throws an error that lists what was tried. */
export function loadAddon(): NativeEngine {
  const { dirname, join, resolve } = builtin("node:path");
  // A bundled ES module does not know its own path.
  const here = typeof __filename === "string" ? __filename : (process.argv[1] ?? "index.js");
  const load = builtin("node:module").createRequire(resolve(here));
  const { version } = require("../../../package.json") as { version: string };

  let folder = join(dirname(here), "..", "native");
  if (!/bindings-node.dist.node.native\.js$/.test(here)) {
    try {
      folder = join(dirname(load.resolve("axsnap/package.json")), "bindings-node/dist/native");
    } catch {
      throw new Error(`the addon: axsnap is bundled into ${here}, and is not installed near it`);
    }
  }

  const platform = `${process.platform}-${process.arch}`;
  // An addon for the other C library fails to load, which is quicker than asking which one this is.
  const names = process.platform === "linux" ? [platform, `${platform}-musl`] : [platform];
  const failures: string[] = [];
  for (const name of names) {
    const path = join(folder, `axsnap.${name}.node`);
    try {
      const engine = load(path) as NativeEngine;
      if (engine.facts().version === version) return engine;
      failures.push(`the addon ${path}: it is not of version ${version}`);
    } catch (error) {
      failures.push(`the addon ${path}: ${whyNotLoaded(error)}`);
    }
  }
  throw new Error(failures.join("\n- "));
}
