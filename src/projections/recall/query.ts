import { withoutMiddle } from "../../domain/text.ts";
import type { Period } from "../../domain/time.ts";
import { unique } from "../../domain/values.ts";
import { FIRST_PERSON } from "../text/cues.ts";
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
  /** It says "I" or "my", and not "you". */
  readonly isAboutAsker: boolean;
}

const QUOTED = /["“„«「]([^"“”„«»「」]+)["”“»」]/g;
const ASKS_WHEN = /\b(?:when|how long|what (?:date|day|month|year)|which (?:day|month|year))\b/i;
const ASKS_FOR_NAME = /\b(?:where|who|which|names?|called|cit(?:y|ies)|countr(?:y|ies)|places?)\b/i;
/** "Which books did…", "Where has she been…", "What are…", "How many…" and "List…". */
const ASKS_FOR_LIST =
  /\b(?:what|which)(?: \w+){0,3}? \w+[^s\W]s (?:has|have|did|does|do|are|were)\b|\b(?:what|which|where|how)(?: \w+){0,4}? (?:has|have) \w+ \w+(?:ed|en|one)\b|\b(?:what|which|who) (?:are|were)\b|\bhow many\b|^list\b|\ball (?:of )?(?:the|my)\b/i;
const SECOND_PERSON = /\byour?\b/i;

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
    isAboutAsker: FIRST_PERSON.test(text) && !SECOND_PERSON.test(text),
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
    isAboutAsker: false,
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
