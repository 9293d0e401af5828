import { ALCOHOL } from "../lexicon/things.ts";
import { HAVE, OBTAINING, PARTAKING, VAGUE } from "../lexicon/verbs.ts";
import type { Assertion } from "../reading/statement.ts";
import { isSameSubject } from "../reading/subject.ts";
import { detailsOf, has, leadingPhrase } from "../reading/words.ts";
import { isPartial, reaches, widened } from "./denial.ts";
import { contradiction, update, type Rule } from "./rule.ts";

/** One affirms what the other denies. With words for a change, the later replaces the earlier. */
export const reversal: Rule = (was, now) => {
  if (was.isNegated === now.isNegated || !isSameSubject(was.subject, now.subject)) return undefined;
  if (isLackMet(was, now)) return update("The later one says that this has changed.");
  const [denial, claim] = was.isNegated ? [was, now] : [now, was];
  if (was.verb !== now.verb || !denies(denial, claim)) return undefined;
  return now.isChange
    ? update("The later one says that this has changed.")
    : contradiction("One denies what the other says.");
};

/** "I don't have a car", and then "I bought a car". */
const isLackMet = (was: Assertion, now: Assertion): boolean =>
  was.verb === HAVE &&
  was.isNegated &&
  was.tense === "present" &&
  !isPartial(was) &&
  OBTAINING.has(now.verb) &&
  (now.tense === "past" || now.tense === "perfect") &&
  !has(now.complement, "for", "when", "her", "him", "them", "my") &&
  reaches(was.complement, leadingPhrase(now.complement));

function denies(denial: Assertion, claim: Assertion): boolean {
  // "I don't smoke" agrees with "I smoked", but "I have never smoked" does not.
  const isSameTime =
    denial.tense === "perfect"
      ? claim.tense !== "intended"
      : denial.tense === "present" && claim.tense === "present";
  if (!isSameTime || isPartial(denial)) return false;
  if (detailsOf(denial.complement).size > 0) return reaches(denial.complement, claim.complement);
  // "I stopped drinking" is not about water, and "I don't play it" may be about anything.
  const isOtherSense =
    PARTAKING.has(denial.verb) && claim.topics.size > 0 && !widened(claim.topics).has(ALCOHOL);
  const pointsElsewhere = denial.complement.some(({ tag }) => tag === "PRON" || tag === "DET");
  return !VAGUE.has(denial.verb) && !isOtherSense && !pointsElsewhere;
}
