import { MONTHS, PERIODS, WEEKDAYS } from "../lexicon/grammar.ts";
import { isNoun, isNumber, isTopical, takeWhile, type Word } from "./words.ts";

export interface Quantity {
  readonly amount: string;
  /** What is counted, such as "cat" or "hour". Days of the week and times of day have their own. */
  readonly unit: string;
  /** Words that narrow the unit: "cookery" in "twelve cookery books". */
  readonly qualifiers: readonly string[];
  /** The period of a rate: "week" in "three times a week". */
  readonly per?: string | undefined;
}

export const WEEKDAY = "<weekday>";
export const CLOCK = "<clock>";
export const DATE = "<date>";
export const MONEY = "<money>";
export const BARE = "<number>";

const JOINERS = new Set(["-", "–", "/", "."]);
const CURRENCIES = new Set(["$", "€", "£", "¥", "dollar", "euro", "usd", "eur", "buck"]);

export function quantitiesOf(words: readonly Word[]): Quantity[] {
  const found: Quantity[] = [];
  const days = words.filter(({ term }) => WEEKDAYS.has(term)).map(({ term }) => term);
  if (days.length > 0) found.push({ amount: days.sort().join(), unit: WEEKDAY, qualifiers: [] });
  for (let i = 0; i < words.length; i++) {
    if (!isNumber(words[i]!)) continue;
    const digits = takeWhile(
      words.slice(i),
      (word) => isNumber(word) || (JOINERS.has(word.normal) && word.spaceBefore === ""),
    );
    const quantity = quantityOf(
      digits.filter(isNumber),
      words[i - 1],
      words.slice(i + digits.length),
    );
    if (quantity) found.push(quantity);
    i += digits.length - 1;
  }
  return found;
}

function quantityOf(
  digits: readonly Word[],
  previous: Word | undefined,
  rest: readonly Word[],
): Quantity | undefined {
  const amount = amountOf(digits);
  const [next] = rest;
  const per = rest
    .slice(0, 6)
    .find(({ term }, i) => PERIODS.has(term) && rest[i - 1]?.normal === "a")?.term;
  const of = (unit: string, qualifiers: string[] = []) => ({ amount, unit, qualifiers, per });

  const month = [previous, next, rest[1]].find((word) => word && MONTHS.has(word.normal));
  if (month) return { ...of(DATE), amount: `${Number.parseInt(amount)} ${month.normal}` };
  if (CURRENCIES.has(previous?.normal ?? "") || CURRENCIES.has(next?.term ?? "")) return of(MONEY);
  const meridiem =
    /[ap]\.?m\.?$/.exec(amount + (next?.normal ?? ""))?.[0] ?? /[ap]m$/.exec(amount)?.[0];
  const phrase = takeWhile(
    rest,
    (word) =>
      (isTopical(word) && word.tag !== "VERB") ||
      word.term === "time" ||
      word.normal === "new" ||
      word.normal === "more",
  );
  if (
    meridiem ||
    (previous?.normal === "at" && phrase.length === 0 && /^\d\d?(?::\d\d)?$/.test(amount))
  )
    return { ...of(CLOCK), amount: amount.replace(/:00|[ap]m$/g, ""), per: undefined };

  // Years, ordinals and numbers in names ("Windows 11", "5K") identify something and count nothing.
  const isLabel =
    /^(?:19|20)\d\d$|[a-z]/.test(amount) ||
    (previous?.isName && phrase.length === 0) ||
    (next?.spaceBefore === "" && next.tag !== "PUNCT" && next.tag !== "SYM");
  const plural = phrase.findIndex(
    (word) => isNoun(word) && !word.isName && word.normal.endsWith("s"),
  );
  const counted =
    plural < 0 ? phrase.slice(0, phrase.findLastIndex(isNoun) + 1) : phrase.slice(0, plural + 1);
  if (isLabel || (digits[0]!.normal === "one" && counted.length === 0)) return undefined;
  return of(
    counted.at(-1)?.term ?? BARE,
    counted.slice(0, -1).map(({ term }) => term),
  );
}

function amountOf(digits: readonly Word[]): string {
  const isSpelled = digits.every(({ normal }) => /^[a-z]/.test(normal));
  if (isSpelled) return String(digits.reduce((sum, { term }) => sum + Number(term), 0));
  return digits.map(({ normal }) => normal.replaceAll(",", "")).join("-");
}
