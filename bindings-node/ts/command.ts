#!/usr/bin/env node
// The `axsnap` command, which the addon holds.

import { messageOf } from "./error.js";
import { loadAddon } from "./native.js";

// Node's own handlers would raise the signal again inside the command's. This removes them.
for (const signal of ["SIGINT", "SIGTERM"] as const) {
  process.on(signal, () => {}).removeAllListeners(signal);
}

try {
  process.exit(loadAddon().runCommand([process.execPath, __filename], process.argv.slice(2)));
} catch (error) {
  console.error(`axsnap: the command needs the native addon. It tried:\n- ${messageOf(error)}`);
  process.exitCode = 2;
}
