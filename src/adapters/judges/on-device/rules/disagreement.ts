import { POINTERS } from "../lexicon/grammar.ts";
import { HAVE, LIKE, VAGUE, WANT } from "../lexicon/verbs.ts";
import type { Assertion, Statement } from "../reading/statement.ts";
import { isSameSubject } from "../reading/subject.ts";
import { hasAny, topicsOf } from "../reading/words.ts";
import { isPartial, itemsOf, reaches } from "./denial.ts";
import { contradiction, type Clash, type Pair } from "./rule.ts";

/** The similarity above which "it" in one text is taken to mean the topic of the other. */
const ON_ONE_TOPIC = 0.35;

/**
 * Turns of a chat lean on what was said around them, and are too loose for the exact rules. For
 * them it is enough that one denies something which the other speaks of. This only ever flags.
 */
export function disagreement({ earlier, later, similarity = 0 }: Pair): Clash | undefined {
  if (!earlier.isChat && !later.isChat) return undefined;
  const objects = (one: Statement, other: Statement) =>
    one.assertions.some((each) => isDenial(each) && objectsTo(each, other, similarity));
  return objects(later, earlier) || objects(earlier, later)
    ? contradiction("One seems to deny what the other says.")
    : undefined;
}

const isDenial = (assertion: Assertion): boolean => assertion.isNegated && !isPartial(assertion);

function objectsTo(denial: Assertion, other: Statement, similarity: number): boolean {
  const claims = other.assertions.filter(
    (claim) => !claim.isNegated && mayShareSubject(claim, denial) && !canBothHold(denial, claim),
  );
  const items = itemsOf(denial.complement).filter((item) => topicsOf(item).size > 0);
  if (items.some((item) => claims.some(({ words }) => reaches(item, words)))) return true;

  // "I have never tried it" leaves its object to the context.
  const isElliptical =
    items.length === 0 ||
    hasAny(denial.complement.slice(0, 2), POINTERS) ||
    (denial.subject.kind === "unknown" && hasAny(denial.words, POINTERS));
  const isSameAct = !VAGUE.has(denial.verb) && claims.some(({ verb }) => verb === denial.verb);
  return (
    isElliptical &&
    claims.length > 0 &&
    !other.assertions.some(isDenial) &&
    (isSameAct || similarity >= ON_ONE_TOPIC)
  );
}

/** One can like or want what one has not got, and be without what one once had. */
const canBothHold = (denial: Assertion, claim: Assertion): boolean =>
  (denial.verb !== LIKE && denial.verb !== WANT && claim.tense === "intended") ||
  (denial.verb === HAVE && claim.verb === LIKE) ||
  (denial.tense !== "perfect" && denial.tense !== "past" && claim.tense === "past");

const mayShareSubject = (a: Assertion, b: Assertion): boolean =>
  isSameSubject(a.subject, b.subject) ||
  [a, b].every(({ subject }) => subject.kind !== "theirs" && subject.kind !== "named");
