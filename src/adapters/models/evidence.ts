/** Holds what a model claims against the message that it was given. */
import type { Dates, Utterance } from "../../domain/ports/learning.ts";
import { endOf, parsePeriod, startOf } from "../../domain/time.ts";
import { defined } from "../../domain/values.ts";
import { datesIn } from "../../domain/wording/dates.ts";

/** Evens out what models change as they copy. Every character keeps its place. */
const folded = (text: string): string =>
  text
    .replace(/\p{Lu}/gu, (capital) => capital.toLowerCase().slice(0, capital.length))
    .replace(/[‘’]/g, "'")
    .replace(/[“”]/g, '"')
    .replace(/\s/g, " ");

/** Makes a function that finds a quote in the message, and gives it as it stands there. */
export function quoteFinder(message: string): (quote: string) => string | undefined {
  const searched = folded(message);
  return (quote) => {
    if (!/[\p{L}\p{N}]/u.test(quote)) return undefined;
    const whole = folded(quote).trim();
    for (const sought of [whole, whole.replace(/^"|[.!。]?"?$/g, "")]) {
      const start = searched.indexOf(sought);
      if (start >= 0) return message.slice(start, start + sought.length);
    }
    return undefined;
  };
}

type ClaimedDates = { readonly [Field in keyof Dates]?: string | null };

export interface Statement {
  readonly text: string;
  readonly quote: string;
  /** The model's own dates, if it could point to words in the message that name a time. */
  readonly claimed: ClaimedDates | undefined;
}

/** Models are poor at calendars, so their dates count only where `datesIn` can read none. */
export function dated(
  { text: written, quote, claimed }: Statement,
  utterance: Utterance,
): Dates & { text: string } {
  const { text, ...inText } = datesIn(written, utterance);
  const { text: _, ...inQuote } = datesIn(quote, utterance);
  const isWorkedOut = written.match(/\d{4}/g)?.some((year) => !quote.includes(year)) ?? false;
  if (hasAny(inText)) return { text, ...(isWorkedOut && hasAny(inQuote) ? inQuote : inText) };
  // A quote may hold several facts, and its time need not belong to this one.
  if (!claimed) return { text };
  return { text, ...(hasAny(inQuote) ? inQuote : wellFormed(claimed)) };
}

const hasAny = (dates: Dates): boolean => Object.keys(dates).length > 0;

function wellFormed(claimed: ClaimedDates): Dates {
  const [occurredAt, validFrom, validTo] = [
    claimed.occurredAt,
    claimed.validFrom,
    claimed.validTo,
  ].map((time) => (time && parsePeriod(time) ? time : undefined));
  const isBackwards = validFrom && validTo && endOf(validTo) <= startOf(validFrom);
  return defined(isBackwards ? { occurredAt } : { occurredAt, validFrom, validTo });
}
