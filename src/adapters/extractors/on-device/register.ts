import type { Background } from "./background.ts";
import { WORK_IN_HAND } from "./lexicon/topics.ts";
import { clausesOf } from "./grammar/clauses.ts";
import { hasAny, hasPhrase, isIn, type Words } from "./grammar/words.ts";
import { OFFERING_HELP, SEEKING_HELP } from "./lexicon/cues.ts";
import { FIRST_PERSON, LISTENER } from "./lexicon/function-words.ts";

/** What a message is for: getting work done, talking about one's life, or nothing shows which. */
export type Register = "task" | "personal" | "neutral";

/** So many clauses, with nothing asked for, are someone telling their news. */
const NARRATIVE_CLAUSES = 4;

export function registerOf(sentences: readonly Words[], background: Background): Register {
  const turn = background.remark();
  const isChat = turn.length > 0 && !turn.some((words) => hasPhrase(words, OFFERING_HELP));
  if (sentences.some((words) => hasPhrase(words, SEEKING_HELP))) return "task";
  const isTechnical = [...sentences, ...turn].flat().some((word) => word.tag === "NOUN" && isIn(WORK_IN_HAND, word));
  if (isChat && !isTechnical) return "personal";

  const clauses = sentences.flatMap(clausesOf);
  const asks = clauses.some(({ words, mood }) => mood === "command" || (mood === "question" && !hasAny(words, LISTENER)));
  if (asks) return "task";
  const tellsNews = clauses.length >= NARRATIVE_CLAUSES && clauses.some(({ words }) => hasAny(words, FIRST_PERSON));
  return tellsNews && !isTechnical ? "personal" : "neutral";
}
