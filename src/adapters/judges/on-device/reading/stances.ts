import { COMMONPLACE, DENIERS, SHUNNING } from "../lexicon/stance.ts";
import { PRAISE, SCORN } from "../lexicon/things.ts";
import { BE, DISLIKING, ENDING, FAVOURITE, HAVE, LIKE } from "../lexicon/verbs.ts";
import type { Assertion, Statement } from "./statement.ts";
import { has, hasTerm, isTopical, type Word } from "./words.ts";

/** A clause read loosely: whether it is for or against, and what. */
export interface Stance {
  readonly assertion: Assertion;
  readonly isAgainst: boolean;
  /** The words that say what it is for or against. */
  readonly matter: readonly Word[];
}

export const stancesOf = ({ assertions }: Statement): Stance[] =>
  assertions.map((assertion, i) => stanceOf(assertion, assertions[i - 1]));

const isTelling = (word: Word): boolean =>
  isTopical(word) &&
  !COMMONPLACE.has(word.term) &&
  !SHUNNING.has(word.term) &&
  !SCORN.has(word.term);

function stanceOf(assertion: Assertion, previous: Assertion | undefined): Stance {
  const { words, isNegated, subject, verb } = assertion;
  const at = words.findIndex((word, i) => denies(word, words[i + 1]));
  const isDenied = isNegated || at >= 0 || hasTerm(words, SCORN) || isLeastLiked(words);
  // "I haven't quit" and "I don't hate it" deny twice.
  const isDeniedTwice =
    at >= 0 && (isNegated ? ENDING.has(verb) : verb === LIKE && hasTerm(words, DISLIKING));
  const isAgainst = isUnreal(assertion, previous) ? at < 0 : isDenied && !isDeniedTwice;
  if (!isAgainst) return { assertion, isAgainst, matter: words.filter(isTelling) };
  // "My son doesn't eat fish" is not against the son, but "opera is boring" is against opera.
  const isRated =
    verb === BE &&
    subject.kind === "thing" &&
    (hasTerm(words, SCORN) || hasTerm(words, PRAISE) || isLeastLiked(words));
  const scope = isNegated || at < 0 ? words : words.slice(at);
  const matter = scope.filter(
    (word) => isTelling(word) && (isRated || !subject.terms.includes(word.term)),
  );
  return { assertion, isAgainst, matter };
}

const isLeastLiked = (words: readonly Word[]): boolean =>
  words.some(({ term }, i) => term === FAVOURITE && words[i - 1]?.normal === "least");

/** "I wish I had a garden" and "I have always wanted one" say that there is none. */
const isUnreal = ({ words, verb }: Assertion, previous: Assertion | undefined): boolean =>
  (previous?.topics.size === 0 && has(previous.words, "wish")) ||
  (has(words, "always") && has(words, "wanted")) ||
  (verb === HAVE && has(words, "if") && has(words, "had"));

const denies = ({ normal, term }: Word, next: Word | undefined): boolean =>
  DENIERS.has(normal) ||
  SHUNNING.has(term) ||
  (normal === "no" && (next?.tag === "NOUN" || next?.tag === "ADJ"));
