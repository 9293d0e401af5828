/** Terms that no text can produce, for finding rows by who said them and how they are labelled. */
import crc32 from "crc-32";
import type { Metadata } from "../../domain/events.ts";
import { canonicalJson } from "../../domain/keys.ts";
import { isStopTerm, termsOf } from "../text/words.ts";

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

export const speakerTerm = (term: string): string => `@${term}`;

/** The same for most spellings of a name: its first letter, and its consonants without repeats. */
export const soundTerm = (term: string): string =>
  `@~${term
    .replace(/[cq]/g, "k")
    .replace(/(?<=.)[aehiouy]/g, "")
    .replace(/(.)\1+/g, "$1")}`;

export const speakerTermsOf = (author = ""): string[] =>
  termsOf(author)
    .filter((term) => !isStopTerm(term))
    .flatMap((term) => [speakerTerm(term), soundTerm(term)]);
