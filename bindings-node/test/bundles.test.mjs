// A server that imports axsnap from the packed tarball, bundled with no configuration for it.

import assert from "node:assert/strict";
import { cpSync, writeFileSync } from "node:fs";
import { basename, join } from "node:path";
import { test } from "node:test";
import { Snapshot } from "axsnap";
import * as esbuild from "esbuild";
import * as vite from "vite";
import { installTarball } from "./support/package.mjs";
import { run, SHOP, scratch } from "./support/project.mjs";

const project = installTarball();
const entry = join(project, "server.mjs");
writeFileSync(
  entry,
  `import { readFileSync } from "node:fs";
   import { backend, Snapshot } from "axsnap";
   import { Browser } from "axsnap/browser";
   import { attach } from "axsnap/playwright";
   const { text, tokens } = Snapshot.parse(readFileSync(0)).render();
   Browser.launch({ timeout: 0 }).catch(({ code }) => {
     console.log(JSON.stringify({ backend, text, tokens, code, attach: typeof attach }));
   });`,
);

async function withEsbuild(format, name) {
  const outfile = join(project, "out", name);
  const options = { entryPoints: [entry], bundle: true, platform: "node", logLevel: "silent" };
  const { warnings } = await esbuild.build({ ...options, format, outfile });
  assert.deepEqual(warnings, []);
  return outfile;
}

async function withVite() {
  const build = { ssr: entry, rollupOptions: { output: { entryFileNames: "vite.mjs" } } };
  const ssr = { noExternal: true };
  await vite.build({ root: project, configFile: false, logLevel: "error", build, ssr });
  return join(project, "dist/vite.mjs");
}

const BUNDLERS = {
  "esbuild, as CommonJS": () => withEsbuild("cjs", "server.cjs"),
  "esbuild, as an ES module": () => withEsbuild("esm", "server.mjs"),
  Vite: withVite,
};

for (const [name, bundle] of Object.entries(BUNDLERS)) {
  test(`${name}: the addon where the package is installed, and WebAssembly elsewhere`, async () => {
    const file = await bundle();
    const alone = join(scratch(), basename(file));
    cpSync(file, alone);
    const { text, tokens } = Snapshot.parse(SHOP).render();
    for (const [path, backend, code] of [
      [file, "native", "INVALID_ARGUMENT"],
      [alone, "wasm", "LOAD_FAILED"],
    ]) {
      const printed = run(process.execPath, [path], { input: SHOP, cwd: scratch() });
      assert.deepEqual(JSON.parse(printed), { backend, text, tokens, code, attach: "function" });
    }
  });
}
