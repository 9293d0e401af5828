import { RESTRICTORS } from "../lexicon/grammar.ts";
import { BROADER, KINDS } from "../lexicon/things.ts";
import { termOf } from "../lexicon/terms.ts";
import { BE, HAVE, INVOLVED, LIKE, WANT } from "../lexicon/verbs.ts";
import type { Assertion } from "../reading/statement.ts";
import { isSameSubject } from "../reading/subject.ts";
import { after, hasAny, leadingPhrase, takeWhile, topicsOf } from "../reading/words.ts";
import { contradiction, missing, update, type Rule } from "./rule.ts";

/** One affirms what the other denies. With words for a change, the later replaces the earlier. */
export const reversal: Rule = (was, now) => {
  if (was.tense === "intended" || now.tense === "intended") return undefined;
  if (was.tense === "present" && !was.isNegated && isOver(was, now))
    return update("The later one says that it has ended.");
  if (was.isNegated === now.isNegated || !isSameSubject(was.subject, now.subject)) return undefined;
  const [denial, claim] = was.isNegated ? [was, now] : [now, was];
  if (!denies(denial, claim)) return undefined;
  return now.isChange ||
    (was.isNegated && was.tense === "perfect" && now.tense === "past" && now.isChange)
    ? update("The later one says that this has changed.")
    : contradiction("One denies what the other says.");
};

/** The terms of an assertion, with the words that cover them: a dog is a pet. */
export const coveredBy = ({ topics, verb }: Assertion): Set<string> =>
  new Set([verb, ...topics].flatMap((term) => [term, termOf(BROADER.get(term) ?? term)]));

function denies(denial: Assertion, claim: Assertion): boolean {
  // "I don't smoke" agrees with "I smoked", but "I have never smoked" does not.
  if (denial.tense !== "perfect" && denial.tense !== claim.tense) return false;
  if (
    denial.tense === "past" ||
    denial.verb !== claim.verb ||
    hasAny(denial.complement, RESTRICTORS)
  )
    return false;
  if (denial.topics.size === 0)
    return (
      ![BE, HAVE, LIKE, "do", "get", "know", "think"].includes(denial.verb) &&
      !denial.complement.some(({ tag }) => tag === "PRON")
    );
  return missing(denial.topics, coveredBy(claim)).length === 0;
}

/** "I sold my car", "I quit smoking", "I used to live in Oslo", "my cat died". */
function isOver(was: Assertion, now: Assertion): boolean {
  if (!now.isChange) return false;
  if (now.tense === "past" && !now.isNegated)
    return (
      now.words.some(({ normal }) => normal === "used") &&
      was.verb === now.verb &&
      isSameSubject(was.subject, now.subject) &&
      missing(now.topics, was.topics).length + missing(was.topics, now.topics).length === 0
    );
  if (now.verb !== INVOLVED || was.verb === LIKE || was.verb === WANT) return false;
  // "I left my keys at home" ends nothing.
  const isMislaid =
    now.words.some(({ term }) => term === "leav") &&
    after(now.complement, "at", "in", "on").some(({ tag }) => tag === "NOUN");
  const object = takeWhile(
    now.complement,
    ({ normal }) => !["last", "this", "yesterday", "today"].includes(normal),
  );
  const hasDied = now.words.some(({ term }) => term === "die");
  const ended = hasDied ? new Set(now.subject.terms) : topicsOf(leadingPhrase(object));
  if (ended.size === 0 || isMislaid) return false;
  if (hasDied ? was.verb !== HAVE : !isSameSubject(was.subject, now.subject)) return false;
  if (was.quantities.some(({ unit, amount }) => ended.has(unit) && amount !== "1")) return false;
  const held = [was.verb, ...was.topics].flatMap((term) => [
    term,
    termOf(KINDS.get(term) ?? term),
    termOf(BROADER.get(term) ?? term),
  ]);
  if (was.verb === "work") held.push("job");
  return missing(ended, new Set(held)).length === 0;
}
