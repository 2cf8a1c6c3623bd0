// Builds the npm package into dist/: the addon, the JavaScript, and WebAssembly where it can be had.
//
//   --require-wasm    fail if WebAssembly cannot be built; AXSNAP_SKIP_WASM=1 does not try
//   --addon TRIPLE    build nothing but the addon, for that Rust target
//
// Addons for other platforms that are already in dist/native stay, and are packed too.

import { spawnSync } from "node:child_process";
import { copyFileSync, mkdirSync, rmSync, writeFileSync } from "node:fs";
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
 * The name that ts/backend.ts looks for on a Rust target.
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

/** @param {string | undefined} target */
function buildAddon(target) {
  const triple = target ?? run("rustc", ["--print", "host-tuple"], "pipe").trim();
  const args = ["build", "--locked", "--release", "-p", "axsnap-node"];
  if (target) args.push("--target", target);
  // musl links statically by default, which rules out a shared library.
  if (triple.includes("musl")) {
    args.push("--config", `target.${triple}.rustflags=["-Ctarget-feature=-crt-static"]`);
  }
  /** @type {string} */
  const library = run("cargo", [...args, "--message-format=json-render-diagnostics"], "pipe")
    .trim()
    .split("\n")
    .map((line) => JSON.parse(line))
    .findLast((message) => message.target?.name === "axsnap_node")
    .filenames.find((/** @type {string} */ name) => /\.(so|dylib|dll)$/.test(name));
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

/** @param {string} addon */
function buildWasm(addon) {
  run("bash", [join(here, "..", "bindings-wasm", "build"), join(dist, "wasm")]);
  for (const encoding of ["o200k", "cl100k"]) {
    const file = gzipSync(require(addon).exportVocabulary(encoding), { level: 9 });
    writeFileSync(join(dist, "wasm", `${encoding}.bin`), file);
  }
  compile("tsconfig.web.json");
  for (const folder of ["wasm", "web"]) {
    writeFileSync(join(dist, folder, "package.json"), '{ "type": "module" }\n');
  }
}

/** @param {string[]} folders */
function remove(...folders) {
  for (const folder of folders) rmSync(join(dist, folder), { recursive: true, force: true });
}

function main() {
  const { values } = parseArgs({
    options: { "require-wasm": { type: "boolean" }, addon: { type: "string" } },
  });
  const addon = buildAddon(values.addon);
  if (values.addon) return;

  remove("node", "wasm", "web");
  compile("tsconfig.json");
  if (process.env.AXSNAP_SKIP_WASM && !values["require-wasm"]) return;
  try {
    buildWasm(addon);
  } catch (error) {
    remove("wasm", "web");
    if (values["require-wasm"]) throw error;
    console.warn(`axsnap: built without axsnap/wasm, and the addon works without it (${error})`);
  }
}

try {
  main();
} catch (error) {
  console.error(`axsnap: ${error instanceof Error ? error.message : error}`);
  process.exitCode = 1;
}
