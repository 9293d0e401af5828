import type { Tagger, Token } from "../../../english/tagger.ts";
import {
  AUXILIARIES,
  FILLERS,
  FOREIGN_WORDS,
  LIGHT_WORDS,
  MONTHS,
  NEGATORS,
  NUMBER_WORDS,
  POINTERS,
  RELATIVE_TIMES,
  WEEKDAYS,
} from "../lexicon/grammar.ts";
import { PLAIN_WORDINGS } from "../lexicon/phrases.ts";
import { termOf } from "../lexicon/terms.ts";

export interface Word extends Token {
  readonly term: string;
  /** Capitalised where English would not capitalise it otherwise. */
  readonly isName: boolean;
}

const READ_AS = new Map(
  Object.entries(PLAIN_WORDINGS).flatMap(([plain, idioms]) =>
    idioms.split(", ").map((idiom) => [idiom, plain] as const),
  ),
);
const LONGEST_FIRST = [...READ_AS.keys()].toSorted((a, b) => b.length - a.length);
const IDIOM = new RegExp(`\\b(?:${LONGEST_FIRST.join("|")})\\b`, "gi");

const CONTENT_TAGS = new Set(["NOUN", "PROPN", "VERB", "ADJ", "ADV", "X"]);

/** Tags a text, with its idioms put plainly. */
export function sentencesOf(text: string, tag: Tagger): Word[][] {
  const plain = text
    .replaceAll(/[‘’]/g, "'")
    .replaceAll("*", "")
    .replaceAll(/\b(\d{2,})k\b/g, "$1,000")
    .replace(IDIOM, (idiom) => READ_AS.get(idiom.toLowerCase()) ?? idiom);
  return tag(plain).map((tokens) => tokens.filter((token) => token.tag !== "SPACE").map(wordOf));
}

function wordOf(token: Token, position: number): Word {
  const { text, tag } = token;
  // A sentence's full stop may be left on "7am.".
  const normal = token.normal.replace(/(?<=\d[ap]m)\.$/, "");
  // The tagger leaves some contractions without a lemma.
  const lemma = token.lemma || normal;
  const number = NUMBER_WORDS.get(normal);
  const base = tag === "VERB" || tag === "AUX" ? lemma : normal;
  const isName = /^\p{Lu}/u.test(text) && normal !== "i" && (position > 0 || tag === "PROPN");
  return {
    ...token,
    normal,
    lemma,
    isName,
    term: number === undefined ? termOf(base) : String(number),
  };
}

export const isNumber = ({ term }: Word): boolean => /^\d/.test(term);

export const isNoun = ({ tag }: Word): boolean => tag === "NOUN" || tag === "PROPN";

export const isPunctuation = ({ tag }: Word): boolean => tag === "PUNCT";

/** Whether the word helps to say what a statement is about. */
export const isTopical = (word: Word): boolean =>
  (CONTENT_TAGS.has(word.tag) || word.isName) &&
  !isNumber(word) &&
  !LIGHT_WORDS.has(word.term) &&
  ![FILLERS, AUXILIARIES, POINTERS, NEGATORS].some((list) => list.has(word.normal));

export const topicsOf = (words: readonly Word[]): Set<string> =>
  new Set(termsOf(words.filter(isTopical)));

/** Its topics and its numbers. */
export const detailsOf = (words: readonly Word[]): Set<string> =>
  new Set(termsOf(words.filter((word) => isTopical(word) || isNumber(word))));

export const termsOf = (words: readonly Word[]): string[] => words.map(({ term }) => term);

export const hasTerm = (words: readonly Word[], list: ReadonlySet<string>): boolean =>
  words.some(({ term }) => list.has(term));

export const has = (words: readonly Word[], ...wanted: string[]): boolean =>
  words.some(({ normal }) => wanted.includes(normal));

export const hasAny = (words: readonly Word[], list: ReadonlySet<string>): boolean =>
  words.some(({ normal }) => list.has(normal));

/** The words up to the first that fails the test. */
export function takeWhile(words: readonly Word[], test: (word: Word) => boolean): readonly Word[] {
  const end = words.findIndex((word) => !test(word));
  return end < 0 ? words : words.slice(0, end);
}

/** The words after the first of the markers, or none. */
export function after(words: readonly Word[], ...markers: string[]): readonly Word[] {
  const at = words.findIndex(({ normal }) => markers.includes(normal));
  return at < 0 ? [] : words.slice(at + 1);
}

const PHRASE_ENDS = new Set(["ADP", "SCONJ", "CCONJ", "PUNCT", "AUX"]);

/** The noun phrase that the words begin with, without its determiners. */
export function leadingPhrase(words: readonly Word[]): readonly Word[] {
  const end = words.findIndex((word, i) => {
    if (word.isName || (word.normal === "-" && word.spaceBefore === "")) return false;
    const beginsAnother =
      (word.tag === "DET" || word.tag === "PRON") && words.slice(0, i).some(isNoun);
    return beginsAnother || PHRASE_ENDS.has(word.tag);
  });
  const phrase = end < 0 ? words : words.slice(0, end);
  return phrase.filter((word) => isTopical(word) || isNumber(word) || word.isName);
}

/** The terms that stand for themselves: "insurance" in "car insurance", but not "car". */
export const headsOf = (words: readonly Word[]): string[] =>
  termsOf(words.filter((word, i) => !isModifying(word, words[i + 1])));

const isModifying = (word: Word, next?: Word): boolean =>
  isNoun(word) && next?.tag === "NOUN" && isTopical(next) && !RELATIVE_TIMES.has(next.normal);

/** Names may be foreign in an English sentence, so only the other words count. */
export function isEnglish(words: readonly Word[]): boolean {
  const common = words.filter((word, i) => (i === 0 || !word.isName) && /\p{L}/u.test(word.text));
  const foreign = common.filter(({ normal }) => FOREIGN_WORDS.has(normal) || /[^ -~]/.test(normal));
  return foreign.length * 4 < common.length;
}

export const isTime = ({ term, normal }: Word): boolean =>
  WEEKDAYS.has(term) || MONTHS.has(normal) || RELATIVE_TIMES.has(normal);
