/** Terms that no text can produce, for finding rows by who said them and how they are labelled. */
import crc32 from "crc-32";
import type { Metadata } from "../../domain/events.ts";
import { canonicalJson } from "../../domain/keys.ts";
import { isStopTerm, termsOf, wordsOf } from "../text/words.ts";

export interface Labels {
  readonly kind?: string | undefined;
  readonly author?: string | undefined;
  readonly metadata?: Metadata | undefined;
}

/** A short hash will do: an index only proposes, and each hit is checked against its event. */
const facet = (...parts: unknown[]): string => `=${crc32.str(canonicalJson(parts)).toString(36)}`;

export const facetsOf = ({ kind, author, metadata = {} }: Labels): string[] => [
  ...(kind === undefined ? [] : [facet("kind", kind)]),
  ...(author === undefined ? [] : [facet("author", author)]),
  ...Object.entries(metadata).map(([name, value]) => facet("metadata", name, value)),
];

export const speakerTerm = (word: string): string => `@${word}`;

/** Shorter names, and those with fewer consonants, sound like too many others. */
const TELLING = { letters: 5, sounds: 3 };

/** The same for most spellings of a name: its first letter, and its consonants without repeats. */
function soundTerms(word: string, lengths: readonly number[]): string[] {
  const sounds = word
    .replace(/[cq]/g, "k")
    .replace(/(?<=.)[aeiouy]|(?<=[^aeiouy])h/g, "")
    .replace(/(.)\1+/g, "$1");
  if (word.length < TELLING.letters || sounds.length < TELLING.sounds) return [];
  return lengths.map((length) => `@~${sounds}${length}`);
}

/** "Mohamed" finds the rows of "Muhammad". */
export const soundTermsNear = (word: string): string[] =>
  soundTerms(word, [word.length, word.length + 1, word.length - 1]);

export const speakerTermsOf = (author = ""): string[] =>
  wordsOf(author)
    .filter((word) => !termsOf(word).some(isStopTerm))
    .flatMap((word) => [speakerTerm(word), ...soundTerms(word, [word.length])]);
