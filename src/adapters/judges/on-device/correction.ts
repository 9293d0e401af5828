import { compare } from "./compare.ts";
import { KINDS } from "./lexicon/things.ts";
import { VAGUE } from "./lexicon/verbs.ts";
import type { Assertion } from "./reading/statement.ts";
import { isSameSubject } from "./reading/subject.ts";
import { detailsOf, type Word } from "./reading/words.ts";
import { missing, shared, type Pair } from "./rules/rule.ts";

/** What a memory must score to be the one that was meant. */
const ENOUGH = 3;

/**
 * The position of the one pair whose earlier memory a correction is about, if that is clear.
 * `wrong` holds the user's words for what was wrong, and may be empty.
 */
export function findCorrected(
  pairs: readonly (Pair | undefined)[],
  wrong: readonly Word[],
): number | undefined {
  const scores = pairs.map((pair) => (pair ? scoreOf(pair, detailsOf(wrong)) : 0));
  const best = Math.max(...scores);
  const at = scores.indexOf(best);
  return best >= ENOUGH && at === scores.lastIndexOf(best) ? at : undefined;
}

function scoreOf(pair: Pair, wrong: ReadonlySet<string>): number {
  const ruling = compare(pair);
  const [before, after] = [detailsOf(pair.earlier.words), detailsOf(pair.later.words)];
  const isElsewhere = !ruling && wrong.size > 0 && shared(wrong, before).length === 0;
  if (ruling?.kind === "duplicate" || isElsewhere) return 0;

  const parallels = pair.earlier.assertions.flatMap((was) =>
    pair.later.assertions
      .filter((now) => was.verb === now.verb && isSameSubject(was.subject, now.subject))
      .map((now) => [was, now] as const),
  );
  const clashes = ruling !== undefined;
  const holdsWrongWords = wrong.size > 0 && missing(wrong, before).length === 0;
  const isNearMiss = parallels.some(([was, now]) => differsInOneDetail(was, now));
  const isOnTopic = parallels.length > 0 || shared(before, after).length > 0;
  return (clashes ? 3 : 0) + (holdsWrongWords ? 2 : 0) + (isNearMiss ? 2 : 0) + (isOnTopic ? 1 : 0);
}

/** "I play the viola" and "I play the violin". Two likings share too little to count. */
function differsInOneDetail(was: Assertion, now: Assertion): boolean {
  const [before, after] = [detailsOf(was.complement), detailsOf(now.complement)];
  const [dropped, added] = [missing(before, after), missing(after, before)];
  if (dropped.length !== 1 || added.length !== 1) return false;
  const areOfOneKind = KINDS.has(dropped[0]!) && KINDS.get(dropped[0]!) === KINDS.get(added[0]!);
  return areOfOneKind || !VAGUE.has(was.verb) || before.size > 1 || was.subject.kind !== "speaker";
}
