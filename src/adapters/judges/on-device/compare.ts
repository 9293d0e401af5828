import type { Verdict } from "../../../domain/ports/learning.ts";
import { BE, HAVE, LIKE } from "./lexicon/verbs.ts";
import type { Assertion } from "./reading/statement.ts";
import { incompatibility } from "./rules/incompatibility.ts";
import { newQuantity } from "./rules/new-quantity.ts";
import { newValue } from "./rules/new-value.ts";
import { areSeparateEvents, isCopy, isRestatement } from "./rules/restatement.ts";
import { reversal } from "./rules/reversal.ts";
import { contradiction, shared, type Pair, type Rule } from "./rules/rule.ts";
import { substitution } from "./rules/substitution.ts";

export type Ruling = Omit<Verdict, "candidate">;

const RULES: readonly Rule[] = [newValue, newQuantity, reversal, substitution, incompatibility];

/** How two memories stand to each other, or nothing if both can hold. */
export function compare(pair: Pair): Ruling | undefined {
  if (isCopy(pair) || isRestatement(pair))
    return areSeparateEvents(pair)
      ? undefined
      : { kind: "duplicate", reason: "The later one says all that the earlier does." };

  const clashes = pair.earlier.assertions.flatMap((was) =>
    pair.later.assertions.flatMap((now) =>
      RULES.flatMap((rule) => rule(was, now, pair) ?? []).map((clash) => ({ was, clash })),
    ),
  );
  const updates = clashes.filter(({ clash }) => clash.kind === "update");
  if (updates.length === 0) return clashes[0]?.clash;
  return wouldLoseFact(
    pair,
    updates.map(({ was }) => was),
  )
    ? contradiction("Part of the earlier one has changed, but the rest may still hold.")
    : updates[0]!.clash;
}

/** A memory is retired whole, so one that also holds a separate standing fact is only flagged. */
function wouldLoseFact({ earlier, later }: Pair, replaced: readonly Assertion[]): boolean {
  const affected = new Set([...later.topics, ...replaced.flatMap(({ topics }) => [...topics])]);
  return earlier.assertions.some(
    (assertion) =>
      !replaced.includes(assertion) &&
      isStandingFact(assertion) &&
      shared(assertion.topics, affected).length === 0,
  );
}

const isStandingFact = ({ subject, tense, topics, verb, attributes, words }: Assertion): boolean =>
  attributes.length > 0 ||
  ((subject.kind === "speaker" || subject.kind === "theirs") &&
    tense === "present" &&
    topics.size > 0 &&
    ([BE, HAVE, LIKE].includes(verb) || !words.some(({ normal }) => normal.endsWith("ing"))));
