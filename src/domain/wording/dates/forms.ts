/**
 * The ways that English names a time. chrono-node resolves to instants, partly in the machine's
 * zone, and knows no seasons or bare years; these keep the precision of the words.
 */
import * as calendar from "./calendar.ts";
import type { Day, Stretch } from "./calendar.ts";

export type Direction = "back" | "forward";

export interface Form {
  /**
   * `fixed` names the same time whenever it is said, and `relative` counts from the day. `yearly`
   * and `weekly` come round again, so the sentence has to say which one it means. `ahead` may be
   * only a length of time ("in three days"), and `lasting` always is one.
   */
  readonly kind: "fixed" | "relative" | "yearly" | "weekly" | "ahead" | "lasting";
  /** Whether the words could be a name or a number, unless a preposition of time leads them. */
  readonly isAmbiguous?: true;
  readonly pattern: RegExp;
  read(words: Words, today: Day, direction: Direction): Stretch | undefined;
}

/** The pattern's named groups, in lower case. */
export type Words = Readonly<Record<string, string | undefined>>;

const NUMBERS =
  "one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen seventeen eighteen nineteen".split(
    " ",
  );
const TENS = "twenty thirty forty fifty sixty seventy eighty ninety".split(" ");
const STEPS: Readonly<Record<string, number>> = { last: -1, "this past": -1, next: 1 };

const MONTH = `(?<month>${calendar.MONTHS.join("|")}|jan|feb|mar|apr|jun|jul|aug|sept?|oct|nov|dec)`;
const WEEKDAY = `(?<weekday>${calendar.WEEKDAYS.join("|")})`;
const SEASON = `(?<season>${[...calendar.SEASONS.keys()].join("|")})`;
const YEAR = String.raw`(?<year>(?:19|20)\d\d)`;
const DAY = String.raw`(?<day>[0-3]?\d)(?:st|nd|rd|th)?`;
const PART = "(?<part>morning|afternoon|evening|night)";
const WHICH = "(?<which>last|next|this past|this coming|this)";
const HEDGE = "(?:(?<hedge>about|around|roughly|almost|nearly|(?:just )?over|more than) )?";
const COUNT = String.raw`(?<count>\d{1,2}|an?|a couple(?: of)?|half an?|(?:${TENS.join("|")})(?:[ -](?:${NUMBERS.join("|")}))?|${NUMBERS.join("|")})`;
/** In "I had one years ago", "one" counts something else. */
const UNIT = String.raw`(?!(?<=(?<!ty[ -])\bone )\w+s\b)(?<unit>day|week|month|year|decade)s?`;
const LENGTH = `${HEDGE}${COUNT} ${UNIT}`;
const ON_WEEKDAY = `(?:${WEEKDAY},? )?`;
const DAY_MONTH = `${ON_WEEKDAY}(?:the )?${DAY}(?: of)? ${MONTH}`;
const MONTH_DAY = String.raw`${ON_WEEKDAY}${MONTH}\.? (?:the )?${DAY}`;

/** Whole words that are no part of a longer number, an amount, a path or a possessive. */
const words = (source: string) =>
  new RegExp(String.raw`(?<![\w$€£#/]|\d[.,:])(?:${source})(?![\w%/]|['’]s|[.,:]\d)`, "gi");

const indexIn = (names: readonly string[], word = ""): number =>
  names.findIndex((name) => name.toLowerCase().startsWith(word));
const monthIn = ({ month }: Words): number => indexIn(calendar.MONTHS, month) + 1;
const stepIn = ({ which = "" }: Words): number => STEPS[which] ?? 0;

function countIn(count: string): number {
  if (/\d/.test(count)) return Number(count);
  if (count.includes("couple")) return 2;
  const valueOf = (word: string) =>
    TENS.includes(word) ? 20 + 10 * TENS.indexOf(word) : NUMBERS.indexOf(word) + 1;
  return count.split(/[ -]/).reduce((sum, word) => sum + valueOf(word), 0) || 1;
}

const counted =
  (sign: 1 | -1): Form["read"] =>
  ({ count = "", unit = "", hedge }, today) => {
    const isHalf = count.startsWith("half");
    if (isHalf && unit !== "year") return undefined;
    const stretch = isHalf
      ? calendar.stepFrom(today, sign * 6, "month")
      : calendar.stepFrom(today, sign * countIn(count), unit);
    return hedge ? { ...stretch, preposition: "around" } : stretch;
  };

/** Of times that come round again, in order: the one that "last", "next" or the tense picks. */
function pick(all: Stretch[], today: Day, step: number, direction: Direction) {
  if (step < 0) return all.findLast(({ last }) => last < today);
  if (step > 0) return all.find(({ first }) => first > today);
  return direction === "back"
    ? all.findLast(({ first }) => first <= today)
    : all.find(({ last }) => last >= today);
}

/** Reads a time of year, in the year that the words give or else the nearest that fits. */
const annual =
  (inYear: (year: number, words: Words) => Stretch | undefined): Form["read"] =>
  (given, today, direction) => {
    if (given.year) return inYear(Number(given.year), given);
    const { year } = calendar.partsOf(today);
    if (given.ofYear) return inYear(year + stepIn(given), given);
    const all = [-2, -1, 0, 1].flatMap((offset) => inYear(year + offset, given) ?? []);
    return pick(all, today, stepIn(given), given.which === "this coming" ? "forward" : direction);
  };

const readDate = annual((year, given) => calendar.theDate(year, monthIn(given), Number(given.day)));
const readMonth = annual((year, given) => calendar.theMonth(year, monthIn(given)));
const readSeason = annual((year, { season = "" }) => calendar.theSeason(year, season));

const readWeekday: Form["read"] = (given, today, direction) => {
  const day = calendar.theWeek(today).first + indexIn(calendar.WEEKDAYS, given.weekday);
  if (given.ofWeek) return calendar.theDay(day + 7 * stepIn(given));
  const all = [day - 7, day, day + 7].map((each) => calendar.theDay(each, given.part));
  return pick(all, today, stepIn(given), direction);
};

const readNearDay: Form["read"] = ({ near, twice, part }, today) => {
  const step = near === "yesterday" ? -1 : near === "tomorrow" ? 1 : 0;
  return calendar.theDay(today + step * (twice ? 2 : 1), near === "tonight" ? "night" : part);
};

const readUnit: Form["read"] = (given, today, direction) => {
  const { unit = "" } = given;
  const named = calendar.stepFrom(today, stepIn(given), unit);
  // "I hiked this weekend", said on a Monday, is the one that just ended.
  const isOver = stepIn(given) === 0 && direction === "back" && named.first > today;
  return isOver ? calendar.stepFrom(today, -1, unit) : named;
};

const readPartOfDay: Form["read"] = (given, today) =>
  calendar.theDay(today + stepIn(given), given.part);

const readDigits: Form["read"] = ({ year, month, day }) =>
  calendar.theDate(Number(year), Number(month), Number(day));

/** 25/12/2023 and 12/25/2023 are plain. 5/7/2023 is not, and is left alone. */
const readEitherOrder: Form["read"] = ({ year, a, b }) => {
  const [month, day] = [Math.min(Number(a), Number(b)), Math.max(Number(a), Number(b))];
  return day > 12 || day === month ? calendar.theDate(Number(year), month, day) : undefined;
};

const readYear: Form["read"] = ({ year }) => calendar.theYear(Number(year));

const form = (kind: Form["kind"], source: string, read: Form["read"]): Form => ({
  kind,
  pattern: words(source),
  read,
});
const ambiguous = (plain: Form): Form => ({ ...plain, isAmbiguous: true });

const OF_YEAR = `(?: of)? ${WHICH} (?<ofYear>year)`;
const AFTER_LEAD = String.raw`(?<=\b(?:in|during|over|since|until|early|late) )`;
const NEAR_DAY = "(?<near>yesterday|today|tonight|tomorrow)";

export const FORMS: readonly Form[] = [
  form("fixed", String.raw`${YEAR}-(?<month>\d\d)-(?<day>\d\d)`, readDigits),
  form("fixed", String.raw`(?<a>\d\d?)[/.](?<b>\d\d?)[/.]${YEAR}`, readEitherOrder),
  ...[DAY_MONTH, MONTH_DAY].flatMap((date) => [
    form("fixed", `${date},? ${YEAR}`, readDate),
    form("relative", date + OF_YEAR, readDate),
    form("yearly", date, readDate),
  ]),
  form("fixed", String.raw`${MONTH}(?:[.,]| of)? ${YEAR}`, readMonth),
  form("fixed", `(?:the )?${SEASON}(?: of)? ${YEAR}`, readSeason),
  ambiguous(form("fixed", YEAR, readYear)),

  form("relative", MONTH + OF_YEAR, readMonth),
  // A season needs a lead, as "I had a fall last year" names none.
  form("relative", `${AFTER_LEAD}(?:the )?${SEASON}${OF_YEAR}`, readSeason),
  form("relative", `(?:the )?${SEASON}(?= of)${OF_YEAR}`, readSeason),
  form("relative", `(?:${WHICH} |${AFTER_LEAD}(?:the )?)${SEASON},? in ${YEAR}`, readSeason),
  form("relative", `(?:${WHICH} |${AFTER_LEAD})${MONTH},? in ${YEAR}`, readMonth),
  form("relative", `${WHICH} ${SEASON}(?: of)? ${YEAR}`, readSeason),
  form("relative", `${WHICH} ${MONTH}(?: of)? ${YEAR}`, readMonth),
  form("relative", `${WHICH} ${MONTH}`, readMonth),
  form("relative", `${WHICH} ${SEASON}`, readSeason),
  form("relative", `${WHICH} ${WEEKDAY}(?: ${PART})?`, readWeekday),
  form("relative", `${WEEKDAY}(?: of)? ${WHICH} (?<ofWeek>week)`, readWeekday),
  form("relative", `${WHICH} (?<unit>weekend|week|month|year)`, readUnit),
  form("relative", `(?<which>this|last(?= night)) ${PART}`, readPartOfDay),
  form("relative", `(?<twice>the day (?:before|after) )?${NEAR_DAY}(?: ${PART})?`, readNearDay),
  form("relative", `${LENGTH} ago`, counted(-1)),
  form("relative", `${LENGTH} from (?:now|today)`, counted(1)),

  ambiguous(form("yearly", MONTH, readMonth)),
  ambiguous(form("yearly", `(?:the )?${SEASON}`, readSeason)),
  ambiguous(form("weekly", `${WEEKDAY}(?: ${PART})?`, readWeekday)),
  form("ahead", `in ${LENGTH}(?:['’]s? time)?`, counted(1)),
  form("lasting", `for (?<past>the (?:last|past) )?${LENGTH}(?<now> now| already)?`, counted(-1)),
];

/** Every form holds one of these, so most texts are passed over with a single search. */
export const MAY_NAME_A_TIME = new RegExp(
  String.raw`(?:19|20)\d\d|day\b|\b(?:${MONTH}|${SEASON}|${PART}|tonight|tomorrow|(?:week|weekend|month|year|decade|day)s?)\b`,
  "i",
);

const DAYS = String.raw`(?<first>[0-3]?\d)(?:st|nd|rd|th)?(?: ?[-–] ?| to | until |(?<and> and | & ))(?:the )?${DAY}`;
const RANGE_LEAD = "(?:(?:from|on) )?";
const SHORT_RANGES = [
  words(`${RANGE_LEAD}(?:the )?${DAYS}(?: of)? ${MONTH}`),
  words(`${RANGE_LEAD}${MONTH} ${DAYS}(?! ?[ap]m)(?<!(?:and|&) \\d\\d?(?= [a-z]))`),
];

/** Turns "June 3-7" into "from 3 June to 7 June", so that each end is a time of its own. */
export const withRangesInFull = (text: string): string =>
  SHORT_RANGES.reduce(
    (written, range) =>
      written.replace(range, (whole, ...rest) => {
        const { first, day, month, and } = rest.at(-1) as Words;
        // Two days in a row are a range. Any other two are not.
        const gap = Number(day) - Number(first);
        const isRange = (and ? gap === 1 : gap > 0) && month !== "may";
        const lead = /^(?:From|On)/.test(whole) ? "From" : "from";
        return isRange ? `${lead} ${first} ${month} to ${day} ${month}` : whole;
      }),
    text,
  );
