import {
  AUXILIARIES,
  BREAKS,
  CONDITIONS,
  COORDINATORS,
  NEGATORS,
  QUESTION_WORDS,
  RESTRICTORS,
  SPEAKERS_OWN,
  SUBJECT_PRONOUNS,
} from "../lexicon/grammar.ts";
import { COMMON_VERBS } from "../lexicon/verbs.ts";
import { isNoun, isPunctuation, takeWhile, type Word } from "./words.ts";

type Words = readonly Word[];

/** Splits a sentence where a new subject or verb begins, and leaves out what it asks. */
export function clausesOf(sentence: Words): Words[] {
  const clauses: Word[][] = [[]];
  for (const [i, word] of sentence.entries()) {
    const current = clauses.at(-1)!;
    if (hasVerb(current) && startsClause(sentence, i)) clauses.push([word]);
    else current.push(word);
  }
  if (!sentence.some(({ normal }) => normal === "?")) return clauses;
  return clauses.slice(0, Math.max(0, clauses.findIndex(asks)));
}

/** Whether the word at a position can be the verb of its clause, whatever the tagger says. */
export function isVerbAt(words: Words, i: number): boolean {
  const [previous, word, next] = [words[i - 1], words[i], words[i + 1]];
  if (!word) return false;
  if (AUXILIARIES.has(word.normal)) return !previous || !word.isName;
  if (previous && opensPhrase(previous))
    return NEGATORS.has(previous.normal) && word.tag === "VERB";
  if (word.normal.endsWith("ing") && word.normal !== word.lemma) return false;
  if (previous && SUBJECT_PRONOUNS.has(previous.normal) && word.tag !== "ADV")
    return !isPunctuation(word) && word.tag !== "CCONJ";
  // "My morning run is…": what comes right before "is" belongs to the subject.
  if (["is", "are", "was"].includes(next?.normal ?? "")) return false;
  return word.tag === "VERB" || isMistakenForNoun(previous, word, next);
}

const opensPhrase = ({ tag, normal }: Word): boolean =>
  ["DET", "ADP", "PART"].includes(tag) || SPEAKERS_OWN.has(normal);

/** "Lives in Oslo", "Call me Sam", "My children ski every winter". */
function isMistakenForNoun(
  previous: Word | undefined,
  word: Word,
  next: Word | undefined,
): boolean {
  if (!COMMON_VERBS.has(word.term)) return false;
  if (/(?:s|ed)$/.test(word.normal)) return true;
  const nextTag = next?.tag ?? "";
  if (!previous || previous.normal === ",") return ["ADP", "DET", "PRON"].includes(nextTag);
  return isNoun(previous) && ["DET", "NUM"].includes(nextTag);
}

const hasVerb = (words: Words): boolean => words.some((_, i) => isVerbAt(words, i));

function startsClause(sentence: Words, i: number): boolean {
  const [word, previous] = [sentence[i]!, sentence[i - 1]!];
  const rest = sentence.slice(i + 1, i + 9);
  if (BREAKS.has(word.normal)) return word.spaceBefore !== "" || word.normal !== "-";
  if (COORDINATORS.has(word.normal) || word.normal === ",")
    return opensWithSubject(rest) || opensWithVerb(rest, word.normal === ",");
  if (!SUBJECT_PRONOUNS.has(word.normal) || word.normal === "you") return false;
  const isRelative = isNoun(previous) && sentence[i - 2]?.normal === "the";
  return !isRelative && !RESTRICTORS.has(previous.normal) && !CONDITIONS.has(previous.normal);
}

function opensWithSubject(words: Words): boolean {
  const phrase = takeWhile(words, (word) => !isPunctuation(word) && word.tag !== "CCONJ");
  const first = phrase.find(({ tag }) => tag !== "ADV");
  if (!first) return false;
  if (SUBJECT_PRONOUNS.has(first.normal) || QUESTION_WORDS.has(first.normal)) return true;
  const verbAt = phrase.findIndex((_, i) => isVerbAt(phrase, i));
  return (
    verbAt > 0 &&
    verbAt <= 4 &&
    (first.tag === "PRON" || phrase[verbAt]!.tag === "AUX" || first.isName)
  );
}

function opensWithVerb(words: Words, isAfterComma: boolean): boolean {
  const at = words.findIndex(({ tag, normal }) => tag !== "ADV" && !NEGATORS.has(normal));
  const [verb, next] = [words[at], words[at + 1]];
  // A lone verb continues a list: "I like to swim, run and cycle."
  if (!verb || !next || isPunctuation(next) || next.tag === "CCONJ") return false;
  return (
    isVerbAt(words, at) || (!isAfterComma && COMMON_VERBS.has(verb.term) && next.tag === "ADP")
  );
}

const asks = (clause: Words): boolean =>
  clause.some(
    ({ normal }, i) =>
      normal === "?" || (AUXILIARIES.has(normal) && clause[i + 1]?.normal === "you"),
  );
