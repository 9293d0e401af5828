import { areOpposites, KINDS } from "../lexicon/things.ts";
import { BE, LIKE, PREFER, RELYING, SWITCHING } from "../lexicon/verbs.ts";
import type { Assertion } from "../reading/statement.ts";
import { isSameSubject } from "../reading/subject.ts";
import { after, isNumber, isTopical, topicsOf } from "../reading/words.ts";
import { areEqual, contradiction, shared, update, type Rule } from "./rule.ts";

/** The same words with one exchanged for its opposite, or for another of its kind. */
export const substitution: Rule = (was, now) => {
  if (was.isNegated || now.isNegated || now.isAddition || was.tense !== "present") return undefined;
  if (!isSameSubject(was.subject, now.subject)) return undefined;
  const isSwitch = SWITCHING.has(now.verb) && (now.tense === "past" || now.tense === "perfect");
  if (!isSwitch && (was.verb !== now.verb || now.tense !== "present")) return undefined;
  if (isPreferenceReversed(was, now)) return update("The later one prefers the other.");

  if (now.isChange && isNewVersion(was, now)) return update("The later one gives a new version.");

  const [old, fresh] = [exchangedIn(was, now), exchangedIn(now, was)];
  if (!old || !fresh) return undefined;
  const isExclusive = was.verb === PREFER || was.subject.kind === "listener";
  const isChange = isSwitch || now.isChange;
  const replaced = update("The later one puts something else in its place.");

  if (
    areOpposites(old, fresh) &&
    (isExclusive || was.verb === BE || (was.verb === LIKE && was.topics.has("answer")))
  )
    return isChange ? replaced : contradiction("They say opposite things.");
  if (!KINDS.has(old) || KINDS.get(old) !== KINDS.get(fresh)) return undefined;
  if (
    isChange &&
    (isExclusive || RELYING.has(was.verb) || (was.verb === BE && was.subject.kind === "theirs"))
  )
    return replaced;
  return isExclusive || was.verb === "drive"
    ? contradiction("Each names a different choice.")
    : undefined;
};

/** The one word that the other lacks. A name of several words, such as "Honda Civic", is its first. */
function exchangedIn({ complement }: Assertion, other: Assertion): string | undefined {
  const [first, ...rest] = complement.filter(
    (word) => isTopical(word) && !other.topics.has(word.term),
  );
  return rest.every(({ isName }) => isName && first?.isName) ? first?.term : undefined;
}

/** "I use Python 3.10", and then "I use Python 3.12 now". */
function isNewVersion(was: Assertion, now: Assertion): boolean {
  const [old, fresh] = [was, now].map(
    ({ complement }) =>
      complement.find((word, i) => isNumber(word) && complement[i - 1]?.isName)?.term,
  );
  return (
    RELYING.has(was.verb) &&
    old !== undefined &&
    fresh !== undefined &&
    old !== fresh &&
    areEqual(was.topics, now.topics)
  );
}

const passedOver = ({ complement }: Assertion) => topicsOf(after(complement, "over", "to", "than"));

function isPreferenceReversed(was: Assertion, now: Assertion): boolean {
  if (was.verb !== PREFER || !areEqual(was.topics, now.topics)) return false;
  const [before, later] = [passedOver(was), passedOver(now)];
  return before.size > 0 && later.size > 0 && shared(before, later).length === 0;
}
