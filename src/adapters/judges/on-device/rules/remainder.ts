import { DURATIONS } from "../lexicon/grammar.ts";
import { BE, HAVE, LIKE } from "../lexicon/verbs.ts";
import type { Assertion, Statement } from "../reading/statement.ts";
import { isTime, isTopical, leadingPhrase, type Word } from "../reading/words.ts";
import { shared, type Pair } from "./rule.ts";

/** A memory is retired whole, so one that also holds a separate standing fact is only flagged. */
export function wouldLoseFact({ earlier, later }: Pair, replaced: readonly Assertion[]): boolean {
  const affected = new Set([...later.topics, ...replaced.flatMap(({ topics }) => [...topics])]);
  return earlier.assertions.some((assertion) =>
    replaced.includes(assertion)
      ? listsMore(assertion, later)
      : isStandingFact(assertion) && shared(assertion.topics, affected).length === 0,
  );
}

/** "I love olives and figs" is not replaced by a change of heart about olives. */
function listsMore({ complement, attributes }: Assertion, later: Statement): boolean {
  const isAddress = attributes.some(({ isPlace }) => isPlace);
  const isLeftOut = (word?: Word) =>
    word !== undefined &&
    isTopical(word) &&
    !isTime(word) &&
    !DURATIONS.has(word.term) &&
    !later.topics.has(word.term);
  return complement.some(({ normal }, i) => {
    const [before, next] = [complement[i - 1], leadingPhrase(complement.slice(i + 1)).at(-1)];
    const joinsItems =
      normal === "and" || (normal === "," && !isAddress && complement[i + 1]?.tag === "NOUN");
    return joinsItems && (isLeftOut(before) || isLeftOut(next));
  });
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
