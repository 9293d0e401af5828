import { RELATIVE_TIMES, FILLERS, SPEAKER, NEGATORS, AUXILIARIES } from "../lexicon/grammar.ts";
import { LIKE, FOND } from "../lexicon/verbs.ts";
import type { Assertion, Statement } from "../reading/statement.ts";
import { isSameSubject } from "../reading/subject.ts";
import { hasAny, isNumber, isPunctuation } from "../reading/words.ts";
import { missing, type Pair } from "./rule.ts";

/** Whether the texts differ only in case, spacing or the final stop. This holds in any language. */
export const isCopy = ({ earlier, later }: Pair): boolean => plain(earlier) === plain(later);

const plain = ({ claim }: Statement): string =>
  claim.text
    .normalize("NFKC")
    .toLowerCase()
    .replaceAll(/\s+/g, " ")
    .trim()
    .replace(/[.!。]$/, "");

/** "I ran a marathon yesterday" is a new fact each time that it is true. */
export function areSeparateEvents({ earlier, later }: Pair): boolean {
  const [was, now] = [earlier.claim, later.claim];
  if (was.occurredAt && now.occurredAt) return !now.occurredAt.startsWith(was.occurredAt);
  const dayOf = (time?: string) => time?.slice(0, "yyyy-mm-dd".length);
  return hasAny(earlier.words, RELATIVE_TIMES) && dayOf(was.saidAt) !== dayOf(now.saidAt);
}

/** Whether the later says, perhaps in other words, all that the earlier does. */
export function isRestatement({ earlier, later }: Pair): boolean {
  const read = new Set(earlier.assertions.flatMap(({ words }) => words));
  const isWhollyRead = earlier.words.every(
    (word) => read.has(word) || isPunctuation(word) || FILLERS.has(word.normal),
  );
  return (
    isWhollyRead &&
    earlier.assertions.length > 0 &&
    earlier.assertions.every((was) => later.assertions.some((now) => restates(was, now)))
  );
}

function restates(was: Assertion, now: Assertion): boolean {
  if (was.isNegated !== now.isNegated || was.tense !== now.tense) return false;
  if (givesSameValues(was, now)) return true;
  if (was.verb !== now.verb || !isSameSubject(was.subject, now.subject)) return false;
  if (was.subject.name && !now.subject.name) return false;
  const [before, after] = [was, now].map(({ complement }) => gistOf(complement));
  if (mannerOf(was) !== mannerOf(now)) return false;
  if (before!.join() === after!.join()) return true;
  // More may follow a standing fact, but "I like tea with milk" does not say "I like tea".
  const mayGrow = was.attributes.length > 0 || (was.verb === "have" && !was.isNegated);
  const next = after![before!.length] ?? "";
  return (
    mayGrow &&
    ["with", "and", "call", "name", "as", "sinc"].includes(next) &&
    before!.every((term, i) => term === after![i])
  );
}

const gistOf = (words: Assertion["words"]): string[] =>
  words
    .filter(
      (word) =>
        (!FILLERS.has(word.normal) && !isPunctuation(word) && !NEGATORS.has(word.normal)) ||
        word.normal === "not",
    )
    .map(({ term }) => term)
    .filter((term, i) => !(i === 0 && ["to", "of", "not"].includes(term)));

/** Adverbs, modals and framing verbs, which the predicate leaves out: "usually", "can", "stopped". */
function mannerOf({ words, complement, subject, verb }: Assertion): string {
  const isAccounted = ({ term, normal }: Assertion["words"][number]) =>
    term === verb ||
    subject.terms.includes(term) ||
    subject.name?.includes(normal) ||
    SPEAKER.has(normal) ||
    FILLERS.has(normal) ||
    normal === "not" ||
    normal === "no" ||
    (AUXILIARIES.has(normal) && ["have", "be", "do"].includes(term)) ||
    (verb === LIKE && (FOND.has(term) || term === "big" || term === "dislik"));
  return words
    .filter((word) => !complement.includes(word) && !isPunctuation(word) && !isAccounted(word))
    .map(({ term }) => term)
    .sort()
    .join();
}

/** Words that only introduce a value, and so may differ between two ways of giving it. */
const SCAFFOLDING = new Set([
  "favourit",
  "like",
  "best",
  "live",
  "base",
  "work",
  "employ",
  "year",
  "old",
  "name",
  "call",
  "user",
]);

function givesSameValues(was: Assertion, now: Assertion): boolean {
  const isGiven = was.attributes.every((before) =>
    now.attributes.some(
      (after) =>
        after.name === before.name &&
        isSameSubject(before.owner, after.owner) &&
        after.value.join() === before.value.join(),
    ),
  );
  const details = was.words
    .filter((word) => isNumber(word) || ["NOUN", "PROPN", "VERB", "ADJ"].includes(word.tag))
    .filter(({ normal }) => !FILLERS.has(normal) && normal !== "most")
    .map(({ term }) => term);
  const said = new Set([
    ...SCAFFOLDING,
    ...now.words.map(({ term }) => term),
    ...now.attributes.flatMap(({ name }) => name.split(" ")),
  ]);
  return was.attributes.length > 0 && isGiven && missing(details, said).length === 0;
}
