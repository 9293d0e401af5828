/** Goes through the scopes of a store by their keys, which only their own logs hold. */
import { pagesOfStreams } from "./actors/upkeep.ts";
import { AnnalsError } from "./domain/errors.ts";
import { holdsAll, holdsRecords, PACKAGE_KEY, STREAM_ID, streamOf } from "./domain/keys.ts";
import type { ScopeKeys } from "./domain/keys.ts";
import type { EventLog } from "./domain/ports/store.ts";
import { badCursor, DEFAULT_PAGE_SIZE, type Page, type Paging } from "./projections/browse/page.ts";
import { ScopeReader } from "./projections/browse/reader.ts";

export async function listScopes(
  log: EventLog,
  match: ScopeKeys,
  { limit = DEFAULT_PAGE_SIZE, cursor }: Paging,
): Promise<Page<ScopeKeys>> {
  if (cursor !== undefined && !STREAM_ID.test(cursor)) throw badCursor(cursor);
  const wantsRecords = Object.hasOwn(match, PACKAGE_KEY);
  const items: ScopeKeys[] = [];
  let last = "";
  for await (const stream of pagesOfStreams((page) => log.streams(page), cursor)) {
    const keys = holdsRecords(stream) === wantsRecords && (await keysOrDamage(log, stream));
    if (keys instanceof AnnalsError) throw keys;
    if (!keys || !holdsAll(keys, match)) continue;
    if (items.length === limit) return { items, cursor: last };
    items.push(keys);
    last = stream;
  }
  return { items };
}

/** Each scope that holds all of `match`, and an error for each that cannot say whether it does. */
export async function* scopesHolding(
  log: EventLog,
  match: ScopeKeys,
): AsyncGenerator<ScopeKeys | AnnalsError> {
  const exact = streamOf(match);
  for await (const stream of pagesOfStreams((page) => log.streams(page))) {
    const keys = await keysOrDamage(log, stream);
    if (keys instanceof AnnalsError) yield stream === exact ? match : keys;
    else if (keys && holdsAll(keys, match)) yield keys;
  }
}

const keysOrDamage = (log: EventLog, stream: string) =>
  new ScopeReader(log, stream, 0).keys().catch((cause: unknown) => {
    if (!(cause instanceof AnnalsError) || cause.code !== "store_damaged") throw cause;
    const message = `The keys of the scope in stream ${stream} cannot be read. ${cause.message}`;
    return new AnnalsError(cause.code, message, { cause, details: { ...cause.details, stream } });
  });
