import { chmod, cp, readdir, realpath, rm } from "node:fs/promises";
import { join } from "node:path";
import { bundleForNode } from "./bundle-for-node.js";
import { inProject, readJson, run } from "./project.js";
import { vendorChrono } from "./vendor-chrono.js";

/**
 * Writes a package's dist/: a JavaScript module and its types for each source file, the
 * generated assets, and the bundles for Node.
 * @param {string} packageFolder
 */
export async function writeDist(packageFolder, { checkTypes = true } = {}) {
  const dist = join(packageFolder, "dist");
  await rm(dist, { recursive: true, force: true });
  run(`tsc --project tsconfig.build.json --outDir "${dist}" --noCheck ${!checkTypes}`);
  await vendorChrono(dist);

  for (const file of await readdir(inProject("src"), { recursive: true })) {
    if (/\.generated\.(c?js|d\.ts|licences\.txt)$/.test(file)) {
      await cp(inProject("src", file), join(dist, file));
    }
  }
  await bundleForNode(await realpath(packageFolder));
  await chmod(join(packageFolder, readJson(inProject("package.json")).bin.annals), 0o755);
}
