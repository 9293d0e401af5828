import { existsSync, readdirSync, readFileSync } from "node:fs";
import { resolve } from "node:path";
import { inProject, readJson, root } from "../project.js";

/**
 * The licences of the packages that hold these files.
 * @param {string[]} inputs
 */
export function licencesOf(inputs) {
  const packageFolder = /^.*node_modules\/(@[^/]+\/)?[^/]+/;
  const folders = inputs
    .filter((input) => existsSync(resolve(root, input)))
    .flatMap((input) => packageFolder.exec(input.replaceAll("\\", "/"))?.[0] ?? []);
  return [...new Set(folders.map((folder) => resolve(root, folder)))]
    .toSorted((a, b) => a.localeCompare(b, "en"))
    .map(licenceOf)
    .join("\n\n");
}

/** @param {string} folder */
function licenceOf(folder) {
  const { name, version, license } = readJson(resolve(folder, "package.json"));
  const texts = [
    ...readdirSync(folder)
      .filter((file) => /^(licen[cs]e|notice)\b/i.test(file))
      .map((file) => resolve(folder, file)),
    // For what a package leaves out.
    inProject("scripts/licences", `${name.replace(/^@.*\//, "")}.txt`),
  ]
    .filter((path) => existsSync(path))
    .map((path) => readFileSync(path, "utf8"));
  const text = texts.join("\n") || `Its package names this licence, and does not carry the text.\n`;
  return `===== ${name} ${version} (${license}) =====\n\n${text}`;
}
