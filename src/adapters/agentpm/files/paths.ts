import { realpath } from "node:fs/promises";
import { isAbsolute, join, relative, sep, win32 } from "node:path";
import type { ErrorCode } from "../../../domain/errors.ts";
import { fileError, unreadable } from "./errors.ts";

/** Judged by the rules of Windows too, so that a package is sound everywhere or nowhere. */
export const isSafeRelativePath = (path: string): boolean =>
  path !== "" &&
  !win32.isAbsolute(path) &&
  !/^[A-Za-z]:/.test(path) &&
  !path.includes("\0") &&
  !path.split(/[/\\]/).includes("..");

/** The real path of a file or folder that exists, and is still inside `root` after symbolic links. */
export async function resolveInside(
  root: string,
  path: string,
  { code }: { readonly code?: ErrorCode | undefined } = {},
): Promise<string> {
  const file = { root, path, code };
  if (!isSafeRelativePath(path)) {
    const problem = `does not hold ${JSON.stringify(path)}. Give a relative path without "..".`;
    throw fileError({ ...file, path: "" }, [], problem);
  }
  const [realRoot, real] = await Promise.all([realpath(root), realpath(join(root, path))]).catch(
    (cause: unknown) => {
      throw unreadable(file, cause);
    },
  );
  const way = relative(realRoot, real);
  if (!isAbsolute(way) && way.split(sep)[0] !== "..") return real;
  throw fileError(file, [], `leads out of ${root} through a link. Put the file itself there.`);
}
