/** Finds packages under .agentpm/, which is only ever read. */
import { readdir } from "node:fs/promises";
import { join } from "node:path";
import { AnnalsError } from "../../../domain/errors.ts";
import type { Kind } from "./agent.ts";
import { isWithin, NAME_PATTERN } from "./files.ts";

const PACKAGES = ".agentpm";

export const folderOf = (root: string, kind: Kind, name: string, version = ""): string =>
  join(root, PACKAGES, kind, name.slice(1), version);

async function foldersIn(path: string): Promise<string[]> {
  const entries = await readdir(path, { withFileTypes: true }).catch(() => []);
  return entries
    .filter((entry) => !entry.isFile())
    .map(({ name }) => name)
    .toSorted();
}

export async function installedNames(root: string, kind: Kind): Promise<string[]> {
  const folder = join(root, PACKAGES, kind);
  const names: string[] = [];
  for (const owner of await foldersIn(folder))
    for (const name of await foldersIn(join(folder, owner))) names.push(`@${owner}/${name}`);
  return names.filter((name) => NAME_PATTERN.test(name));
}

export const installedVersions = async (root: string, kind: Kind, name: string) =>
  (await foldersIn(folderOf(root, kind, name))).filter((folder) => /^\d+\.\d+\.\d+/.test(folder));

export async function checkOutsidePackages(root: string, path: string, what: string) {
  const packages = join(root, PACKAGES);
  if (!(await isWithin(packages, path))) return;
  throw new AnnalsError(
    "invalid_input",
    `${what} is inside ${packages}, which an install may replace. Choose a place outside it.`,
  );
}
