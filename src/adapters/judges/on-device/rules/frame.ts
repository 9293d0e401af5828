import { WEEKDAYS } from "../lexicon/grammar.ts";
import type { Assertion } from "../reading/statement.ts";

const MERIDIEMS = ["am", "pm"];

/** What an assertion is about, apart from its verb and its numbers. */
export function frameOf({ subject, topics, quantities }: Assertion): Set<string> {
  const measures = new Set([
    ...MERIDIEMS,
    ...WEEKDAYS,
    ...quantities.flatMap(({ unit = "", per = "", amount }) => [unit, per, ...amount.split(" ")]),
  ]);
  return new Set([...subject.terms, ...topics].filter((term) => !measures.has(term)));
}
