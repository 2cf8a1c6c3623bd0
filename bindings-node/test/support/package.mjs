import { cpSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { ROOT, read, run, scratch } from "./project.mjs";

/** A new project outside the checkout, with the package installed from `source`. */
export function install(source, env) {
  const project = scratch();
  writeFileSync(join(project, "package.json"), "{}");
  run("npm", ["install", "--prefer-offline", source], { cwd: project, env });
  return project;
}

/** A new project with the package as it is built now, installed from a tarball. */
export function installTarball() {
  const folder = scratch();
  // Some versions of npm run `prepare` on a pack despite --ignore-scripts, so it is taken out.
  const { scripts: _, ...manifest } = JSON.parse(read("package.json"));
  writeFileSync(join(folder, "package.json"), JSON.stringify(manifest));
  cpSync(join(ROOT, "bindings-node"), join(folder, "bindings-node"), { recursive: true });
  return install(join(folder, run("npm", ["pack", "--silent"], { cwd: folder }).trim()));
}
