import { RESTRICTORS } from "../../lexicon/grammar.ts";
import { NOT_QUITE } from "../../lexicon/things.ts";
import { BE, FAVOURITE, HAVE, LIKE, VAGUE, WANT } from "../../lexicon/verbs.ts";
import type { Stance } from "../../reading/stances.ts";
import type { Assertion } from "../../reading/statement.ts";
import { isSameSubject, type Subject } from "../../reading/subject.ts";
import { has, hasAny, hasTerm, leadingPhrase, termsOf, topicsOf } from "../../reading/words.ts";
import { isPartial, widened } from "../denial.ts";
import { shared } from "../rule.ts";
import { isNarrowed } from "./narrowing.ts";

/** How much room a denial leaves for a claim to be true as well. */
export function weightOfRoom(denial: Stance, claim: Stance): number {
  const [against, held] = [denial.assertion, claim.assertion];
  const signs: readonly (readonly [boolean, number])[] = [
    [areOfDifferentSubjects(against, held), 3],
    [isPartial(against), 1],
    [hasAny(against.complement, RESTRICTORS), 1.5],
    [isNarrowed(denial, claim), 2.5],
    [hasOtherObject(against, claim), 2.5],
    [isOtherAttitude(against, held), 2.5],
    [isOtherTime(against, held), 2.5],
    [hasTerm(held.words, NOT_QUITE), 2.5],
    // The exact rules know best what has been sold or given up.
    [against.isChange && (!has(against.words, "not") || against.topics.size === 0), 2.5],
    [against.subject.kind === "thing" && against.verb !== BE, 1],
  ];
  return signs.reduce((sum, [isPresent, weight]) => sum + (isPresent ? weight : 0), 0);
}

const isSomeoneElse = ({ kind, terms }: Subject): boolean =>
  kind === "named" || (kind === "theirs" && !terms.includes(FAVOURITE));

function areOfDifferentSubjects(denial: Assertion, { subject: b }: Assertion): boolean {
  const a = denial.subject;
  // "I have no cousins" is about "my cousin" too.
  if (a.kind === "speaker" && denial.verb === HAVE && denial.topics.has(b.terms.at(-1) ?? ""))
    return false;
  if (isSameSubject(a, b) || a.kind === "unknown" || b.kind === "unknown") return false;
  return isSomeoneElse(a) || isSomeoneElse(b) || a.kind === "thing" || a.kind === "listener";
}

/** "I don't eat pork" and "I eat fish" share only the verb. */
function hasOtherObject(denial: Assertion, { assertion: claim }: Stance): boolean {
  const object = topicsOf(leadingPhrase(denial.complement));
  const denied = object.size > 0 ? object : denial.topics;
  return (
    denial.verb === claim.verb &&
    denied.size > 0 &&
    claim.topics.size > 0 &&
    shared(denied, widened(termsOf(claim.words))).length === 0
  );
}

/** One can like or want what one has not got, and watch what one does not play. */
function isOtherAttitude(denial: Assertion, claim: Assertion): boolean {
  if (denial.verb === claim.verb || denial.verb === LIKE || denial.verb === WANT) return false;
  // One can work with nurses and not be one.
  if (denial.verb === BE && denial.tense === "present" && claim.complement[0]?.normal === "with")
    return true;
  const isOtherAct =
    denial.topics.size > 0 &&
    !VAGUE.has(denial.verb) &&
    !VAGUE.has(claim.verb) &&
    !claim.topics.has(denial.verb) &&
    !denial.topics.has(claim.verb);
  return claim.tense === "intended" || (denial.verb === HAVE && claim.verb === LIKE) || isOtherAct;
}

/** One can be without what one once had, and not want it back. */
const isOtherTime = (denial: Assertion, claim: Assertion): boolean =>
  claim.tense === "past" &&
  ((denial.verb === WANT && denial.isNegated) ||
    (denial.tense === "present" &&
      denial.verb !== LIKE &&
      (claim.isChange || claim.verb === denial.verb)));
