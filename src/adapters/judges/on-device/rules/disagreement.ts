import { stancesOf } from "../reading/stances.ts";
import { weightOfContrast } from "./evidence/contrast.ts";
import { weightOfDenial } from "./evidence/denial.ts";
import { contradiction, shared, type Clash, type Pair } from "./rule.ts";

/** What closeness and opposition must add up to. Closeness alone never does. */
const ENOUGH = 4;
const [NEAR, CLOSEST] = [0.75, 2.5];
/** The similarities of texts on different topics, and of texts surely on one. */
const [APART, TOGETHER] = [0.15, 0.45];

/**
 * For what the exact rules cannot read: weighs the signs that two texts are at odds against the
 * signs that both can hold. The weights are set by hand. This only ever flags.
 */
export function disagreement(pair: Pair): Clash | undefined {
  const closeness = closenessOf(pair);
  if (closeness < NEAR) return undefined;
  const [before, after] = [stancesOf(pair.earlier), stancesOf(pair.later)];
  const opposition = Math.max(
    weightOfContrast(before, after),
    ...after.map((stance) => weightOfDenial(stance, before, pair)),
    ...before.map((stance) => weightOfDenial(stance, after, pair)),
  );
  return closeness + opposition >= ENOUGH
    ? contradiction("One seems to deny what the other says.")
    : undefined;
}

function closenessOf({ earlier, later, similarity }: Pair): number {
  if (similarity === undefined) return Math.min(shared(earlier.topics, later.topics).length, 2);
  return CLOSEST * Math.min(Math.max((similarity - APART) / (TOGETHER - APART), 0), 1);
}
