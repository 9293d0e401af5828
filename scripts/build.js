// Writes dist/: a JavaScript module and its types for each source file, and the generated assets.
import { chmod, cp, readdir, rm } from "node:fs/promises";
import { inProject, readJson, run } from "./project.js";

await import("./setup.js");

await rm(inProject("dist"), { recursive: true, force: true });
run("tsc --project tsconfig.build.json");

for (const file of await readdir(inProject("src"), { recursive: true })) {
  if (/\.generated\.(c?js|d\.ts|licences\.txt)$/.test(file)) {
    await cp(inProject("src", file), inProject("dist", file));
  }
}

const { bin } = readJson(inProject("package.json"));
for (const file of await readdir(inProject("dist"), { recursive: true })) {
  const path = inProject("dist", file);
  if (path === inProject(bin.annals)) await chmod(path, 0o755);
}
