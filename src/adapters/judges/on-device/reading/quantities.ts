import {
  CURRENCIES,
  MONTHS,
  ORDINALS,
  PERIODS,
  SPEAKERS_OWN,
  WEEKDAYS,
} from "../lexicon/grammar.ts";
import { followsItsNoun } from "./labels.ts";
import { isNoun, isNumber, isTopical, takeWhile, termsOf, topicsOf, type Word } from "./words.ts";

export interface Quantity {
  /** `rank` is "my fifth marathon", which implies a count of five. */
  readonly type: "count" | "rank" | "money" | "weekday" | "clock" | "date";
  readonly amount: string;
  /** What is counted, such as "cat" or "hour", if the words say. */
  readonly unit?: string | undefined;
  /** Words that narrow the unit: "cookery" in "twelve cookery books". */
  readonly qualifiers?: readonly string[];
  /** The period of a rate: "week" in "three times a week". */
  readonly per?: string | undefined;
}

export function quantitiesOf(words: readonly Word[]): Quantity[] {
  const found = weekdaysIn(words);
  for (let i = 0; i < words.length; i++) {
    const rank = rankAt(words, i);
    if (rank) found.push(rank);
    if (rank || !isNumber(words[i]!)) continue;
    const digits = takeWhile(words.slice(i), (word) => isNumber(word) || isJoiner(word));
    const quantity = quantityOf(
      amountOf(digits.filter(isNumber)),
      words[i - 1],
      words.slice(i + digits.length),
    );
    if (quantity && (words[i]!.normal !== "one" || quantity.unit)) found.push(quantity);
    i += digits.length - 1;
  }
  return found;
}

const isJoiner = ({ normal, spaceBefore }: Word): boolean =>
  spaceBefore === "" && "-–/".includes(normal);

/** A list of days is also a number of times a week. */
function weekdaysIn(words: readonly Word[]): Quantity[] {
  const days = termsOf(words).filter((term) => WEEKDAYS.has(term));
  if (days.length === 0) return [];
  const schedule: Quantity = { type: "weekday", amount: days.toSorted().join() };
  const rate: Quantity = { type: "count", amount: String(days.length), unit: "time", per: "week" };
  return days.length > 1 ? [schedule, rate] : [schedule];
}

function rankAt(words: readonly Word[], i: number): Quantity | undefined {
  const { normal } = words[i]!;
  const rank = ORDINALS.get(normal) ?? /^(\d+)(?:st|nd|rd|th)$/.exec(normal)?.[1];
  if (!rank || !SPEAKERS_OWN.has(words[i - 1]?.normal ?? "")) return undefined;
  return { type: "rank", amount: String(rank), ...countedIn(words.slice(i + 1)) };
}

function quantityOf(
  amount: string,
  previous: Word | undefined,
  rest: readonly Word[],
): Quantity | undefined {
  const [next] = rest;
  const month = [previous, next, rest[1]].find((word) => word && MONTHS.has(word.normal));
  if (month) return { type: "date", amount: `${Number.parseInt(amount)} ${month.normal}` };

  const per = rest
    .slice(0, 6)
    .find(({ term }, i) => PERIODS.has(term) && rest[i - 1]?.normal === "a")?.term;
  if ([previous, next].some((word) => word && CURRENCIES.has(word.term)))
    return { type: "money", amount, per };

  const counted = countedIn(rest);
  const isHour = previous?.normal === "at" ? /^\d\d?(?::\d\d)?$/ : /^\d\d?:\d\d$/;
  const followsPreposition = previous?.tag === "ADP" && previous.normal !== "of" && !counted.unit;
  if (
    /[ap]m$/.test(amount) ||
    /^[ap]\.?m\.?$/.test(next?.normal ?? "") ||
    (followsPreposition && isHour.test(amount))
  )
    return { type: "clock", amount: amount.replaceAll(/:00|[ap]m$/g, "") };

  // Years and numbers in names ("Windows 11", "5K") identify something, and count nothing.
  const isInName = (previous?.isName && !counted.unit) || (next?.isName && next.spaceBefore === "");
  const isAside = !counted.unit && ["(", "["].includes(previous?.normal ?? "");
  return isInName ||
    isAside ||
    followsItsNoun(previous, next) ||
    /^(?:19|20)\d\d$|[a-z]/.test(amount)
    ? undefined
    : { type: "count", amount, per, ...counted };
}

const IN_COUNTS = new Set(["time", "times", "new", "different", "more"]);

/** The first plural is the unit: "hours" in "two hours practice". */
function countedIn(words: readonly Word[]): Pick<Quantity, "unit" | "qualifiers"> {
  const phrase = takeWhile(
    words,
    (word) =>
      IN_COUNTS.has(word.normal) ||
      (isTopical(word) && word.tag !== "ADV" && (word.tag !== "VERB" || word.normal.endsWith("s"))),
  );
  const plural = phrase.findIndex(({ isName, normal }) => !isName && /[^s]s$/.test(normal));
  const at = plural < 0 ? phrase.findLastIndex(isNoun) : plural;
  return at < 0 ? {} : { unit: phrase[at]!.term, qualifiers: [...topicsOf(phrase.slice(0, at))] };
}

function amountOf(digits: readonly Word[]): string {
  const isSpelled = digits.every(({ normal }) => /^[a-z]/.test(normal));
  if (isSpelled) return String(digits.reduce((sum, { term }) => sum + Number(term), 0));
  return digits.map(({ normal }) => normal.replaceAll(",", "")).join("-");
}
