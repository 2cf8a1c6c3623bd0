// Builds the npm package into dist/: the addon, the JavaScript, and WebAssembly where it can be had.
//
//   --require-wasm    fail if WebAssembly cannot be built; AXSNAP_SKIP_WASM=1 does not try
//   --addon TRIPLE    build nothing but the addon, for that Rust target
//   --library FILE    take this build of the crate axsnap-node as the addon
//   --prebuilt        build all but the addon, which is in dist/native already
//
// AXSNAP_PROFILE=dev leaves both engines unoptimised, which is much quicker to build. CARGO names
// another program to build the addon with, such as cargo-zigbuild.
// Addons for other platforms that are already in dist/native stay, and are packed too.

import { spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { chmodSync, copyFileSync, mkdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { createRequire } from "node:module";
import { dirname, join } from "node:path";
import { fileURLToPath } from "node:url";
import { parseArgs } from "node:util";
import { gzipSync } from "node:zlib";

const require = createRequire(import.meta.url);
const here = dirname(fileURLToPath(import.meta.url));
const dist = join(here, "dist");

/** @type {(program: string, args: string[], stdout?: "pipe" | "inherit") => string} */
function run(program, args, stdout = "inherit") {
  const { error, status, output } = spawnSync(program, args, {
    cwd: dirname(here),
    stdio: ["ignore", stdout, "inherit"],
    encoding: "utf8",
    maxBuffer: 2 ** 28,
  });
  if (error) throw new Error(`cannot run ${program}, which the build needs: ${error.message}`);
  if (status !== 0) throw new Error(`${program} ${args.join(" ")} failed`);
  return output[1] ?? "";
}

/**
 * The name that ts/native.ts looks for on a Rust target.
 * @param {string} triple
 */
function addonName(triple) {
  /** @type {Record<string, string>} */
  const nodeNames = {
    x86_64: "x64",
    aarch64: "arm64",
    i686: "ia32",
    armv7: "arm",
    powerpc64le: "ppc64",
    riscv64gc: "riscv64",
    loongarch64: "loong64",
    windows: "win32",
  };
  const [arch, system] = triple
    .replace(/-(unknown|apple|pc)-/, "-")
    .split("-")
    .map((part) => nodeNames[part] ?? part);
  return `axsnap.${system}-${arch}${triple.includes("musl") ? "-musl" : ""}.node`;
}

const hostTriple = () => run("rustc", ["--print", "host-tuple"], "pipe").trim();

/** @param {string | undefined} target */
function buildAddon(target) {
  // cargo-zigbuild takes a version of glibc after the target.
  const triple = target?.replace(/\..*/, "") ?? hostTriple();
  const profile = process.env.AXSNAP_PROFILE || "release";
  const args = ["build", "--locked", "--profile", profile, "-p", "axsnap-node"];
  if (target) args.push("--target", target);
  // musl links statically by default, which rules out a shared library.
  if (triple.includes("musl")) {
    args.push("--config", `target.${triple}.rustflags=["-Ctarget-feature=-crt-static"]`);
  }
  /** @type {string} */
  const library = run(
    process.env.CARGO || "cargo",
    [...args, "--message-format=json-render-diagnostics"],
    "pipe",
  )
    .trim()
    .split("\n")
    .map((line) => JSON.parse(line))
    .findLast((message) => message.target?.name === "axsnap_node")
    .filenames.find((/** @type {string} */ name) => /\.(so|dylib|dll)$/.test(name));
  return placeAddon(library, triple);
}

/** @type {(library: string, triple: string) => string} */
function placeAddon(library, triple) {
  const addon = join(dist, "native", addonName(triple));
  mkdirSync(dirname(addon), { recursive: true });
  // Writing into the old file would crash a process that has it loaded.
  rmSync(addon, { force: true });
  copyFileSync(library, addon);
  return addon;
}

/** @param {string} project */
function compile(project) {
  const tsc = join(dirname(require.resolve("typescript/package.json")), "bin", "tsc");
  run(process.execPath, [tsc, "--project", join(here, project)]);
}

/** Resolves to what went wrong, if anything did. */
async function buildWasm() {
  const script = join(here, "..", "bindings-wasm", "build");
  const child = spawn("bash", [script, join(dist, "wasm")], { stdio: ["ignore", 2, 2] });
  try {
    const [status] = await once(child, "close");
    return status === 0 ? undefined : "bindings-wasm/build failed";
  } catch (error) {
    return `cannot run bash: ${error}`;
  }
}

/**
 * Writes the files that a page fetches, and for Node the same as modules, which bundlers take along.
 * @param {string} addon
 */
function packWasm(addon) {
  const [wasm, inline] = [join(dist, "wasm"), join(dist, "inline")];
  mkdirSync(inline);
  /** @type {(name: string, bytes: Buffer) => Buffer} */
  function writeInline(name, bytes) {
    const zipped = gzipSync(bytes, { level: 9 });
    writeFileSync(join(inline, `${name}.js`), `module.exports = "${zipped.toString("base64")}";\n`);
    return zipped;
  }
  for (const name of ["o200k", "cl100k"]) {
    writeFileSync(
      join(wasm, `${name}.bin`),
      writeInline(name, require(addon).exportVocabulary(name)),
    );
  }
  writeInline("engine_bg", readFileSync(join(wasm, "engine_bg.wasm")));
  const script = readFileSync(join(wasm, "script.js"), "utf8");
  writeFileSync(join(inline, "engine.js"), `${script}\nmodule.exports = wasm_bindgen;\n`);
  rmSync(join(wasm, "script.js"));

  compile("tsconfig.web.json");
  for (const folder of ["wasm", "web"]) {
    writeFileSync(join(dist, folder, "package.json"), '{ "type": "module" }\n');
  }
}

async function main() {
  const flag = /** @type {const} */ ({ type: "boolean" });
  const text = /** @type {const} */ ({ type: "string" });
  const { values } = parseArgs({
    options: { "require-wasm": flag, prebuilt: flag, addon: text, library: text },
  });
  if (values.addon) return buildAddon(values.addon);

  for (const folder of ["node", "wasm", "web", "inline"]) {
    rmSync(join(dist, folder), { recursive: true, force: true });
  }
  // Each build has long stretches on one core, so the two run side by side.
  const wasm = process.env.AXSNAP_SKIP_WASM && !values["require-wasm"] ? null : buildWasm();
  const addon = join(dist, "native", addonName(hostTriple()));
  if (values.library) placeAddon(values.library, hostTriple());
  else if (!values.prebuilt) buildAddon(undefined);
  compile("tsconfig.json");
  chmodSync(join(dist, "node", "command.js"), 0o755);
  if (!wasm) return;

  const failure = await wasm;
  if (!failure) return packWasm(addon);
  if (values["require-wasm"]) throw new Error(failure);
  console.warn(`axsnap: built without axsnap/wasm, and the addon works without it (${failure})`);
}

try {
  await main();
} catch (error) {
  console.error(`axsnap: ${error instanceof Error ? error.message : error}`);
  process.exitCode = 1;
}
