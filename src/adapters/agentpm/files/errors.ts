import { isAbsolute, join } from "node:path";
import * as Predicate from "effect/Predicate";
import { AnnalsError, type ErrorCode, messageOf } from "../../../domain/errors.ts";
import { quoted } from "../../../domain/text.ts";

export interface FileRef {
  readonly root: string;
  readonly path: string;
  /** `package_invalid` unless given. */
  readonly code?: ErrorCode | undefined;
  /** In a file that holds one value a line. */
  readonly line?: number | undefined;
}

export type FieldPath = readonly PropertyKey[];

export const fieldOf = (keys: FieldPath): string =>
  keys
    .map((key) => {
      if (typeof key !== "string") return `[${String(key)}]`;
      return /^[\w$*-]{1,80}$/.test(key) ? `.${key}` : `[${quoted(key)}]`;
    })
    .join("")
    .replace(/^\./, "");

/** `problem` continues a sentence whose subject is the field, or else the file. */
export function fileError(
  { root, path, code = "package_invalid", line }: FileRef,
  keys: FieldPath,
  problem: string,
  cause?: unknown,
): AnnalsError {
  const file = isAbsolute(path) ? path : join(root, path);
  const place = line === undefined ? file : `${file}, line ${line}`;
  const field = fieldOf(keys);
  return new AnnalsError(code, field ? `${place}: ${field} ${problem}` : `${place} ${problem}`, {
    ...(cause !== undefined && { cause }),
    details: { file, ...(field && { field }), ...(line !== undefined && { line }) },
  });
}

const isAbsence = (cause: unknown): boolean =>
  Predicate.hasProperty(cause, "code") && (cause.code === "ENOENT" || cause.code === "ENOTDIR");

/** For a caller to whom a file is optional. */
export const isMissingFile = (error: unknown): boolean =>
  error instanceof AnnalsError && isAbsence(error.cause);

export function unreadable(file: FileRef, cause: unknown): AnnalsError {
  if (cause instanceof AnnalsError) return cause;
  const problem = isAbsence(cause)
    ? "is missing. Check the path, or install the package again."
    : `cannot be read (${messageOf(cause)}). Check the file and its permissions.`;
  return fileError(file, [], problem, cause);
}
