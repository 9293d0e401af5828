// Makes a fresh clone runnable, so it imports nothing that has to be installed first.
import { existsSync } from "node:fs";
import { inProject, readJson, run } from "./project.js";

const { dependencies, devDependencies } = readJson(inProject("package.json"));
const locked = readJson(inProject("package-lock.json")).packages;

/** @param {string} name */
function isInstalled(name) {
  const folder = `node_modules/${name}`;
  const manifest = inProject(folder, "package.json");
  return existsSync(manifest) && readJson(manifest).version === locked[folder]?.version;
}

if (!Object.keys({ ...dependencies, ...devDependencies }).every(isInstalled)) {
  console.error("Installing dependencies…");
  // No dependency needs its install script, and running from source needs no build.
  run("npm install --no-save --include=dev --ignore-scripts --no-audit --no-fund --loglevel=error");
}

await import("./generate.js");
