// The page of `annals ui` as a module of strings, so that no host has to find its files.
import { readFile } from "node:fs/promises";
import { build } from "esbuild";
import { licencesOf } from "../generating/licences.js";
import { inProject, root } from "../project.js";

const FOLDER = "src/hosts/ui/page";

const STATIC_FILES = [
  { path: "/", type: "text/html; charset=utf-8", source: `${FOLDER}/index.html` },
  { path: "/page.css", type: "text/css; charset=utf-8", source: `${FOLDER}/page.css` },
  { path: "/icon.svg", type: "image/svg+xml", source: `${FOLDER}/icon.svg` },
];

const TYPES = `export declare const files: readonly { path: string; type: string; text: string }[];
`;

/** @type {import("../generate.js").Generator} */
export default async function bundlePanelPage() {
  const { outputFiles, metafile } = await build({
    absWorkingDir: root,
    entryPoints: [`${FOLDER}/main.ts`],
    bundle: true,
    platform: "browser",
    target: "es2023",
    format: "esm",
    minify: true,
    legalComments: "none",
    logLevel: "error",
    metafile: true,
    write: false,
  });
  const served = [
    { path: "/page.js", type: "text/javascript; charset=utf-8", text: outputFiles[0].text },
  ];
  for (const { source, ...file } of STATIC_FILES) {
    served.push({ ...file, text: await readFile(inProject(source), "utf8") });
  }

  const inputs = [...Object.keys(metafile.inputs), ...STATIC_FILES.map(({ source }) => source)];
  const stem = inProject(`${FOLDER}.generated`);
  const text = `// Bundled by \`npm run generate\`. Third-party licences: page.generated.licences.txt
export const files = ${JSON.stringify(served)};
`;
  const files = [
    { path: `${stem}.js`, text },
    { path: `${stem}.d.ts`, text: TYPES },
    { path: `${stem}.licences.txt`, text: licencesOf(inputs) },
  ];
  return { files, inputs };
}
