import { VAGUE } from "../lexicon/verbs.ts";
import type { Assertion } from "../reading/statement.ts";
import { isSameSubject } from "../reading/subject.ts";
import { detailsOf } from "../reading/words.ts";
import { isPartial, reaches } from "./denial.ts";
import { contradiction, update, type Rule } from "./rule.ts";

/** One affirms what the other denies. With words for a change, the later replaces the earlier. */
export const reversal: Rule = (was, now) => {
  if (was.isNegated === now.isNegated || was.verb !== now.verb) return undefined;
  const [denial, claim] = was.isNegated ? [was, now] : [now, was];
  if (!isSameSubject(was.subject, now.subject) || !denies(denial, claim)) return undefined;
  return now.isChange
    ? update("The later one says that this has changed.")
    : contradiction("One denies what the other says.");
};

function denies(denial: Assertion, claim: Assertion): boolean {
  // "I don't smoke" agrees with "I smoked", but "I have never smoked" does not.
  const isSameTime =
    denial.tense === "perfect"
      ? claim.tense !== "intended"
      : denial.tense === "present" && claim.tense === "present";
  if (!isSameTime || isPartial(denial)) return false;
  if (detailsOf(denial.complement).size > 0) return reaches(denial.complement, claim.complement);
  return (
    !VAGUE.has(denial.verb) && !denial.complement.some(({ tag }) => tag === "PRON" || tag === "DET")
  );
}
