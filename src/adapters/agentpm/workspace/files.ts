/** What the files of a workspace have in common. */
import { readlink, realpath } from "node:fs/promises";
import { basename, dirname, isAbsolute, join, relative, sep } from "node:path";
import * as Schema from "effect/Schema";
import { fileError, type FileRef, isMissingFile, readJsonFile } from "../files.ts";
import { textThat } from "../files/manifest.ts";

export const NAME_PATTERN = /^@[a-z][a-z0-9-]{0,63}\/[a-z][a-z0-9-]{0,63}$/;

export const PackageName = textThat("a name such as @owner/name, with no version", (text) =>
  NAME_PATTERN.test(text),
);

export const workspaceFile = (path: string): FileRef => ({ root: "", path, code: "invalid_input" });

/** Unlike a package's files, these are the user's own, so a link is followed. */
export async function readIfPresent(path: string): Promise<unknown> {
  const real = await realpath(path).catch(() => path);
  const file = workspaceFile(path);
  return readJsonFile(dirname(real), basename(real), Schema.Unknown, file).catch(
    async (error: unknown) => {
      if (!isMissingFile(error)) throw error;
      // Taking a broken link for no file would drop the routes, bindings or pins that it led to.
      const target = await readlink(path).catch(() => undefined);
      if (target !== undefined)
        throw fileError(
          file,
          [],
          `is a link to ${target}, which is missing. Mend or remove the link.`,
        );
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
