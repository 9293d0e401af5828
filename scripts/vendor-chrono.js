// chrono-node's exports have a pattern with two stars, which stops a production build by Vite 7 or
// earlier at "chrono-node/en". Its root resolves, but brings every language. So dist/ has a copy.
import { readdir, readFile, writeFile } from "node:fs/promises";
import { dirname, join, relative } from "node:path";
import { build } from "esbuild";
import { licencesOf } from "./generating/licences.js";
import { root } from "./project.js";

const SPECIFIER = '"chrono-node/en"';

/** @param {string} dist */
export async function vendorChrono(dist) {
  const copy = join(dist, "vendor/chrono-en.js");
  const { metafile } = await build({
    absWorkingDir: root,
    stdin: { contents: `export * from ${SPECIFIER};`, resolveDir: root },
    outfile: copy,
    bundle: true,
    format: "esm",
    metafile: true,
  });
  await writeFile(copy.replace(/js$/, "licences.txt"), licencesOf(Object.keys(metafile.inputs)));

  for (const file of await readdir(dist, { recursive: true })) {
    if (!file.endsWith(".js")) continue;
    const path = join(dist, file);
    const text = await readFile(path, "utf8");
    if (!text.includes(SPECIFIER)) continue;
    const target = relative(dirname(path), copy)
      .replaceAll("\\", "/")
      .replace(/^(?!\.)/, "./");
    await writeFile(path, text.replaceAll(SPECIFIER, JSON.stringify(target)));
  }
}
