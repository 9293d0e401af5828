/** The parts that the wire's schemas are made of. */
import * as Result from "effect/Result";
import * as Schema from "effect/Schema";
import * as SchemaTransformation from "effect/SchemaTransformation";
import type { Json, JsonObject } from "../ports/memory-runtime.ts";
import { instantOf } from "../records/encodings.ts";
import { firstIssue } from "../schema-issues.ts";
import { isPlainObject } from "../values.ts";

/** These two look no deeper, because what they are given was parsed from JSON. */
export const AnyJson = Schema.declare((value): value is Json => value !== undefined, {
  expected: "a JSON value",
});
export const AnyObject = Schema.declare((value): value is JsonObject => isPlainObject(value), {
  expected: "an object",
});

export const Count = Schema.Int.check(Schema.isGreaterThanOrEqualTo(0));
export const ScopeMap = Schema.Record(Schema.String, Schema.String);
export const Timestamp = Schema.String.check(
  Schema.makeFilter(
    (text: string) =>
      Result.isSuccess(Result.try(() => instantOf(text))) || "Expected an RFC 3339 time",
  ),
);

/** An optional field, which other languages send as null. */
export const maybe = <T>(schema: Schema.Codec<T, unknown>) =>
  Schema.optional(
    Schema.NullOr(schema).pipe(
      Schema.decodeTo(
        Schema.UndefinedOr(Schema.toType(schema)),
        SchemaTransformation.transform<T | undefined, T | null>({
          decode: (value) => value ?? undefined,
          encode: (value) => value ?? null,
        }),
      ),
    ),
  );

/** A value that is not as the protocol has it. Whoever catches it knows whose fault that is. */
export class Malformed extends Error {}

/** Drops the fields that the schema does not know. */
export function decoded<T>(schema: Schema.Decoder<T>, value: unknown, subject: string): T {
  const result = Schema.decodeUnknownResult(schema)(value);
  if (Result.isSuccess(result)) return result.success;
  const issue = firstIssue(result.failure, value);
  const problem = issue.problem
    .replace(/^Missing key$/, "is missing")
    .replace(/^Expected/, "should be")
    .replace(/ \| (null|undefined)/g, "");
  throw new Malformed(`${[subject, ...issue.path.map(String)].join(".")} ${problem}`);
}

export const fieldsOf = (value: unknown): Readonly<Record<string, unknown>> =>
  isPlainObject(value) ? value : {};

/** Each field of `expected` must have come back as it was sent. */
export function checkEcho(subject: string, value: unknown, expected: object): void {
  for (const [field, sent] of Object.entries(expected)) {
    if (fieldsOf(value)[field] !== sent)
      throw new Malformed(`${subject}.${field} should be ${JSON.stringify(sent)}`);
  }
}

/** The value as it would arrive, had it been sent. */
export function throughJson(value: unknown): unknown {
  try {
    return JSON.parse(JSON.stringify(value ?? null));
  } catch {
    throw new Malformed("it cannot be written as JSON");
  }
}
