/** What passes between a host and an EmbeddingProvider. */
import * as Schema from "effect/Schema";
import type { EmbeddingSpace } from "../ports/knowledge-runtime.ts";
import { embeddingSpace } from "./capabilities.ts";
import { decoded, fieldsOf, Malformed } from "./shapes.ts";

/** How far from 1 the length of a normalised vector may be. */
export const NORM_TOLERANCE = 0.01;

const Request = Schema.Struct({ ...embeddingSpace, text: Schema.String });
const Vector = Schema.Array(Schema.Finite);

export const embedRequestIn = (value: unknown): EmbeddingSpace & { readonly text: string } =>
  decoded(Request, value, "payload");

/** Whoever ran the model, its vectors are the same. */
export const isSameModel = (a: EmbeddingSpace, b: EmbeddingSpace): boolean =>
  a.model === b.model && a.dimensions === b.dimensions && a.normalized === b.normalized;

export function vectorIn(result: unknown, asked: EmbeddingSpace): readonly number[] {
  const { vector, values } = fieldsOf(result);
  const numbers = decoded(Vector, vector ?? values ?? result, "vector");
  if (numbers.length !== asked.dimensions)
    throw new Malformed(`the vector has ${numbers.length} dimensions, and not ${asked.dimensions}`);
  const norm = Math.sqrt(numbers.reduce((sum, value) => sum + value * value, 0));
  if (asked.normalized && Math.abs(norm - 1) > NORM_TOLERANCE)
    throw new Malformed(`the vector should be normalized, and its norm is ${norm.toFixed(3)}`);
  return numbers;
}
