// @xenova/transformers is bundled, not depended on: its image library, sharp, downloads a binary
// when it is installed, and a package cannot override that in its consumers' projects.
import { readFileSync } from "node:fs";
import { build } from "esbuild";
import { inProject, readJson, root } from "../project.js";

const folder = "src/adapters/embedders";
const licencesFile = "embedding-process.generated.licences.txt";

/** @type {import("esbuild").Plugin} */
const withoutUnusedBackends = {
  name: "without-unused-backends",
  setup(bundler) {
    const namespace = "unused";
    bundler.onResolve({ filter: /^(sharp|onnxruntime-web)$/ }, ({ path }) => ({ path, namespace }));
    bundler.onLoad({ filter: /./, namespace }, () => ({ contents: "export default {};" }));
  },
};

/** The embedder's child process as one script, and the licences of what went into it. */
export async function bundleEmbeddingProcess() {
  const { outputFiles, metafile } = await build({
    absWorkingDir: root,
    entryPoints: [`${folder}/embedding-process.ts`],
    outfile: `${folder}/embedding-process.generated.cjs`,
    bundle: true,
    platform: "node",
    target: "node20",
    // An ES module would load the native runtime before the script could catch its failure.
    format: "cjs",
    external: ["onnxruntime-node"],
    plugins: [withoutUnusedBackends],
    define: { "import.meta.url": "scriptUrl" },
    banner: {
      js: `// Bundled by \`npm run generate\`. Third-party licences: ${licencesFile}
"use strict";
const scriptUrl = require("node:url").pathToFileURL(__filename).href;`,
    },
    metafile: true,
    write: false,
  });
  const licences = packagesOf(Object.keys(metafile.inputs)).map(licenceOf).join("\n\n");
  return [...outputFiles, { path: inProject(folder, licencesFile), text: licences }];
}

/** @param {string[]} inputs */
function packagesOf(inputs) {
  const packageFolder = /^.*node_modules\/(@[^/]+\/)?[^/]+/;
  return [...new Set(inputs.flatMap((input) => packageFolder.exec(input)?.[0] ?? []))].toSorted();
}

/** @param {string} packageFolder */
function licenceOf(packageFolder) {
  const { name, version, license } = readJson(inProject(packageFolder, "package.json"));
  const text = readFileSync(inProject(packageFolder, "LICENSE"), "utf8");
  return `===== ${name} ${version} (${license}) =====\n\n${text}`;
}
