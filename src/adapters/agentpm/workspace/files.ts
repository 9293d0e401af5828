/** What the files of a workspace have in common. */
import { realpath } from "node:fs/promises";
import { basename, dirname, isAbsolute, join, relative, sep } from "node:path";
import * as Schema from "effect/Schema";
import { type FileRef, isMissingFile, readJsonFile } from "../files.ts";
import { textThat } from "../files/manifest.ts";

export const NAME_PATTERN = /^@[a-z][a-z0-9-]{0,63}\/[a-z][a-z0-9-]{0,63}$/;

export const PackageName = textThat("a name such as @owner/name, with no version", (text) =>
  NAME_PATTERN.test(text),
);

export const workspaceFile = (path: string): FileRef => ({ root: "", path, code: "invalid_input" });

/** Unlike a package's files, these are the user's own, so a link is followed. */
export async function readIfPresent(path: string): Promise<unknown> {
  const real = await realpath(path).catch(() => path);
  return readJsonFile(dirname(real), basename(real), Schema.Unknown, workspaceFile(path)).catch(
    (error: unknown) => {
      if (!isMissingFile(error)) throw error;
    },
  );
}

/** Follows the links in as much of the path as exists. */
const realPathOf = (path: string): Promise<string> =>
  realpath(path).catch(async () =>
    dirname(path) === path ? path : join(await realPathOf(dirname(path)), basename(path)),
  );

export async function isWithin(folder: string, path: string): Promise<boolean> {
  const way = relative(await realPathOf(folder), await realPathOf(path));
  return !isAbsolute(way) && way.split(sep)[0] !== "..";
}
