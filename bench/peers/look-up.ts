import type { Embedder } from "../../src/index.ts";

export const DIMENSIONS = 384;

export interface Embedded {
  readonly text: string;
  readonly vector: Float32Array;
}

/** An embedder that costs nothing, and fails on a text that was not embedded beforehand. */
export function lookingUp(known: readonly Embedded[]): Embedder {
  const vectors = new Map(known.map(({ text, vector }) => [text, vector]));
  function vectorOf(text: string): Float32Array {
    const vector = vectors.get(text);
    if (!vector) throw new Error(`No vector was made for "${text}".`);
    return vector;
  }
  return { id: "precomputed", dimensions: DIMENSIONS, embed: async (texts) => texts.map(vectorOf) };
}
