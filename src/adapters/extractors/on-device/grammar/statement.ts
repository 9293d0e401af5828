import {
  AUXILIARIES,
  MODALS,
  PAST_AUXILIARIES,
  POSSESSIVES,
  QUESTION_WORDS,
  SUBJECT_PRONOUNS,
  SUBORDINATORS,
} from "../lexicon/function-words.ts";
import { HOURS } from "../lexicon/times.ts";
import { IRREGULAR_PAST } from "../lexicon/verbs.ts";
import { isAdverb } from "./tagging.ts";
import { isIn, isNoun, isVerb, type Word, type Words } from "./words.ts";

/** "Last year / my sister / did not / live / in Oslo." */
export interface Statement {
  readonly words: Words;
  readonly fronted: Words;
  readonly subject: Words;
  /** With the adverbs among them. */
  readonly auxiliaries: Words;
  readonly verb: Word;
  readonly complement: Words;
}

export type Tense = "present" | "progressive" | "perfect" | "past" | "future" | "modal";

const LONGEST_SUBJECT_WORDS = 10;
const LONGEST_FRONTED_WORDS = 7;

/** Reads a clause as a statement, if it is one. */
export function parse(words: Words): Statement | undefined {
  const start = subjectStart(words);
  const end = subjectEnd(words, start);
  if (end === undefined) return undefined;

  let verb: number | undefined;
  for (let i = end; i < words.length; i++) {
    const word = words[i]!;
    if (isAdverb(word)) continue;
    if (verb !== undefined && !governs(words[verb]!, word)) break;
    verb = i;
  }
  if (verb === undefined) return undefined;
  return {
    words,
    fronted: words.slice(0, start),
    subject: words.slice(start, end),
    auxiliaries: words.slice(end, verb),
    verb: words[verb]!,
    complement: words.slice(verb + 1),
  };
}

/** Skips an opening "Last year," or "When I have time,". */
function subjectStart(words: Words): number {
  const opensSubject = (word: Word, i: number) =>
    /^(?:i|we|he|she)$/.test(word.normal) ||
    (/^(?:my|our)$/.test(word.normal) && words[i - 1]?.tag !== "ADP");
  if (isIn(SUBORDINATORS, words[0])) {
    const comma = words.findIndex(({ normal }) => normal === ",");
    return comma > 0 ? comma + 1 : words.findIndex((word, i) => i > 2 && opensSubject(word, i));
  }
  const start = words.findIndex(opensSubject);
  const fronted = words.slice(0, Math.max(0, start));
  const isAdverbial = !fronted.some((word) => isVerb(word) || isIn(QUESTION_WORDS, word));
  const isInsideSubject =
    fronted.at(-1)?.normal === "and" ||
    (/^(?:the|a|one)$/.test(fronted[0]?.normal ?? "") &&
      !isIn(HOURS, fronted.at(-1)) &&
      (isNoun(fronted.at(-1)) || fronted.at(-1)?.normal === "that"));
  const comma = words.findIndex(({ normal }) => normal === ",");
  if (
    words[0]?.tag === "ADP" &&
    comma > 0 &&
    comma < LONGEST_FRONTED_WORDS &&
    !words.slice(0, comma).some(isVerb)
  )
    return comma + 1;
  return start > 0 && start <= LONGEST_FRONTED_WORDS && isAdverbial && !isInsideSubject ? start : 0;
}

/** Where the subject that begins at `start` gives way to its verb. */
export function subjectEnd(words: Words, start: number): number | undefined {
  if (words[start]?.normal === "me" && words[start + 1]?.normal === "and")
    return subjectEnd(words, start + 2);
  const first = words[start];
  if (!first) return undefined;
  const verbFollows = (at: number) => {
    const verb = words.slice(at, at + 4).find((word) => !isAdverb(word));
    return isVerb(verb) && !isGerund(verb!);
  };
  if (isIn(SUBJECT_PRONOUNS, first) && verbFollows(start + 1)) return start + 1;
  if (
    !isNoun(first) &&
    !isIn(POSSESSIVES, first) &&
    !/DET|ADJ|NUM/.test(first.tag) &&
    !isGerund(first)
  )
    return undefined;

  for (let i = start + 1; i < Math.min(words.length, start + LONGEST_SUBJECT_WORDS); i++) {
    const [word, previous] = [words[i]!, words[i - 1]!];
    const isComplete = !isIn(POSSESSIVES, previous) && !/DET|ADP|PART|CCONJ/.test(previous.tag);
    if (isComplete && verbFollows(i)) return i;
    if (
      word.normal === "i" &&
      (isNoun(previous) || previous.normal === "that") &&
      first.tag !== "PROPN" &&
      /^(?:the|one|my)$/.test(first.normal)
    ) {
      // "The colour I like most / is green."
      const copula = words.findIndex(
        ({ normal }, j) => j > i + 1 && /^(?:is|are|was)$/.test(normal),
      );
      return copula < 0 ? undefined : copula;
    }
    const resumed = word.normal === "," && isIn(POSSESSIVES, first) ? appositionEnd(words, i) : -1;
    if (resumed > 0 && verbFollows(resumed)) return resumed;
    const isCoSubject = word.normal === "i" && previous.normal === "and";
    const isApposition =
      word.normal === "," &&
      (words[i + 1]?.tag === "PROPN" || previous.tag === "PROPN") &&
      isIn(POSSESSIVES, first);
    if (
      !isCoSubject &&
      !isApposition &&
      (/PUNCT|SCONJ/.test(word.tag) || isIn(SUBJECT_PRONOUNS, word))
    )
      return undefined;
  }
  return undefined;
}

/** Where a clause goes on after ", the Otters,", or -1. */
function appositionEnd(words: Words, comma: number): number {
  const end = comma + 1 + nounPhrase(words.slice(comma + 1)).length;
  return end > comma + 1 && words[end]?.normal === "," ? end + 1 : -1;
}

function governs(auxiliary: Word, word: Word): boolean {
  if (!AUXILIARIES.has(auxiliary.normal)) return false;
  if (MODALS.has(auxiliary.normal)) return true;
  if (auxiliary.lemma === "be")
    return isGerund(word) && (word.tag !== "ADJ" || /^(?:am|are)$/.test(auxiliary.normal));

  return isVerb(word) && !isGerund(word);
}

export const isGerund = ({ normal, lemma, tag }: Word) =>
  /[aeiouy].*ing$/.test(normal) &&
  !normal.endsWith("thing") &&
  (tag !== "VERB" || lemma !== normal);

export const isPastForm = ({ normal, lemma }: Word) =>
  AUXILIARIES.has(normal)
    ? PAST_AUXILIARIES.has(normal)
    : IRREGULAR_PAST.has(normal) ||
      /[^e]ed$/.test(normal) ||
      (normal !== lemma && !/(?:s|ing)$/.test(normal));

export function tenseOf({ auxiliaries, verb, complement }: Statement): Tense {
  const finite = auxiliaries.find(({ normal }) => AUXILIARIES.has(normal)) ?? verb;
  const isGoingTo =
    verb.normal === "going" && complement[0]?.normal === "to" && isVerb(complement[1]);
  if (finite.normal === "will" || isGoingTo) return "future";
  if (MODALS.has(finite.normal)) return "modal";
  if (isPastForm(finite)) return "past";
  if (finite !== verb && finite.lemma === "have")
    return verb.normal === "got" ? "present" : "perfect";
  return isGerund(verb) ? "progressive" : "present";
}

/** The noun phrase that the words open with, up to its last noun. */
export function nounPhrase(words: Words): Words {
  const end = words.findIndex(
    (word, i) =>
      !(isNoun(word) || /ADJ|NUM/.test(word.tag) || word.normal === "'s") &&
      !(i === 0 && (word.tag === "DET" || isIn(POSSESSIVES, word))),
  );
  const run = end < 0 ? words : words.slice(0, end);
  return run.slice(0, run.findLastIndex(isNoun) + 1);
}

/** The common noun that a phrase is about: "sister" in "my older sister Anna". */
export const headOf = (phrase: Words): Word | undefined => {
  const core = nounPhrase(phrase);
  return core.findLast(({ tag }) => tag === "NOUN") ?? core.at(-1) ?? phrase.at(-1);
};

/** "It is hard for me to sleep", "There is a lake near us": the subject only holds a place. */
export const isExtraposed = ({ subject, complement }: Statement): boolean =>
  subject[0]?.normal === "there" ||
  (subject[0]?.normal === "it" &&
    complement.some(
      ({ normal }, i) =>
        i > 0 && (normal === "since" || (normal === "to" && isVerb(complement[i + 1]))),
    ));
