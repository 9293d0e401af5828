import * as chrono from "chrono-node/en";
import { withoutMiddle } from "../../domain/text.ts";
import { DAY_MS, parsePeriod, type Period, periodOf } from "../../domain/time.ts";
import { unique } from "../../domain/values.ts";
import { isStopTerm, termsOf, wordsOf } from "../text/words.ts";

const MAX_QUERY_LENGTH = 2000;
/** A month named without a year may be that of any of this many. */
const YEARS_BACK = 5;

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
}

const QUOTED = /["“„«「]([^"“”„«»「」]+)["”“»」]/g;
const ASKS_WHEN = /\b(?:when|how long|what (?:date|day|month|year)|which (?:day|month|year))\b/i;
const MAY_NAME_A_TIME =
  /\d|\b(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec|yesterday|last|ago|this)/i;
const BARE_YEAR = /\b(?:in|during|of|around|from|since|by) ((?:19|20)\d\d)\b/i;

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
    periods: MAY_NAME_A_TIME.test(text) ? periodsIn(text, now) : [],
    asksWhen: ASKS_WHEN.test(text),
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

function periodsIn(text: string, now: number): Period[] {
  const reference = { instant: new Date(now), timezone: 0 };
  const named = chrono.parse(text, reference).flatMap(({ start, end, text: words }) => {
    if (/\b(?:last|ago)\b/i.test(words) && /week/i.test(words)) {
      const middle = start.date().getTime();
      return [{ start: middle - 4 * DAY_MS, end: middle + 4 * DAY_MS }];
    }
    const isDay = start.isCertain("day") || (start.isCertain("weekday") && /last/i.test(words));
    const parts = isDay ? 3 : start.isCertain("month") ? 2 : start.isCertain("year") ? 1 : 0;
    if (parts === 0 || /^(?:now|today|tonight|this (?!month|year))/i.test(words)) return [];
    const isYearless = start.isCertain("month") && !start.isCertain("year");
    return Array.from({ length: isYearless ? YEARS_BACK + 1 : 1 }, (_, back) => {
      const [first, last] = [start, end ?? start].map((point) => periodAt(point, parts, back));
      return first && last ? [{ start: first.start, end: last.end }] : [];
    }).flat();
  });
  const year = BARE_YEAR.exec(text)?.[1];
  const periods = named.length === 0 && year ? [periodOf(year)] : named;
  return periods.filter(({ start }) => start <= now);
}

const periodAt = (point: chrono.ParsedResult["start"], parts: number, yearsBack: number) =>
  parsePeriod(
    [(point.get("year") ?? 0) - yearsBack, point.get("month"), point.get("day")]
      .slice(0, parts)
      .map((part) => String(part).padStart(2, "0"))
      .join("-"),
  );
