/** Long random strings of no known shape, beside a word that tells what they are. */
import { MASK, type Span, spansOf, type Suspect } from "./spans.ts";

/** Whole, and no part of an address or a path. */
const LONG_WORD = /(?<![\w+/=.:@\\-])[\w+][\w+/-]{19}[\w+/-]*={0,2}/dg;
const TELLING_WORD = /(?<![a-z]|public |ssh-\w+ )(?:key|token|secret|password|credential)s?\b/i;
const HASH_OR_UUID = /^(?:[\da-f]{40}|[\da-f]{64}|[\da-f]{8}(?:-[\da-f]{4}){3}-[\da-f]{12})$/i;

/** Random strings switch between digits, capitals and small letters far more often than names do. */
function looksRandom(word: string): boolean {
  const sample = word.slice(0, 128);
  const runs = sample.match(/\d+|[A-Z][a-z]+|[A-Z]+|[a-z]+/g) ?? [];
  return /\d/.test(sample) && runs.length > sample.length / 3.5 && new Set(sample).size >= 10;
}

function isTold({ value, before, after }: Suspect): boolean {
  if (HASH_OR_UUID.test(value) || /ssh-\w+ $/.test(before)) return false;
  // Looking past a mask would find words that only masking brought near, and its own "secret".
  const nearby = `${before.split(MASK).at(-1)} ${after.split("[", 1)[0]}`;
  return TELLING_WORD.test(nearby.replace(/^\S{0,6}\]/, "")) && looksRandom(value);
}

export const randomSecrets = (text: string): Iterable<Span> => spansOf(text, LONG_WORD, isTold);
