// Writes the git-ignored `*.generated.*` files that the source needs in order to run. Each module in
// generators/ has a `Generator` as its default export, which runs only if what it read has changed.
import { readdirSync } from "node:fs";
import { replaceFile } from "./generating/replace-file.js";
import { isFresh, stamp } from "./generating/stamps.js";
import { inProject } from "./project.js";

/**
 * @typedef {object} Generated
 * @property {{ path: string, text: string }[]} files
 * @property {string[]} inputs Every file that was read, absolute or from the project's root.
 * @typedef {() => Promise<Generated>} Generator
 */

/** @param {string} name */
async function generate(name) {
  const startedAt = Date.now();
  /** @type {{ default: Generator }} */
  const generator = await import(`./generators/${name}`);
  const { files, inputs } = await generator.default();
  for (const { path, text } of files) await replaceFile(path, text);
  await stamp(name, { inputs, outputs: files.map(({ path }) => path), startedAt });
}

const stale = readdirSync(inProject("scripts/generators")).filter(
  (name) => name.endsWith(".js") && !isFresh(name),
);
// One that fails does not keep the others from finishing.
const outcomes = await Promise.allSettled(stale.map(generate));
for (const outcome of outcomes) if (outcome.status === "rejected") throw outcome.reason;
