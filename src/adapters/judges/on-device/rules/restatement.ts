import { FILLERS, RELATIVE_TIMES, SPEAKER } from "../lexicon/grammar.ts";
import { terms } from "../lexicon/terms.ts";
import { DISLIKING, FOND, HAVE, LIKE } from "../lexicon/verbs.ts";
import type { Assertion, Statement } from "../reading/statement.ts";
import { isSameSubject } from "../reading/subject.ts";
import { detailsOf, hasAny, isPunctuation, termsOf, type Word } from "../reading/words.ts";
import { isSameAttribute } from "./new-value.ts";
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

/** Whether the later has the earlier's dates. "I ran yesterday" is a new fact each time it is said. */
export function keepsDates({ earlier, later }: Pair): boolean {
  const [was, now] = [earlier.claim, later.claim];
  if (was.validTo && was.validTo !== now.validTo) return false;
  if (was.occurredAt) return now.occurredAt?.startsWith(was.occurredAt) ?? false;
  const dayOf = (time?: string) => time?.slice(0, "yyyy-mm-dd".length);
  return !hasAny(earlier.words, RELATIVE_TIMES) || dayOf(was.saidAt) === dayOf(now.saidAt);
}

/** Whether the later says, perhaps in other words, all that the earlier does. */
export function isRestatement({ earlier, later }: Pair): boolean {
  const read = new Set(earlier.assertions.flatMap(({ words }) => words));
  return (
    earlier.assertions.length > 0 &&
    earlier.words.every((word) => read.has(word) || isEmpty(word)) &&
    earlier.assertions.every((was) => later.assertions.some((now) => restates(was, now)))
  );
}

const isEmpty = (word: Word): boolean =>
  (isPunctuation(word) && word.normal !== "#") || FILLERS.has(word.normal);

const restates = (was: Assertion, now: Assertion): boolean =>
  was.isNegated === now.isNegated &&
  was.tense === now.tense &&
  (givesSameValues(was, now) || isNowFavourite(was, now) || hasSameGist(was, now));

/** Words that only introduce a value, and so may differ between two ways of giving it. */
const SCAFFOLDING = terms("favourite like best live based work employed year old name called user");

function givesSameValues(was: Assertion, now: Assertion): boolean {
  const said = new Set([
    ...SCAFFOLDING,
    ...termsOf(now.words),
    ...now.attributes.map(({ of }) => of),
  ]);
  return (
    was.attributes.length > 0 &&
    was.attributes.every((before) =>
      now.attributes.some(
        (after) => isSameAttribute(before, after) && after.value.join() === before.value.join(),
      ),
    ) &&
    missing(detailsOf(was.words), said).length === 0
  );
}

/** "Green is my favourite colour" says all that "I like green" does. */
const isNowFavourite = (was: Assertion, now: Assertion): boolean =>
  was.verb === LIKE &&
  now.attributes.some(
    ({ name, owner, value }) =>
      name === "favourite" &&
      isSameSubject(owner, was.subject) &&
      value.join() === gistOf(was).join(),
  );

/** What may follow a possession without narrowing it: "a dog called Rex". */
const ELABORATIONS = terms("and called named");

function hasSameGist(was: Assertion, now: Assertion): boolean {
  if (was.verb !== now.verb || !isSameSubject(was.subject, now.subject)) return false;
  if (mannerOf(was) !== mannerOf(now) || (was.subject.name && !now.subject.name)) return false;
  const [before, after] = [gistOf(was), gistOf(now)];
  const extra = after[before.length];
  const isElaboration = was.verb === HAVE && !was.isNegated && ELABORATIONS.has(extra ?? "");
  return before.every((term, i) => term === after[i]) && (extra === undefined || isElaboration);
}

/** The complement in order, since "from Oslo to Rome" is not "from Rome to Oslo". */
function gistOf({ complement, verb }: Assertion): string[] {
  const isLink = ({ normal }: Word) =>
    ["no", "not"].includes(normal) || (verb === LIKE && ["to", "of"].includes(normal));
  const isWhose = ({ normal }: Word) => ["his", "her", "their"].includes(normal);
  const words = complement.filter((word) => isWhose(word) || !isEmpty(word));
  return termsOf(words.filter((word, i) => i > 0 || !isLink(word)));
}

const UNMARKED = terms("have be do not big");

/** The adverbs, modals and framing verbs that a predicate leaves out: "usually", "can", "stopped". */
function mannerOf({ words, complement, subject, verb }: Assertion): string {
  const isAccountedFor = ({ term, normal }: Word) =>
    [verb, ...subject.terms].includes(term) ||
    SPEAKER.has(normal) ||
    subject.name?.includes(normal) ||
    [UNMARKED, FOND, DISLIKING].some((list) => list.has(term));
  const rest = words.filter(
    (word) => !complement.includes(word) && !isEmpty(word) && !isAccountedFor(word),
  );
  return termsOf(rest).toSorted().join();
}
