import { withoutMiddle } from "../../domain/text.ts";
import type { Period } from "../../domain/time.ts";
import { unique } from "../../domain/values.ts";
import { isStopTerm, termsOf, wordsOf } from "../text/words.ts";
import { periodsIn } from "./times.ts";

const MAX_QUERY_LENGTH = 2000;

export interface Query {
  readonly text: string;
  readonly terms: readonly string[];
  /** What stood in quotes, each as `spelledOut` gives it. */
  readonly phrases: readonly string[];
  /** The terms that a text must hold if it is to hold every phrase. */
  readonly phraseTerms: readonly string[];
  readonly isOnlyPhrases: boolean;
  /** The past that it asks about, most likely reading first. */
  readonly periods: readonly Period[];
  readonly asksWhen: boolean;
  /** The answer is likely to be a proper noun. */
  readonly asksForName: boolean;
  readonly asksForList: boolean;
}

const QUOTED = /["“„«「]([^"“”„«»「」]+)["”“»」]/g;
const ASKS_WHEN = /\b(?:when|how long|what (?:date|day|month|year)|which (?:day|month|year))\b/i;
const ASKS_FOR_NAME = /\b(?:where|who|which|names?|called|cit(?:y|ies)|countr(?:y|ies)|places?)\b/i;
/** "Which books did…", "What are…", "How many…", and "…has she visited". */
const ASKS_FOR_LIST =
  /^(?:what|which)(?: \w+){0,3}? \w+[^s\W]s (?:has|have|did|does|do|are|were)\b|^(?:what|which|who) (?:are|were)\b|^how many\b|\b(?:has|have) \w+ \w+(?:ed|en|ne)\b/i;

/** Words between single spaces, so that finding a phrase is finding a substring. */
export const spelledOut = (text: string): string => ` ${wordsOf(text).join(" ")} `;

export function parseQuery(given: string, now: number): Query {
  const text = withoutMiddle(given, MAX_QUERY_LENGTH);
  const quotes = Array.from(text.matchAll(QUOTED), ([, phrase = ""]) => phrase).filter(
    (phrase) => wordsOf(phrase).length > 0,
  );
  return {
    text,
    terms: tellingTerms(text),
    phrases: quotes.map(spelledOut),
    phraseTerms: quotes
      .flatMap((phrase) => termsOf(phrase, { asQuery: true }))
      .filter(isIndexedAlways),
    isOnlyPhrases: quotes.length > 0 && wordsOf(text.replace(QUOTED, " ")).length === 0,
    periods: periodsIn(text, now),
    asksWhen: ASKS_WHEN.test(text),
    asksForName: ASKS_FOR_NAME.test(text),
    asksForList: ASKS_FOR_LIST.test(text),
  };
}

/** A text as it is, with no quotes or times read into it. */
export function queryOfWords(text: string): Query {
  return {
    text,
    terms: tellingTerms(text),
    phrases: [],
    phraseTerms: [],
    isOnlyPhrases: false,
    periods: [],
    asksWhen: false,
    asksForName: false,
    asksForList: false,
  };
}

/** Without stop words, unless there is nothing else. */
function tellingTerms(text: string): string[] {
  const all = unique(termsOf(text, { asQuery: true }));
  const telling = all.filter((term) => !isStopTerm(term));
  return telling.length > 0 ? telling : all;
}

/** A lone syllable is a term only where it stands alone, so a phrase cannot demand it. */
const isIndexedAlways = (term: string): boolean => term.length > 1 || /[\w\p{sc=Han}]/u.test(term);
