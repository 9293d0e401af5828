import { Array as List, Int, Literals, String as Text, Struct } from "effect/Schema";
import type { Judge, Model } from "../../domain/ports/learning.ts";
import { ask, question } from "./ask.ts";
import { shownClaim, identityOf } from "./inputs.ts";

const TASK = `You keep an assistant's long-term memory of one person consistent. Compare "memory" with each of "candidates". A candidate's "order" says whether it was stated earlier or later than the memory. They may be in any language. An "imported" statement may call the person by name or "the user", or leave them out.

Answer {"verdicts":[…]} with one item for each candidate:
- candidate: its number.
- reason: one short sentence, in English.
- kind, one of:
  unrelated: both can be true at once. That includes two likes, skills, duties, pets or friends; two separate events; facts about different people, things or periods; and a later statement that says less than the earlier.
  duplicate: the later says everything that the earlier does, in any words.
  update: both give the same attribute of the same person or thing, it has one value at a time, and it has changed: a move, a new job, a new total, a taste or habit that ended.
  contradiction: they cannot both be true, and nothing shows a change. That includes two values for what does not change, such as a birthplace, and a later statement that claims the earlier one's period.

If "corrects" is present, the person said that something earlier was wrong, and it holds their words for that, if any. The one candidate that they meant is an update.

Duplicate and update remove the earlier statement, and removing a true one is the worst mistake. If unsure between update and contradiction, say contradiction. If unsure whether they conflict at all, say unrelated.`;

// The reason comes first, so that the verdict follows from it.
const Reply = Struct({
  verdicts: List(
    Struct({
      candidate: Int,
      reason: Text,
      kind: Literals(["unrelated", "duplicate", "update", "contradiction"]),
    }),
  ),
});

/** Judges a new memory against its candidates with a language model, in one request. */
export function modelJudge(model: Model): Judge {
  const howTheyStand = question(TASK, Reply);
  return {
    ...identityOf(model),
    async judge({ memory, corrects, candidates }, options) {
      if (candidates.length === 0) return [];
      const input = {
        memory: shownClaim(memory),
        corrects,
        candidates: candidates.map((candidate, index) => ({
          candidate: index,
          order: candidate.isOlder ? "earlier" : "later",
          ...shownClaim(candidate),
        })),
      };
      return (await ask(model, howTheyStand, input, options)).verdicts;
    },
  };
}
