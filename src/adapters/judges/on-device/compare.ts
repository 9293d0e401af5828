import type { Verdict } from "../../../domain/ports/learning.ts";
import { mayBeDifferentPeople } from "./reading/subject.ts";
import { disagreement } from "./rules/disagreement.ts";
import { ending } from "./rules/ending.ts";
import { areOfOneSeries } from "./rules/enumeration.ts";
import { incompatibility } from "./rules/incompatibility.ts";
import { newCount } from "./rules/new-count.ts";
import { newSchedule } from "./rules/new-schedule.ts";
import { newValue } from "./rules/new-value.ts";
import { progress } from "./rules/progress.ts";
import { wouldLoseFact } from "./rules/remainder.ts";
import { isCopy, isRestatement, keepsDates } from "./rules/restatement.ts";
import { reversal } from "./rules/reversal.ts";
import { contradiction, type Pair, type Rule } from "./rules/rule.ts";
import { substitution } from "./rules/substitution.ts";
import { areOfDifferentTimes, isPassing, mayBeHistory } from "./rules/times.ts";

export type Ruling = Omit<Verdict, "candidate">;

const RULES: readonly Rule[] = [
  newValue,
  newCount,
  newSchedule,
  progress,
  ending,
  reversal,
  substitution,
  incompatibility,
];

const DUPLICATE: Ruling = {
  kind: "duplicate",
  reason: "The later one says all that the earlier does.",
};

/** How two memories stand to each other, or nothing if both can hold. */
export function compare(pair: Pair): Ruling | undefined {
  if (areOfDifferentTimes(pair)) return undefined;
  if (isCopy(pair) || isRestatement(pair)) return keepsDates(pair) ? DUPLICATE : undefined;
  if (areOfOneSeries(pair)) return undefined;

  const clashes = pair.earlier.assertions.flatMap((was) =>
    pair.later.assertions.flatMap((now) =>
      RULES.flatMap((rule) => rule(was, now, pair) ?? []).map((clash) => ({ was, now, clash })),
    ),
  );
  const updates = clashes.filter(({ clash }) => clash.kind === "update");
  if (updates.length === 0) return clashes[0]?.clash ?? disagreement(pair);
  if (updates.every(({ now }) => isPassing(now, pair.later))) return undefined;
  if (updates.every(({ was, now }) => mayBeDifferentPeople(was.subject, now.subject)))
    return contradiction("Only one of them gives a name, so they may be about different people.");
  if (updates.every(({ now }) => mayBeHistory(now, pair)))
    return contradiction("The later one may tell of an earlier time.");
  if (
    wouldLoseFact(
      pair,
      updates.map(({ was }) => was),
    )
  )
    return contradiction("Part of the earlier one has changed, but the rest may still hold.");
  return updates[0]!.clash;
}
