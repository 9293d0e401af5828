import * as Predicate from "effect/Predicate";
import type * as Schema from "effect/Schema";
import * as SchemaIssue from "effect/SchemaIssue";

interface Issue {
  /** In Effect's words. */
  readonly problem: string;
  readonly path: PropertyKey[];
  /** What stands at that path. */
  readonly given: unknown;
}

const format = SchemaIssue.makeFormatterStandardSchemaV1();

/** The first reason why `value` failed to decode. */
export function firstIssue(error: Schema.SchemaError, value: unknown): Issue {
  const [issue] = format(error.issue).issues;
  const path = (issue?.path ?? []).map((key) => (typeof key === "object" ? key.key : key));
  const given = path.reduce<unknown>(
    (held, key) => (Predicate.hasProperty(held, key) ? held[key] : undefined),
    value,
  );
  return { problem: issue?.message ?? "", path, given };
}
