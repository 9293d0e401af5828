import { readFileSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { build } from "esbuild";
import { inProject } from "../files.ts";

export const bundleCli = (folder: string) => bundleProgram("src/hosts/cli/main.ts", folder);

/** A module as a program in `folder`. It starts several times faster than under tsx. */
export async function bundleProgram(entry: string, folder: string): Promise<string> {
  const { dependencies } = JSON.parse(readFileSync(inProject("package.json"), "utf8"));
  symlinkSync(inProject("node_modules"), join(folder, "node_modules"), "junction");
  await build({
    entryPoints: { main: inProject(entry) },
    outdir: folder,
    outExtension: { ".js": ".mjs" },
    bundle: true,
    splitting: true,
    platform: "node",
    format: "esm",
    // Effect's many modules are most of the wait.
    external: Object.keys(dependencies).filter((name) => name !== "effect"),
    plugins: [{ name: "source-urls", setup: (it) => it.onLoad({ filter: /\.ts$/ }, withOwnUrl) }],
  });
  return join(folder, "main.mjs");
}

/** So that a module still finds the files beside its source. */
const withOwnUrl = ({ path }) => ({
  loader: "ts",
  contents: readFileSync(path, "utf8").replaceAll(
    "import.meta.url",
    JSON.stringify(pathToFileURL(path)),
  ),
});
