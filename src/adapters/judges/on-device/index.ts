import type { Hearing, Judge, Verdict } from "../../../domain/ports/learning.ts";
import { loadTagger, type Tagger } from "../../english/tagger.ts";
import { compare, type Ruling } from "./compare.ts";
import { findCorrected } from "./correction.ts";
import { inFirstPerson, userNameIn, type UserName } from "./identity.ts";
import { readStatement } from "./reading/statement.ts";
import { sentencesOf } from "./reading/words.ts";
import { contradiction, type Pair } from "./rules/rule.ts";

/**
 * Judges without a language model: reads each English text as propositions, and compares those.
 * When unsure it flags or leaves a memory, and never retires it. In other languages it finds only
 * exact duplicates.
 *
 * @example
 * const verdicts = await onDeviceJudge().judge({ memory, candidates }, { signal });
 */
export function onDeviceJudge(): Judge {
  return {
    id: "on-device/1",

    async judge(hearing, { signal }) {
      if (hearing.candidates.length === 0) return [];
      const tag = await loadTagger();
      signal.throwIfAborted();
      return verdictsOf(hearing, tag);
    },
  };
}

function verdictsOf({ memory, candidates, corrects }: Hearing, tag: Tagger): Verdict[] {
  const statement = readStatement(memory, tag);
  const pairs = candidates.map((candidate): Pair => {
    const other = readStatement(candidate, tag);
    const [earlier, later] = candidate.isOlder ? [other, statement] : [statement, other];
    return { earlier, later, similarity: candidate.similarity };
  });
  const user = userNameIn(pairs.flatMap(({ earlier, later }) => [earlier, later]));

  if (corrects !== undefined) {
    const older = pairs.map((pair) => (pair.later === statement ? asUser(pair, user) : undefined));
    const candidate = findCorrected(older, sentencesOf(corrects, tag).flat());
    return candidate === undefined
      ? []
      : [{ candidate, kind: "update", reason: "The user corrected it." }];
  }
  return pairs.flatMap((pair, candidate) => {
    const ruling = compare(pair) ?? (user && compareAsUser(pair, user));
    return ruling ? [{ candidate, ...ruling }] : [];
  });
}

const asUser = (pair: Pair, user: UserName | undefined): Pair =>
  user
    ? {
        ...pair,
        earlier: inFirstPerson(pair.earlier, user.name),
        later: inFirstPerson(pair.later, user.name),
      }
    : pair;

/** A guess at the user's name may retire another imported note, but only flags the user's own words. */
function compareAsUser(pair: Pair, user: UserName): Ruling | undefined {
  const ruling = compare(asUser(pair, user));
  if (user.isStated || (pair.earlier.claim.isImported && pair.later.claim.isImported))
    return ruling;
  return ruling && ruling.kind !== "duplicate"
    ? contradiction("They disagree, if the imported one is about the user.")
    : undefined;
}
