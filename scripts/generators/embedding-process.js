// @xenova/transformers is bundled, not depended on: its image library, sharp, downloads a binary
// when it is installed, and a package cannot override that in its consumers' projects.
import { build } from "esbuild";
import { emptyModules } from "../generating/empty-modules.js";
import { licencesOf } from "../generating/licences.js";
import { inProject, root } from "../project.js";

const folder = "src/adapters/embedders";
const licencesFile = "embedding-process.generated.licences.txt";

/** The embedder's child process as one script, and the licences of what went into it. */
export default async function bundleEmbeddingProcess() {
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
    plugins: [emptyModules(/^(sharp|onnxruntime-web)$/)],
    define: { "import.meta.url": "scriptUrl" },
    banner: {
      js: `// Bundled by \`npm run generate\`. Third-party licences: ${licencesFile}
"use strict";
const scriptUrl = require("node:url").pathToFileURL(__filename).href;`,
    },
    metafile: true,
    write: false,
  });
  const inputs = Object.keys(metafile.inputs);
  const licences = { path: inProject(folder, licencesFile), text: licencesOf(inputs) };
  return { files: [...outputFiles, licences], inputs };
}
