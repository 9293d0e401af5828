import { recombined, type Turn, turnsOf } from "./peers/corpus.ts";
import { randomFrom } from "./peers/random.ts";
import type { Text } from "./peers/text.ts";

/** Each call gives the next turns of an endless chat history, made of the text's sentences. */
export function turnsFrom({ sentences, speakers }: Text): (count: number) => Turn[] {
  const turns = turnsOf(recombined(sentences, randomFrom(1)), speakers, "c", 2021);
  return (count) => Array.from({ length: count }, () => turns.next().value);
}
