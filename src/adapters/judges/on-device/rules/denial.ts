import { EXCEPTIONS, RESTRICTORS } from "../lexicon/grammar.ts";
import { termOf } from "../lexicon/terms.ts";
import { BROADER, NOT_QUITE } from "../lexicon/things.ts";
import { LIKE, PARTAKING } from "../lexicon/verbs.ts";
import type { Assertion } from "../reading/statement.ts";
import {
  after,
  detailsOf,
  has,
  hasAny,
  hasTerm,
  headsOf,
  isNoun,
  takeWhile,
  type Word,
} from "../reading/words.ts";
import { missing } from "./rule.ts";

/** "I don't drink coffee after three" and "I don't drink much" both leave room for coffee. */
export const isPartial = ({ verb, complement }: Assertion): boolean =>
  hasAny(complement, RESTRICTORS) ||
  hasAny(complement, EXCEPTIONS) ||
  has(complement, "often", "always", "every", "enough", "all", "other") ||
  (verb !== LIKE && has(complement, "much", "many"));

/** The terms, with the words that cover them: a dog is a pet. */
export const widened = (terms: Iterable<string>): Set<string> =>
  new Set([...terms].flatMap((term) => [term, termOf(BROADER.get(term) ?? term)]));

/**
 * Whether the words mention all that is denied. Denying "films" reaches "horror films", but denying
 * "horror films" does not reach "films", nor does "coffee" reach "coffee cake".
 */
export function reaches(denied: readonly Word[], words: readonly Word[]): boolean {
  const details = detailsOf(denied);
  const heads = headsOf(denied).filter((term) => details.has(term));
  return (
    details.size > 0 &&
    (hasTerm(denied, NOT_QUITE) || !hasTerm(words, NOT_QUITE)) &&
    missing(details, widened(words.map(({ term }) => term))).length === 0 &&
    missing(heads, widened(headsOf(words))).length === 0
  );
}

/** Each of a list, as in "spinach or kale", and without the verb of "drinking tea". */
export function itemsOf(words: readonly Word[]): (readonly Word[])[] {
  const things =
    words.length > 2 && PARTAKING.has(words[0]!.term) && words.some(isNoun)
      ? words.slice(1)
      : words;
  const [first, rest] = [
    takeWhile(things, ({ tag }) => tag !== "CCONJ"),
    after(things, "and", "or"),
  ];
  return rest.length > 0 && !rest.some(({ tag }) => tag === "ADP") ? [first, rest] : [things];
}
