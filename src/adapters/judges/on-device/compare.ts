import type { Verdict } from "../../../domain/ports/learning.ts";
import { endOf, startOf } from "../../../domain/time.ts";
import { BE, HAVE, LIKE } from "./lexicon/verbs.ts";
import type { Assertion, Statement } from "./reading/statement.ts";
import { after, has, leadingPhrase, topicsOf } from "./reading/words.ts";
import { disagreement } from "./rules/disagreement.ts";
import { ending } from "./rules/ending.ts";
import { incompatibility } from "./rules/incompatibility.ts";
import { newCount } from "./rules/new-count.ts";
import { newSchedule } from "./rules/new-schedule.ts";
import { newValue } from "./rules/new-value.ts";
import { isCopy, isRestatement, keepsDates } from "./rules/restatement.ts";
import { reversal } from "./rules/reversal.ts";
import { contradiction, shared, type Pair, type Rule } from "./rules/rule.ts";
import { substitution } from "./rules/substitution.ts";

export type Ruling = Omit<Verdict, "candidate">;

const RULES: readonly Rule[] = [
  newValue,
  newCount,
  newSchedule,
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

  const clashes = pair.earlier.assertions.flatMap((was) =>
    pair.later.assertions.flatMap((now) =>
      RULES.flatMap((rule) => rule(was, now, pair) ?? []).map((clash) => ({ was, now, clash })),
    ),
  );
  const updates = clashes.filter(({ clash }) => clash.kind === "update");
  if (updates.length === 0) return clashes[0]?.clash ?? disagreement(pair);
  if (updates.every(({ now }) => mayBeHistory(now, pair.earlier)))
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

function areOfDifferentTimes({ earlier, later }: Pair): boolean {
  const precedes = (
    { claim: { validTo } }: Statement,
    { claim: { validFrom, saidAt } }: Statement,
  ) => {
    const start = validFrom ?? saidAt;
    return validTo !== undefined && start !== undefined && endOf(validTo) <= startOf(start);
  };
  return precedes(earlier, later) || precedes(later, earlier);
}

const yearIn = ({ words }: Pick<Statement, "words">): string | undefined =>
  words.find(({ term }, i) => /^(?:19|20)\d\d$/.test(term) && words[i - 1]?.normal !== "since")
    ?.term;

/** "I moved to Oslo in 2010" does not replace a home that was given in 2024. */
function mayBeHistory(now: Assertion, earlier: Statement): boolean {
  if (!now.isChange && now.tense !== "past") return false;
  const year = yearIn(now);
  const known =
    yearIn(earlier) ?? (earlier.claim.validFrom ?? earlier.claim.saidAt)?.slice(0, "yyyy".length);
  return (
    (year !== undefined && known !== undefined && year < known) ||
    (has(now.words, "ago") && has(now.words, "years"))
  );
}

/** A memory is retired whole, so one that also holds a separate standing fact is only flagged. */
function wouldLoseFact({ earlier, later }: Pair, replaced: readonly Assertion[]): boolean {
  const affected = new Set([...later.topics, ...replaced.flatMap(({ topics }) => [...topics])]);
  return earlier.assertions.some((assertion) =>
    replaced.includes(assertion)
      ? listsMore(assertion, later)
      : isStandingFact(assertion) && shared(assertion.topics, affected).length === 0,
  );
}

/** "I love olives and figs" is not replaced by a change of heart about olives. */
function listsMore({ complement, quantities }: Assertion, later: Statement): boolean {
  if (!has(complement, "and") || quantities.some(({ type }) => type === "weekday")) return false;
  const items = [complement, after(complement, "and")].map((words) =>
    topicsOf(leadingPhrase(words)),
  );
  return items.some((item) => item.size > 0 && shared(item, later.topics).length === 0);
}

function isStandingFact({ subject, tense, topics, verb, attributes, words }: Assertion): boolean {
  const isPersonal =
    subject.kind === "speaker" || subject.kind === "theirs" || subject.kind === "named";
  const isPassing =
    ![BE, HAVE, LIKE].includes(verb) &&
    words.some(({ term, normal }) => term === verb && normal.endsWith("ing"));
  return (
    attributes.length > 0 || (isPersonal && tense === "present" && topics.size > 0 && !isPassing)
  );
}
