import { AnnalsError, messageOf } from "../../domain/errors.ts";
import type { ImportItem, ImportProblem } from "../../domain/ports/importer.ts";

export type ProblemItem = Extract<ImportItem, { type: "problem" }>;

/** `predicate` completes a sentence that starts with the file's name. */
export const problem = (
  code: ImportProblem["code"],
  file: string,
  predicate: string,
): ProblemItem => ({ type: "problem", code, file, message: `${file} ${predicate}` });

export const misencoded = (file: string): ProblemItem =>
  problem(
    "damaged",
    file,
    "is not valid UTF-8, so some characters were replaced. Import the original, or save it as UTF-8.",
  );

export const skipped = (name: string): ImportItem => ({ type: "skipped", name });

/** Ends the reading of one file from within its byte stream. The import goes on with the next. */
export class FileFault extends Error {
  readonly problem: ProblemItem;

  constructor(...args: Parameters<typeof problem>) {
    const item = problem(...args);
    super(item.message);
    this.problem = item;
  }
}

export const unreadable = (name: string, cause: unknown, reason = messageOf(cause)): AnnalsError =>
  cause instanceof AnnalsError
    ? cause
    : new AnnalsError("import_unreadable", `Cannot read ${name}: ${reason}.`, {
        cause,
        details: { file: name },
      });

const maxListed = 12;

export const listOf = (names: readonly string[]): string =>
  names.length > maxListed
    ? `${names.slice(0, maxListed).join(", ")} and ${names.length - maxListed} more`
    : names.join(", ");
