import { AnnalsError } from "../../domain/errors.ts";
import type { Event } from "../../domain/events.ts";
import type { Ledger } from "../../domain/ledger.ts";
import type { EventLog } from "../../domain/ports/store.ts";
import { quoted } from "../../domain/text.ts";
import { LogView } from "../log-view.ts";

/** Part of a list. `cursor` is there when more remain, and fetches them. */
export interface Page<Item> {
  items: Item[];
  cursor?: string;
}

export interface Paging {
  /** How many items at most. The default is 100. */
  readonly limit?: number | undefined;
  readonly cursor?: string | undefined;
}

export const DEFAULT_PAGE_SIZE = 100;
const MAX_EVENTS_PER_VIEW = 256;

export const badCursor = (cursor: string): AnnalsError =>
  new AnnalsError("invalid_input", `${quoted(cursor)} is not a cursor that this list gave.`);

export function seqOfCursor(cursor: string | undefined): number | undefined {
  if (cursor === undefined) return undefined;
  if (!/^\d{1,15}$/.test(cursor)) throw badCursor(cursor);
  return Number(cursor);
}

/**
 * Pages, newest first, through what `itemsOf` makes of the events with a tag, one item an event.
 * After about `maxEvents` it gives up, with a short page and a cursor.
 */
export async function pageOfTag<Item>(
  log: EventLog,
  stream: string,
  tag: string,
  { limit = DEFAULT_PAGE_SIZE, cursor }: Paging,
  itemsOf: (ledger: Ledger, events: readonly Event[]) => (Item | undefined)[],
  maxEvents = Infinity,
): Promise<Page<Item>> {
  const items: Item[] = [];
  let through = seqOfCursor(cursor);
  for (let wanted = limit + 1, seen = 0; ; wanted *= 4) {
    // A fresh view for each batch lets go of the last, however far a filter has to look.
    const view = await LogView.open(log, stream);
    const size = Math.min(wanted, MAX_EVENTS_PER_VIEW);
    const events = await view.page({ tag, through, limit: size, newestFirst: true });
    const found = await view.ask((ledger) => itemsOf(ledger, events));
    for (const [index, { seq }] of events.entries()) {
      const item = found[index];
      if (item !== undefined && items.length === limit) return { items, cursor: String(seq) };
      if (item !== undefined) items.push(item);
      through = seq - 1;
    }
    if (events.length < size) return { items };
    seen += size;
    if (seen >= maxEvents && items.length < limit) return { items, cursor: String(through) };
  }
}

export async function* everyItem<Item>(
  list: (paging: Paging) => Promise<Page<Item>>,
): AsyncGenerator<Item> {
  let cursor: string | undefined;
  do {
    const page = await list({ cursor });
    yield* page.items;
    cursor = page.cursor;
  } while (cursor !== undefined);
}
