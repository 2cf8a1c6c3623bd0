import { spawnSync } from "node:child_process";
import { mkdtempSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { fileURLToPath } from "node:url";

export const ROOT = fileURLToPath(new URL("../../..", import.meta.url));
export const TARGET = resolve(ROOT, process.env.CARGO_TARGET_DIR ?? "target");

export const read = (path) => readFileSync(join(ROOT, path));
export const SHOP = read("examples/seeds.ax.json");
export const SHOP_LATER = read("examples/seeds-later.ax.json");

/** A folder outside the checkout, removed when the process ends. */
export function scratch() {
  const folder = mkdtempSync(join(tmpdir(), "axsnap-test-"));
  process.on("exit", () => rmSync(folder, { recursive: true, force: true }));
  return folder;
}

export function attempt(program, args, { env, ...options } = {}) {
  const all = { cwd: ROOT, encoding: "utf8", ...options, env: { ...process.env, ...env } };
  const result = spawnSync(program, args, all);
  // A program may refuse its arguments before it reads its input.
  if (result.error && result.error.code !== "EPIPE") throw result.error;
  return result;
}

/** The standard output of a program that has to succeed. */
export function run(program, args, options) {
  const { status, stdout, stderr } = attempt(program, args, options);
  if (status !== 0) throw new Error(`${program} ${args.join(" ")} failed:\n${stdout}${stderr}`);
  return stdout;
}

/** Runs an ES module given as text. */
export function runModule(source, { flags = [], ...options } = {}) {
  return run(process.execPath, [...flags, "--input-type=module"], { ...options, input: source });
}

/** The ref that follows `label` in compact text. */
export function refAfter(text, label) {
  const at = text.indexOf(label);
  if (at < 0) throw new Error(`no ${label} in:\n${text}`);
  return text.slice(at).match(/\((e\d+)\)/)[1];
}
