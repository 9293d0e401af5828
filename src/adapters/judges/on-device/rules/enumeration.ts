import { RELYING } from "../lexicon/verbs.ts";
import { labelsIn, type Label } from "../reading/labels.ts";
import type { Statement } from "../reading/statement.ts";
import { has } from "../reading/words.ts";
import { stageIn } from "./progress.ts";
import type { Pair } from "./rule.ts";

/** Whether they are about two of a numbered series: "room 12 has 4 chairs", "room 13 has 6". */
export function areOfOneSeries({ earlier, later }: Pair): boolean {
  const [before, after] = [labelsIn(earlier.words), labelsIn(later.words)];
  return lacking(before, after).some((old) =>
    lacking(after, before).some((fresh) => fresh.of === old.of && !isValue(fresh, later)),
  );
}

const lacking = (labels: readonly Label[], others: readonly Label[]): Label[] =>
  labels.filter(({ of, number }) => !others.some((it) => it.of === of && it.number === number));

/** "My office is room 14" and "I use Python 3.12 now" say which one it is that counts. */
const isValue = ({ number }: Label, { assertions }: Statement): boolean =>
  assertions.some((each) => each.isChange && stageIn(each)?.number === number) ||
  assertions.some(
    ({ attributes, complement, isChange, verb }) =>
      has(complement, number) &&
      (attributes.some(({ value }) => value.includes(number)) || (isChange && RELYING.has(verb))),
  );
