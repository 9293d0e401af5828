import { areOpposites, KINDS } from "../lexicon/things.ts";
import { BE, LIKE, PREFER, RELYING, SWITCHING } from "../lexicon/verbs.ts";
import type { Assertion } from "../reading/statement.ts";
import { isSameSubject } from "../reading/subject.ts";
import { after, topicsOf } from "../reading/words.ts";
import { contradiction, missing, shared, update, type Rule } from "./rule.ts";

/** The same words with one exchanged for its opposite, or for another of its kind. */
export const substitution: Rule = (was, now) => {
  if (was.isNegated || now.isNegated || now.isAddition || was.tense !== "present") return undefined;
  if (!isSameSubject(was.subject, now.subject)) return undefined;
  const isSwitch = SWITCHING.has(now.verb) && (now.tense === "past" || now.tense === "perfect");
  if (!isSwitch && (was.verb !== now.verb || now.tense !== "present")) return undefined;
  if (isPreferenceReversed(was, now)) return update("The later one prefers the other.");

  const [old, ...otherOld] = missing(was.topics, now.topics);
  const [fresh, ...otherFresh] = missing(now.topics, was.topics);
  if (!old || !fresh || otherOld.length + otherFresh.length > 0) return undefined;
  const isExclusive = was.verb === PREFER || was.subject.kind === "listener";
  const isChange = isSwitch || now.isChange;
  const replaced = update("The later one puts something else in its place.");

  if (
    areOpposites(old, fresh) &&
    (isExclusive || was.verb === BE || (was.verb === LIKE && was.topics.has("answer")))
  )
    return isChange ? replaced : contradiction("They say opposite things.");
  if (!KINDS.has(old) || KINDS.get(old) !== KINDS.get(fresh)) return undefined;
  if (isChange && (isExclusive || RELYING.has(was.verb))) return replaced;
  return isExclusive || was.verb === "drive"
    ? contradiction("Each names a different choice.")
    : undefined;
};

const passedOver = ({ complement }: Assertion) => topicsOf(after(complement, "over", "to", "than"));

function isPreferenceReversed(was: Assertion, now: Assertion): boolean {
  if (was.verb !== PREFER || was.topics.size !== now.topics.size) return false;
  const [before, later] = [passedOver(was), passedOver(now)];
  const isSameChoice = missing(was.topics, now.topics).length === 0;
  return isSameChoice && before.size > 0 && later.size > 0 && shared(before, later).length === 0;
}
