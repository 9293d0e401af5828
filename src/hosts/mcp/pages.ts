/** Fits a list into a budget of tokens: each item whole if any budget allows, with a way to the rest. */
import { truncated } from "../../domain/text.ts";
import type { Page, Paging } from "../../index.ts";
import { badCursor } from "../../projections/browse/page.ts";
import { isPlainObject } from "../../domain/values.ts";
import { defaultTokenCounter } from "../../projections/recall/tokens.ts";
import { DATA_ONLY, quotedLine } from "./lines.ts";

export interface Listing extends Page<unknown> {
  readonly note?: string | undefined;
}

export interface PageRequest {
  readonly maxTokens: number;
  readonly cursor?: string | undefined;
}

export const MAX_TOKENS = 20_000;
const MAX_ITEMS = 100;
const CHARACTERS_PER_TOKEN = 4;
const ID_LENGTH = 32;
const SHORTENED = "That item is too long for any result, so only its start is shown.";

export async function pageText(
  list: (paging: Paging & { limit: number }) => Promise<Listing>,
  { maxTokens, cursor }: PageRequest,
  whenEmpty: string,
): Promise<string> {
  const countTokens = await defaultTokenCounter(false);
  // Only a list knows its own cursors, so a page that is too long is asked for again, shorter.
  for (let limit = MAX_ITEMS; ;) {
    const page = await list({ limit, cursor });
    const lines = page.items.map(quotedLine);
    const layOut = (shown: readonly string[]) =>
      [lines.length > 0 ? DATA_ONLY : whenEmpty, ...shown, moreAfter(page), page.note]
        .filter((line) => line !== undefined)
        .join("\n");

    let spent = countTokens(layOut([]));
    const firstOver = lines.findIndex((line) => (spent += countTokens(`${line}\n`)) > maxTokens);
    if (firstOver === -1) return layOut(lines);
    if (lines.length === 1) {
      if (spent <= MAX_TOKENS) return layOut([tooLong(Math.ceil(spent))]);
      for (let length = maxTokens * CHARACTERS_PER_TOKEN; ; length = Math.floor(length * 0.75)) {
        const text = layOut([quotedLine(shortened(page.items[0], length)), SHORTENED]);
        if (length === 0 || countTokens(text) <= maxTokens) return text;
      }
    }
    limit = Math.max(firstOver, 1);
  }
}

const moreAfter = ({ cursor }: Listing): string | undefined =>
  cursor && `More remain. Call again with the same arguments and cursor ${quotedLine(cursor)}.`;

const tooLong = (tokens: number): string =>
  `One item is too long to show whole. Repeat this call with maxTokens ${tokens} to see it.`;

/** Cuts what can be long in a memory or passage, or in each of a pair, and never its id. */
function shortened(item: unknown, length: number): unknown {
  if (Array.isArray(item)) return item.map((side) => shortened(side, length));
  if (!isPlainObject(item)) return item;
  const { text, author, contradicts } = item;
  const cut = (words: unknown) => (typeof words === "string" ? truncated(words, length) : words);
  const short = {
    ...item,
    text: cut(text),
    author: cut(author),
    contradicts: Array.isArray(contradicts) ? contradicts.slice(0, length / ID_LENGTH) : undefined,
  };
  return quotedLine(short) === quotedLine(item) ? item : { ...short, shortened: true };
}

/** For a list that has no cursors of its own. */
export function sliceOf(items: readonly unknown[], paging: Paging & { limit: number }): Listing {
  const start = offsetOf(paging.cursor);
  const end = start + paging.limit;
  return { items: items.slice(start, end), ...(end < items.length && { cursor: `+${end}` }) };
}

export function offsetOf(cursor = "+0"): number {
  if (!/^\+\d{1,6}$/.test(cursor)) throw badCursor(cursor);
  return Number(cursor);
}
