import crc32 from "crc-32";
import type { Embedder } from "../../src/index.ts";
import { proseFrom } from "../prose.ts";

const DIMENSIONS = 384;

/** Vectors as wide and as dense as the default model's, at no cost, so that the store is what is timed. */
export const hashedEmbedder: Embedder = {
  id: "hashed",
  dimensions: DIMENSIONS,
  embed: async (texts) =>
    texts.map((text) => {
      const seed = crc32.str(text);
      const vector = new Float32Array(DIMENSIONS);
      for (let i = 0; i < DIMENSIONS; i++)
        vector[i] = Math.imul(seed ^ (i * 0x9e3779b1), 0x85ebca6b);
      return vector;
    }),
};

export function chatFrom(seed: number) {
  const prose = proseFrom(seed);
  let conversations = 0;
  return {
    query: () => prose.text(6),
    next: (turns: number) => ({
      conversation: `c${conversations++}`,
      messages: Array.from({ length: turns }, (_, turn) => ({
        id: `m${turn}`,
        role: turn % 2 === 0 ? ("user" as const) : ("assistant" as const),
        content: prose.text(10 + prose.below(40)),
      })),
    }),
  };
}
