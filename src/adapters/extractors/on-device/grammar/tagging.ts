import type { Tagger } from "../../../english/tagger.ts";
import { REMEMBER } from "../lexicon/cues.ts";
import {
  AUXILIARIES,
  FOREIGN,
  MID_ADVERBS,
  POSSESSIVES,
  SPEAKER,
} from "../lexicon/function-words.ts";
import { COMPANIONS } from "../lexicon/topics.ts";
import { EVERYDAY } from "../lexicon/verbs.ts";
import { sentencesIn } from "./tokens.ts";
import { hasPhrase, isIn, isNoun, isVerb, type Word, type Words } from "./words.ts";

/** Turns text into its English sentences, tagged. */
export type Reader = (text: string) => Words[];

const LONGEST_SENTENCE_WORDS = 120;
const PLAIN_WORD = /^(?:[a-z]+|'s)$/;

export const englishSentencesIn = (text: string): Words[] =>
  sentencesIn(text).filter(
    (words) => words.length <= LONGEST_SENTENCE_WORDS && (isEnglish(words) || isDictated(words)),
  );

/** "Please remember that…" may go on in any language. */
const isDictated = (words: Words) => hasPhrase(words.slice(0, 6), REMEMBER);

export const withTags = (words: Words, tagger: Tagger): Words => repaired(tagged(words, tagger));

export const readerWith =
  (tagger: Tagger): Reader =>
  (text) =>
    englishSentencesIn(text).map((words) => withTags(words, tagger));

/** "I" and "my" are words in other languages too. Capitalised words may be names, in any language. */
export function isEnglish(words: Words): boolean {
  const common = words.filter(({ text }, i) => i === 0 || /^[\p{Ll}\p{Lo}]/u.test(text));
  const foreign = common.filter(
    ({ normal }) => FOREIGN.has(normal) || /(?![a-zé])\p{L}/u.test(normal),
  );
  return (
    foreign.length * 4 < common.length ||
    (foreign.length === 1 && words.some((word) => isIn(AUXILIARIES, word)))
  );
}

function tagged(words: Words, tagger: Tagger): Word[] {
  const shown = words.map(standIn);
  const tokens = tagger(shown.join(" ")).flat();
  let next = 0;
  return words.map((word, i) => {
    const token = tokens[next];
    // The tagger may cut a word in two.
    for (let left = shown[i]!.length; left > 0 && next < tokens.length;)
      left -= tokens[next++]!.text.length;
    if (word.tag || !token) return word;
    const lemma =
      PLAIN_WORD.test(word.normal) && token.lemma ? token.lemma.toLowerCase() : word.normal;
    return { ...word, lemma, tag: token.tag };
  });
}

/** What the tagger is shown: the word, or an ordinary one of its class. */
function standIn({ text, normal, tag }: Word): string {
  if (tag === "PUNCT") return /^[,;:(]/.test(text) ? "," : ".";
  if (PLAIN_WORD.test(normal))
    return text.toLowerCase() === normal && !/^[A-Z]{4,}$/.test(text) ? text : normal;
  if (/^\W?\d/.test(text)) return "5";
  return /^\p{Ll}/u.test(text) ? "item" : "Smith";
}

/** Mends the tagger's commonest slips, where word order leaves no doubt. */
function repaired(words: Word[]): Words {
  for (const [i, word] of words.entries()) {
    const tag = certainTag(word, i, words);
    if (tag) words[i] = { ...word, tag, lemma: tag === "VERB" ? verbLemma(word) : word.lemma };
    // The tagger knows no singular for rarer nouns.
    const singular = word.normal.replace(/s$/, "");
    if (isNoun(words[i]) && word.lemma === word.normal && COMPANIONS.has(singular))
      words[i] = { ...words[i]!, lemma: singular };
  }
  return words;
}

function certainTag(word: Word, i: number, words: Words): string | undefined {
  const [previous, next] = [words[i - 1], words[i + 1]];
  if (word.normal === "i") return "PRON";
  if (word.normal === "'s") return "PART";
  if (previous?.normal === "i" && EVERYDAY.has(word.normal)) return "VERB";
  if (previous?.normal === "my" && isIn(COMPANIONS, word) && isVerb(next)) return "NOUN";
  if (
    i > 0 &&
    /^\p{Lu}\p{Ll}/u.test(word.text) &&
    !isIn(POSSESSIVES, word) &&
    /NOUN|ADJ|VERB|X/.test(word.tag)
  )
    return "PROPN";
  if (previous?.normal === "my" && isVerb(word)) return "NOUN";
  if (word.normal === "new" && word.tag === "ADV") return "ADJ";
  if (AUXILIARIES.has(word.normal)) return word.tag === "PROPN" ? undefined : "AUX";
  if (
    previous?.lemma === "be" &&
    word.tag === "VERB" &&
    next?.normal === "of" &&
    word.normal === word.lemma
  )
    return "NOUN";
  if (MID_ADVERBS.has(word.normal) || word.tag === "ADV" || word.tag === "PUNCT") return undefined;

  const lead = words.findLastIndex((other, j) => j < i && !isAdverb(other));
  const isAfterSubject =
    isIn(SPEAKER, words[lead]) &&
    !/CCONJ|DET|PRON|NUM|PROPN/.test(word.tag) &&
    (word.tag !== "ADP" || word.normal === "like");
  const isAfterDo =
    words[lead]?.lemma === "do" && previous?.normal === "not" && word.tag !== "PRON";
  const isParticiple =
    words[lead]?.lemma === "have" &&
    word.tag === "ADJ" &&
    /(?:ed|n)$/.test(word.normal) &&
    /PRON|DET/.test(next?.tag ?? "");
  if (isAfterSubject || isAfterDo || isParticiple) return "VERB";
  if (
    word.normal.endsWith("ing") &&
    words[lead]?.lemma === "be" &&
    isIn(SPEAKER, words[lead - 1]) &&
    /NOUN|ADJ/.test(word.tag) &&
    word.normal !== "willing"
  )
    return "VERB";
  const isSecondVerb =
    previous?.normal === "and" &&
    EVERYDAY.has(word.normal) &&
    /ADP|DET|SCONJ/.test(next?.tag ?? "") &&
    next?.normal !== "of";
  if (isSecondVerb) return "VERB";
  const isThirdPerson = word.normal.endsWith("s") && EVERYDAY.has(verbLemma(word));
  const lacksVerb = !words.slice(0, i).some(isVerb) && !isVerb(next);
  // "My sister Mira breeds newts": a named person is a whole subject, and a sentence needs a verb.
  const followsPerson =
    /[^su']s$/.test(word.normal) &&
    next !== undefined &&
    !/PUNCT|CCONJ/.test(next.tag) &&
    isIn(POSSESSIVES, words[0]) &&
    (words[lead]?.tag === "PROPN" || (isIn(COMPANIONS, words[lead]) && !words.some(isVerb)));
  return (isThirdPerson || followsPerson) && lacksVerb && isNoun(words[lead]) ? "VERB" : undefined;
}

export const isAdverb = (word: Word | undefined) => word?.tag === "ADV" || isIn(MID_ADVERBS, word);

function verbLemma({ normal, lemma, tag }: Word): string {
  if (tag === "VERB") return lemma;
  const stems = [normal.replace(/s$/, ""), normal.replace(/e?d$/, ""), normal.replace(/d$/, "")];
  return stems.find((stem) => EVERYDAY.has(stem)) ?? lemma;
}
