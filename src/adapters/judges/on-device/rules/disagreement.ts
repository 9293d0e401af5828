import { POINTERS } from "../lexicon/grammar.ts";
import { SCORN } from "../lexicon/things.ts";
import { VAGUE } from "../lexicon/verbs.ts";
import type { Assertion, Statement } from "../reading/statement.ts";
import { isSameSubject } from "../reading/subject.ts";
import { hasAny, isNoun, isTopical, topicsOf } from "../reading/words.ts";
import { isPartial, widened } from "./denial.ts";
import { contradiction, missing, shared, type Clash, type Pair } from "./rule.ts";

/** The similarity above which "it" in one text is taken to mean the topic of the other. */
const ON_ONE_TOPIC = 0.35;

/**
 * Turns of a chat lean on what was said around them, and are too loose for the exact rules. For
 * them it is enough that one denies something which the other speaks of. This only ever flags.
 */
export function disagreement({ earlier, later, similarity = 0 }: Pair): Clash | undefined {
  if (!earlier.isChat && !later.isChat) return undefined;
  const objects = (one: Statement, other: Statement) =>
    one.assertions.some((each) => isDenial(each) && objectsTo(each, other, similarity));
  return objects(later, earlier) || objects(earlier, later)
    ? contradiction("One seems to deny what the other says.")
    : undefined;
}

const isDenial = (assertion: Assertion): boolean =>
  (assertion.isNegated || shared(assertion.topics, SCORN).length > 0) && !isPartial(assertion);

function objectsTo(denial: Assertion, other: Statement, similarity: number): boolean {
  const about = missing(topicsOf(denial.words), VAGUE);
  const mentions = other.assertions.filter(
    ({ words }) => shared(about, widened(topicsOf(words))).length > 0,
  );
  if (mentions.length === 0) {
    const isElliptical = about.length === 0 || hasAny(denial.words, POINTERS);
    return isElliptical && similarity >= ON_ONE_TOPIC && !other.assertions.some(isDenial);
  }
  if (mentions.some(isDenial) || isOfAnotherKind(denial, other)) return false;
  return mentions.some((mention) => mayShareSubject(mention, denial));
}

/** "Horror films" are not the films that the other speaks of. */
const isOfAnotherKind = ({ complement }: Assertion, { topics }: Statement): boolean =>
  complement.some((word, i) => {
    const noun = complement[i + 1];
    const isOwnModifier = isTopical(word) && word.tag !== "VERB" && !topics.has(word.term);
    return isOwnModifier && noun !== undefined && isNoun(noun) && topics.has(noun.term);
  });

const mayShareSubject = (a: Assertion, b: Assertion): boolean =>
  isSameSubject(a.subject, b.subject) ||
  [a, b].every(({ subject }) => subject.kind !== "theirs" && subject.kind !== "named");
