import * as Predicate from "effect/Predicate";
import * as Result from "effect/Result";
import * as Schema from "effect/Schema";
import { messageOf } from "../../../domain/errors.ts";
import type { Json } from "../../../domain/ports/memory-runtime.ts";
import { firstIssue } from "../../../domain/schema-issues.ts";
import { quoted } from "../../../domain/text.ts";
import { type FileRef, fileError } from "./errors.ts";

/** Deep enough for a schema of the deepest content, and shallow enough to be walked by recursion. */
const MAX_NESTING = 400;

export interface DecodeOptions {
  /** Refused unless given. */
  readonly unknownFields?: "refuse" | "ignore" | undefined;
}

export function parseJson(file: FileRef, text: string): Json {
  let value: Json;
  try {
    value = JSON.parse(text) as Json;
  } catch (cause) {
    throw fileError(file, [], syntaxProblem(file, text, messageOf(cause)), cause);
  }
  if (!isDeeperThan(value, MAX_NESTING)) return value;
  throw fileError(file, [], `is nested more than ${MAX_NESTING} deep. Flatten it.`);
}

const isDeeperThan = (value: Json, depth: number): boolean =>
  typeof value === "object" &&
  value !== null &&
  (depth === 0 || Object.values(value).some((member: Json) => isDeeperThan(member, depth - 1)));

function syntaxProblem(file: FileRef, text: string, reason: string): string {
  if (text.trim() === "") return "is empty. It must hold JSON.";
  if (text.includes("\0")) return "is not UTF-8 text. Save it as UTF-8.";
  const position = /position (\d+)/.exec(reason)?.[1];
  const line = position && !file.line && text.slice(0, Number(position)).split("\n").length;
  const where = line ? ` at line ${line}` : "";
  const wayOut = file.line ? "Put one whole object on each line." : "Correct its syntax.";
  return `is not valid JSON${where} (${reason.replaceAll(/\s+/g, " ")}). ${wayOut}`;
}

export function decodeJson<T>(
  file: FileRef,
  value: unknown,
  schema: Schema.Decoder<T>,
  { unknownFields }: DecodeOptions = {},
): T {
  const onExcessProperty = unknownFields === "ignore" ? "ignore" : "error";
  const result = Schema.decodeUnknownResult(schema)(value, { onExcessProperty });
  if (Result.isSuccess(result)) return result.success;

  const { problem, path, given } = firstIssue(result.failure, value);
  throw fileError(file, path, explain(problem, given));
}

function explain(problem: string, given: unknown): string {
  if (problem === "Expected no excess property")
    return "is not a known field. Remove it, or check its spelling.";
  if (problem === "Missing key") return "is missing. Add it.";
  const expected = problem.replace(/^Expected/, "expected").replace(" | undefined", "");
  const shown = Predicate.isString(given) ? quoted(given, 40) : JSON.stringify(given);
  return `is invalid: ${expected}${Predicate.isObjectOrArray(given) ? "" : `, and got ${shown}`}.`;
}
