import type { Background } from "./background.ts";
import { clausesOf, type Clause } from "./grammar/clauses.ts";
import { hasAny, hasPhrase, isIn, opensWith, type Words } from "./grammar/words.ts";
import {
  ASKING_AFTER,
  ASKING_BACK,
  CONFIDING,
  OFFERING_HELP,
  REACTING_WARMLY,
  SEEKING_HELP,
} from "./lexicon/cues.ts";
import { FIRST_PERSON, LISTENER } from "./lexicon/function-words.ts";
import { TASK_MATTER, WORK_IN_HAND } from "./lexicon/topics.ts";

/** What a message is for: getting work done, talking about one's life, or nothing shows which. */
export type Register = "task" | "personal" | "neutral";

/** So many clauses, with nothing asked for, are someone telling their news. */
const NARRATIVE_CLAUSES = 4;

const IDENTIFIER = /^[a-z]+(?:[._][a-z]{2}|[A-Z][a-z])/;

export function registerOf(sentences: readonly Words[], background: Background): Register {
  const remark = background.remark();
  const isTechnical = [...sentences, ...remark].some(namesWork);
  if (!isTechnical && isSociable(remark) && remark.some(isConfiding)) return "personal";
  if (sentences.some((words) => hasPhrase(words, SEEKING_HELP))) return "task";
  const clauses = sentences.flatMap(clausesOf);
  const isMutual = clauses.some(
    ({ words, mood }) => mood === "statement" && hasAny(words, LISTENER),
  );
  if (!isTechnical && isSociable(remark) && (isMutual || !clauses.some(asksForAdvice)))
    return "personal";

  if (clauses.some(asksForSomething)) return "task";
  const tellsNews =
    clauses.length >= NARRATIVE_CLAUSES ||
    clauses.some(
      ({ words }) => opensWith(words, ASKING_BACK) || (clauses.length > 1 && isCuriousAbout(words)),
    );
  return tellsNews && !isTechnical ? "personal" : "neutral";
}

export const namesWork = (words: Words) =>
  words.some(
    (word) => word.tag === "NOUN" && (isIn(WORK_IN_HAND, word) || IDENTIFIER.test(word.text)),
  );

/** A turn that tells of its own speaker or takes an interest in the user, and offers no service. */
function isSociable(remark: readonly Words[]): boolean {
  if (remark.some((words) => hasPhrase(words, OFFERING_HELP))) return false;
  return remark.some(
    (words) =>
      hasAny(words, FIRST_PERSON) || hasAny(words, LISTENER) || opensWith(words, REACTING_WARMLY),
  );
}

/** Whoever tells of their own life, or asks about the user's, is making conversation. */
const isConfiding = (words: Words) =>
  hasPhrase(words, ASKING_BACK) ||
  hasPhrase(words, ASKING_AFTER) ||
  (hasPhrase(words, CONFIDING) && !hasAny(words, TASK_MATTER));

/** "How is your garden?" is asked of a friend, and "How is your code better?" of a helper. */
const isCuriousAbout = (words: Words) =>
  opensWith(words, ASKING_AFTER) && !hasAny(words, TASK_MATTER) && !hasAny(words, FIRST_PERSON);

const asksForSomething = ({ words, mood }: Clause) =>
  mood === "command" || (mood === "question" && !hasAny(words, LISTENER));

const asksForAdvice = ({ words, mood }: Clause) =>
  mood !== "statement" &&
  hasAny(words, FIRST_PERSON) &&
  !hasAny(words, LISTENER) &&
  words[0]?.normal !== "let";
