/** From text to index terms. A change here changes the lexical format's version. */
import { stem } from "porter2";

/** Scripts in which spaces do not mark off words, or in Korean's case their endings. */
export const UNSPACED = String.raw`\p{scx=Han}\p{scx=Hiragana}\p{scx=Katakana}\p{sc=Hangul}\p{sc=Thai}\p{sc=Lao}\p{sc=Khmer}\p{sc=Myanmar}`;

const LETTER = String.raw`[\p{L}\p{N}\p{M}]`;
const RUNS = new RegExp(
  String.raw`((?:(?=${LETTER})[${UNSPACED}])+)|(?:(?![${UNSPACED}\uFE0F])${LETTER})+|\p{Extended_Pictographic}`,
  "gu",
);
const ASCII_RUNS = /[a-z0-9]+/g;
const NOT_PLAIN = /[^\p{ASCII}\u2010-\u2025]/u;
const HAN = /\p{sc=Han}/u;
/** Accents of the Latin, Greek and Cyrillic scripts, and the vowel points of Hebrew and Arabic. */
const ACCENTS = /[\u0300-\u036f\u05b0-\u05bd\u064b-\u0652]/g;

/** Letters that people type without their stroke or ligature, and Unicode does not decompose. */
const PLAIN_LETTERS: Readonly<Record<string, string>> = {
  ß: "ss",
  æ: "ae",
  œ: "oe",
  ø: "o",
  ł: "l",
  đ: "d",
  ð: "d",
  þ: "th",
  ı: "i",
  ς: "σ",
};
const FANCY_LETTERS = new RegExp(`[${Object.keys(PLAIN_LETTERS).join("")}]`, "g");

const MAX_WORD_LENGTH = 64;

const fold = (text: string): string =>
  text
    .normalize("NFKD")
    .toLowerCase()
    .replace(ACCENTS, "")
    .replace(FANCY_LETTERS, (letter) => PLAIN_LETTERS[letter] ?? letter)
    .normalize("NFC");

/** Each word, with case and accents folded, or the characters of a run written without spaces. */
function runsOf(text: string): (string | string[])[] {
  if (!NOT_PLAIN.test(text)) return text.toLowerCase().match(ASCII_RUNS) ?? [];
  return Array.from(fold(text).matchAll(RUNS), ([run, unspaced]) =>
    unspaced ? Array.from(unspaced) : run,
  );
}

export const wordsOf = (text: string): string[] => runsOf(text).flat();

export const CAPITALISED = /(?<![\p{L}\p{N}\p{M}])\p{Lu}[\p{L}\p{M}]*/gu;

export const capitalisedIn = (text: string): string[] => text.match(CAPITALISED) ?? [];

const stems = new Map<string, string>();
const MAX_CACHED_STEMS = 50_000;
/** A longer substring would keep the whole text that it was cut from alive. */
const MAX_CACHED_LENGTH = 12;

function termOf(word: string): string {
  if (word.length > MAX_CACHED_LENGTH) return stem(word.slice(0, MAX_WORD_LENGTH)).toWellFormed();
  let term = stems.get(word);
  if (term === undefined) {
    if (stems.size >= MAX_CACHED_STEMS) stems.clear();
    // Stop words keep a mark, because some content words share their stem: "his" and "hi".
    stems.set(word, (term = STOP_WORDS.has(word) ? `.${word}` : stem(word)));
  }
  return term;
}

export const isStopTerm = (term: string): boolean => term.startsWith(".");

/** Stems, and for unspaced runs each pair of characters and each ideograph. */
export function termsOf(text: string, { asQuery = false } = {}): string[] {
  const terms: string[] = [];
  for (const run of runsOf(text)) {
    if (typeof run === "string") {
      terms.push(termOf(run));
      continue;
    }
    // A query of two ideographs is one word, and should not match others that share half of it.
    const isOneWord = asQuery && run.length === 2;
    for (const [index, character] of run.entries()) {
      if (index > 0) terms.push(`${run[index - 1]}${character}`);
      if (run.length === 1 || (!isOneWord && HAN.test(character))) terms.push(character);
    }
  }
  return terms;
}

/** Indexed, so that phrases can hold them, and otherwise used only by a query with nothing else. */
const STOP_WORDS = new Set(
  `a about above after again against all am an and any are aren as at be because been before being
  below between both but by can could couldn d did didn do does doesn doing don down during each few
  for from further had hadn has hasn have haven having he her here hers herself him himself his how
  i if in into is isn it its itself just ll m me more most my myself no nor not now of off on once
  only or other our ours ourselves out over own re s same she should shouldn so some such t than
  that the their theirs them themselves then there these they this those through to too under until
  up ve very was wasn we were weren what when where which while who whom why will with would wouldn
  you your yours yourself yourselves`.split(/\s+/),
);
