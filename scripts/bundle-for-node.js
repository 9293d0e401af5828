// Node takes most of a second to find and read the hundreds of modules behind an import of Annals.
// So it gets bundles of them, in dist/node/. A browser's bundler gets the modules themselves.
import { writeFile } from "node:fs/promises";
import { basename, dirname, join, relative } from "node:path";
import { build } from "rolldown";
import { licencesOf } from "./generating/licences.js";
import { inProject, readJson } from "./project.js";

/** What is loaded at every start. Other dependencies are imported from where they are installed. */
const BUNDLED = [
  "@modelcontextprotocol/server",
  "@noble/hashes",
  "cli-progress",
  "commander",
  "crc-32",
  "effect",
  "env-paths",
  "porter2",
  "safe-stable-stringify",
  "xstate",
  "zod",
];

/** @param {string} packageFolder The real path of one whose dist/ holds the modules. */
export async function bundleForNode(packageFolder) {
  const { bin, dependencies, exports } = readJson(inProject("package.json"));
  const dist = join(packageFolder, "dist");
  const bundles = join(dist, "node");
  const program = join(packageFolder, bin.annals);
  const entries = Object.values(exports)
    .filter((paths) => paths.node)
    .map((paths) => [basename(paths.node, ".js"), join(packageFolder, paths.default)]);
  const installed = Object.keys(dependencies).filter((name) => !BUNDLED.includes(name));

  // One build for all of them, so that they share one copy of each class.
  const { output } = await build({
    input: { ...Object.fromEntries(entries), cli: program },
    platform: "node",
    resolve: {
      conditionNames: ["node", "module", "import"],
      modules: ["node_modules", inProject("node_modules")],
    },
    external: (specifier, importer) =>
      installed.some((name) => `${specifier}/`.startsWith(`${name}/`)) ||
      // `annals/effect` hands Effects to its host, so it must use the host's copy.
      (specifier.startsWith("effect/") && importer === join(dist, "effect.js")),
    plugins: [keepingOwnUrls(dist, bundles)],
    output: {
      dir: bundles,
      comments: false,
      // Or the modules that entry points share would be split into dozens of files.
      codeSplitting: {
        groups: [loadedWith("commands", program), loadedWith("engine", join(dist, "index.js"))],
      },
    },
  });
  const inputs = output.flatMap((file) => (file.type === "chunk" ? file.moduleIds : []));
  await writeFile(join(bundles, "licences.txt"), licencesOf(inputs));
  const cli = specifierOf(join(bundles, "cli.js"), dirname(program));
  await writeFile(program, `#!/usr/bin/env node\nimport ${cli};\n`);
}

/**
 * One file for all that a module imports, but for what an earlier group took.
 * @param {string} name
 * @param {string} entry
 * @returns {import("rolldown").CodeSplittingGroup}
 */
const loadedWith = (name, entry) => ({
  debugName: name,
  name: (file, graph) => (graph.getModuleInfo(file)?.importers.includes(entry) ? name : null),
});

/**
 * So that a bundled module still finds the files that lie beside it.
 * @param {string} dist
 * @param {string} bundles
 * @returns {import("rolldown").Plugin}
 */
const keepingOwnUrls = (dist, bundles) => ({
  name: "keeping-own-urls",
  transform: (code, file) =>
    file.startsWith(dist)
      ? code.replaceAll(
          "import.meta.url",
          `new URL(${specifierOf(file, bundles)}, import.meta.url).href`,
        )
      : undefined,
});

/**
 * @param {string} file
 * @param {string} folder
 */
const specifierOf = (file, folder) => JSON.stringify(relative(folder, file).replaceAll("\\", "/"));
