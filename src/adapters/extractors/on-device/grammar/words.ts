import type { Token } from "../../../english/tagger.ts";
import { byFirstWord, type Phrases, type Slot } from "../lexicon/notation.ts";

export interface Word extends Token {
  /** Where it stands in the message. A word that was supplied stands nowhere. */
  readonly span?: readonly [start: number, end: number];
}

export type Words = readonly Word[];

export const supplied = (text: string, tag: string, lemma = text.toLowerCase()): Word => ({
  text,
  normal: text.toLowerCase(),
  lemma,
  tag,
  spaceBefore: " ",
});

export const isIn = (set: ReadonlySet<string>, word: Word | undefined): boolean =>
  word !== undefined && (set.has(word.normal) || set.has(word.lemma));
export const hasAny = (words: Words, set: ReadonlySet<string>): boolean =>
  words.some((word) => isIn(set, word));

export const isNoun = (word: Word | undefined) => word?.tag === "NOUN" || word?.tag === "PROPN";
export const isVerb = (word: Word | undefined) => word?.tag === "VERB" || word?.tag === "AUX";
export const isPunctuation = (word: Word | undefined) => word?.tag === "PUNCT";
export const isPlural = (word: Word) => word.tag === "NOUN" && word.normal !== word.lemma;

/** How many words the longest of `phrases` covers from `start`, or 0. Commas inside are skipped. */
export function phraseLength(words: Words, phrases: Phrases, start = 0): number {
  const candidates = byFirstWord(phrases).get(words[start]?.normal ?? "");
  if (!candidates) return 0;
  const endOf = (slots: readonly Slot[], slot: number, at: number): number => {
    const wanted = slots[slot];
    if (!wanted) return at;
    const next = at > start && words[at]?.normal === "," ? at + 1 : at;
    const taken = wanted.choices.has(words[next]?.normal ?? "")
      ? endOf(slots, slot + 1, next + 1)
      : 0;
    return taken || (wanted.isOptional ? endOf(slots, slot + 1, at) : 0);
  };
  return candidates.reduce(
    (longest, slots) => Math.max(longest, endOf(slots, 0, start) - start),
    0,
  );
}

export const opensWith = (words: Words, phrases: Phrases) => phraseLength(words, phrases) > 0;
export const findPhrase = (words: Words, phrases: Phrases) =>
  words.findIndex((_, i) => phraseLength(words, phrases, i) > 0);
export const hasPhrase = (words: Words, phrases: Phrases) => findPhrase(words, phrases) >= 0;

/** What follows one of `phrases`, if the words open with it. */
export function after(words: Words, phrases: Phrases): Words | undefined {
  const length = phraseLength(words, phrases);
  return length > 0 ? trimmed(words.slice(length)) : undefined;
}

export const trimmed = (words: Words): Words =>
  words.slice(
    Math.max(
      0,
      words.findIndex((word) => !isPunctuation(word)),
    ),
    words.findLastIndex((word) => !isPunctuation(word)) + 1,
  );

export const textOf = (words: Words): string =>
  words.map((word, i) => (i > 0 ? word.spaceBefore : "") + word.text).join("");

export function asSentence(words: Words): string {
  const text = textOf(trimmed(words));
  const isUnclosed = text.lastIndexOf("(") > text.lastIndexOf(")");
  const ending = isUnclosed ? ")." : text.endsWith(".") ? "" : ".";
  return text.replace(/^\p{Ll}(?!\p{Lu})/u, (initial) => initial.toUpperCase()) + ending;
}

/** The stretch of `message` that the words came from. */
export function quoteOf(words: Words, message: string): string {
  const spans = words.flatMap(({ span }) => span ?? []);
  return message.slice(Math.min(...spans), Math.max(...spans));
}
