import { compare } from "./compare.ts";
import { isSameSubject } from "./reading/subject.ts";
import { detailsOf, type Word } from "./reading/words.ts";
import { missing, shared, type Pair } from "./rules/rule.ts";

/**
 * The position of the one pair whose earlier memory a correction is about, if that is clear.
 * `wrong` holds the user's words for what was wrong, and may be empty.
 */
export function findCorrected(
  pairs: readonly (Pair | undefined)[],
  wrong: readonly Word[],
): number | undefined {
  const scores = pairs.map((pair) => (pair ? evidenceFor(pair, detailsOf(wrong)) : 0));
  const best = Math.max(0, ...scores);
  const at = scores.indexOf(best);
  return best >= ENOUGH && at === scores.lastIndexOf(best) ? at : undefined;
}

const WEIGHTS = { clashes: 3, holdsWrongWords: 2, differsInOneDetail: 2, sharesTopic: 1 };
const ENOUGH = 3;

function evidenceFor(pair: Pair, wrong: ReadonlySet<string>): number {
  const ruling = compare(pair);
  if (ruling?.kind === "duplicate") return 0;
  const [before, after] = [detailsOf(pair.earlier.words), detailsOf(pair.later.words)];
  const holdsWrongWords = wrong.size > 0 && missing(wrong, before).length === 0;
  if (!ruling && wrong.size > 0 && shared(wrong, before).length === 0) return 0;
  const isParallel = pair.earlier.assertions.some((was) =>
    pair.later.assertions.some(
      (now) => was.verb === now.verb && isSameSubject(was.subject, now.subject),
    ),
  );
  const evidence = {
    clashes: ruling !== undefined,
    holdsWrongWords,
    differsInOneDetail:
      isParallel && missing(before, after).length === 1 && missing(after, before).length > 0,
    sharesTopic: shared(before, after).length > 0 || (holdsWrongWords && isParallel),
  } satisfies Record<keyof typeof WEIGHTS, boolean>;
  return Object.entries(WEIGHTS).reduce(
    (sum, [name, weight]) => sum + (evidence[name as keyof typeof WEIGHTS] ? weight : 0),
    0,
  );
}
