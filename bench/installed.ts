import { copyFile, mkdir, symlink } from "node:fs/promises";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { inProject } from "../scripts/project.js";
import { writeDist } from "../scripts/write-dist.js";

/** The package as it is installed, since a TypeScript loader would be most of a start. */
export async function installedIn(scratch: string): Promise<{ folder: string; main: string }> {
  const folder = join(scratch, "package");
  await mkdir(folder);
  await copyFile(inProject("package.json"), join(folder, "package.json"));
  await symlink(inProject("node_modules"), join(folder, "node_modules"), "junction");
  await writeDist(folder, { checkTypes: false });
  return { folder, main: join(folder, "dist/hosts/cli/main.js") };
}

/** What `import "annals"` gives. A TypeScript loader's own additions would slow every function. */
export async function builtAnnals(scratch: string): Promise<typeof import("../src/index.ts")> {
  const { folder } = await installedIn(scratch);
  return import(pathToFileURL(join(folder, "dist/node/index.js")).href);
}
