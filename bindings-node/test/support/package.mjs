import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { run, scratch } from "./project.mjs";

/** A new project outside the checkout, with the package installed from `source`. */
export function install(source, env) {
  const project = scratch();
  writeFileSync(join(project, "package.json"), "{}");
  run("npm", ["install", "--prefer-offline", source], { cwd: project, env });
  return project;
}

/** A new project with the package installed from a tarball. The check packs one for all tests. */
export function installTarball() {
  return install(process.env.AXSNAP_TARBALL ?? run("scripts/release", ["pack", scratch()]).trim());
}
