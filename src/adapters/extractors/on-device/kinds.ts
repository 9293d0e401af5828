import { wordSet } from "../../../domain/wording/word-lists.ts";
import { isGoal, isReaction } from "./evidence.ts";
import { headOf, nounPhrase, tenseOf, type Statement } from "./grammar/statement.ts";
import { hasAny, isIn } from "./grammar/words.ts";
import { SPEAKER } from "./lexicon/function-words.ts";
import * as topics from "./lexicon/topics.ts";
import { LIKING } from "./lexicon/verbs.ts";

const SITUATING = wordSet("be live work speak");
const MAKING = wordSet("work build develop write learn study train plan renovate prepare");
const BEARING = wordSet("stand bear");
const CONSUMING = wordSet("eat drink tolerate digest");

export function kindOf(statement: Statement): string {
  const { words, subject, auxiliaries, verb, complement } = statement;
  const tense = tenseOf(statement);
  const isOngoing = verb.normal.endsWith("ing");
  const isNegated = auxiliaries.some(({ normal }) => normal === "not" || normal === "never");

  if (!hasAny(subject, SPEAKER) && hasAny(subject, topics.COMPANIONS)) return "relationship";
  if (
    isReaction(statement) ||
    hasAny(words, topics.RESTRICTIONS) ||
    (isNegated && isIn(CONSUMING, verb))
  )
    return "constraint";
  if (tense === "modal" && isGoal(statement)) return "project";
  if (hasAny([...subject, verb], LIKING))
    return hasAny(complement, topics.ANSWER_STYLE) ? "instruction" : "preference";
  if (hasAny(words, topics.FAVOURITES) || (isNegated && isIn(BEARING, verb))) return "preference";
  if (isOngoing && (isIn(MAKING, verb) || hasAny(complement, topics.PROJECTS))) return "project";
  if (/^(?:want|intend|hope)$/.test(verb.lemma)) return "project";
  if (tense === "future" || (tense === "past" && verb.normal !== "used")) return "event";
  if (/^(?:be|have|get)$/.test(verb.lemma) && hasAny(nounPhrase(complement), topics.COMPANIONS))
    return "relationship";
  const isAboutSelf = hasAny(subject, SPEAKER) && isIn(SITUATING, verb);
  return isAboutSelf || isIn(topics.IDENTIFIERS, headOf(subject)) ? "identity" : "fact";
}
