// A stamp holds the size and time of every file that a generator read and wrote.
import { readdirSync, statSync } from "node:fs";
import { relative, resolve } from "node:path";
import { inProject, readJson, root } from "../project.js";
import { replaceFile } from "./replace-file.js";

/** @param {string} generator */
const stampPath = (generator) => inProject("scripts/stamps", `${generator}.generated.json`);

/** @param {string} path */
const statOf = (path) => statSync(resolve(root, path), { throwIfNoEntry: false });

/** @param {string} path */
function versionOf(path) {
  const stat = statOf(path);
  return stat ? `${stat.size} ${stat.mtimeMs}` : "missing";
}

/** @param {string} generator */
export function isFresh(generator) {
  try {
    const versions = Object.entries(readJson(stampPath(generator)));
    return versions.every(([path, version]) => versionOf(path) === version);
  } catch {
    return false;
  }
}

/**
 * @param {string} generator
 * @param {{ inputs: string[], outputs: string[], startedAt: number }} run
 */
export async function stamp(generator, { inputs, outputs, startedAt }) {
  const read = [
    ...inputs,
    ...["scripts/generating", "scripts/licences"].flatMap((folder) =>
      readdirSync(inProject(folder)).map((name) => `${folder}/${name}`),
    ),
    `scripts/generators/${generator}`,
    "package-lock.json",
    "tsconfig.json",
  ];
  // A file that was edited meanwhile may have been read before the edit.
  if (read.some((path) => (statOf(path)?.mtimeMs ?? 0) > startedAt)) return;
  const paths = [...read, ...outputs].map((path) => relative(root, resolve(root, path)));
  const versions = Object.fromEntries(paths.map((path) => [path, versionOf(path)]));
  await replaceFile(stampPath(generator), JSON.stringify(versions));
}
