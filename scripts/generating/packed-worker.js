// A worker ships as a module of strings, because no way of naming a script or a .wasm file from
// inside a dependency works in every bundler, while a dynamic import does.
import { readFile } from "node:fs/promises";
import { builtinModules } from "node:module";
import { basename, resolve } from "node:path";
import { promisify } from "node:util";
import { gzip } from "node:zlib";
import { build } from "esbuild";
import { inProject, root } from "../project.js";
import { emptyModules } from "./empty-modules.js";
import { licencesOf } from "./licences.js";

const NODE_MODULES = new RegExp(`^(node:.*|${builtinModules.join("|")})$`);

const TYPES = `export declare const script: string;
export declare const assets: Readonly<Record<string, string>>;
`;

/**
 * A generator of `<entry>.generated.js`, which is what a `WorkerLink` loads.
 * @param {object} worker
 * @param {string} worker.entry A module that calls `serveCalls`, from the project's root.
 * @param {Record<string, string>} [worker.assets] Files, by the name that `asset()` takes.
 * @param {import("esbuild").BuildOptions} [worker.esbuild]
 * @returns {import("../generate.js").Generator}
 */
export const packedWorker =
  ({ entry, assets = {}, esbuild = {} }) =>
  async () => {
    const [{ script, sources }, packed] = await Promise.all([
      bundle(entry, esbuild),
      Promise.all(
        Object.entries(assets).map(
          async ([name, path]) => `${literal(name)}: ${literal(await pack(path))}`,
        ),
      ),
    ]);
    const inputs = [...sources, ...Object.values(assets)];
    const stem = inProject(entry.replace(/\.ts$/, ".generated"));
    const text = `// Bundled by \`npm run generate\`. Third-party licences: ${basename(stem)}.licences.txt
export const script = ${literal(script)};
export const assets = {${packed.join(", ")}};
`;
    const files = [
      { path: `${stem}.js`, text },
      { path: `${stem}.d.ts`, text: TYPES },
      { path: `${stem}.licences.txt`, text: licencesOf(inputs) },
    ];
    return { files, inputs };
  };

/**
 * @param {string} entry
 * @param {import("esbuild").BuildOptions} options
 */
async function bundle(entry, options) {
  const { outputFiles, metafile } = await build({
    absWorkingDir: root,
    entryPoints: [entry],
    bundle: true,
    platform: "browser",
    target: "es2023",
    format: "iife",
    minify: true,
    legalComments: "none",
    logLevel: "error",
    ...options,
    // Libraries resolve paths against it, which a blob: URL does not allow.
    define: { "import.meta.url": '"file:///annals/worker.js"', ...options.define },
    plugins: [...(options.plugins ?? []), emptyModules(NODE_MODULES)],
    metafile: true,
    write: false,
  });
  return { script: outputFiles[0].text, sources: Object.keys(metafile.inputs) };
}

/** @param {string} path */
async function pack(path) {
  return (await promisify(gzip)(await readFile(resolve(root, path)))).toString("base64");
}

/**
 * A string in JavaScript, over many lines, so that a search of the source stays readable.
 * @param {string} text
 */
function literal(text) {
  const lines = text.match(/[^]{1,500}/g) ?? [];
  return `"${lines.map((line) => JSON.stringify(line).slice(1, -1)).join("\\\n")}"`;
}
