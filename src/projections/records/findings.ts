/** Reads one stream and its partition of AgentPM's tables, and compares them. */
import type { Event } from "../../domain/events.ts";
import type { RecordTables, TablePartition } from "../../domain/ports/record-tables.ts";
import { compare } from "../../domain/records/adoption-compare.ts";
import { LoggedRows } from "../../domain/records/adoption-logged.ts";
import type { Findings } from "../../domain/records/adoption.ts";
import { scopeColumns } from "../../domain/records/encodings.ts";
import type { Place } from "../../domain/records/record.ts";
import { Shelves } from "../../domain/records/shelves.ts";
import type { LogView } from "../log-view.ts";

export interface Site {
  readonly stream: string;
  readonly partition: TablePartition;
  /** Unknown for a stream that has lost its name. */
  readonly place: Place | undefined;
}

const scopeJsonOf = ({ place }: Site) => (place ? scopeColumns(place.scope).scope_json : "");

/**
 * Every row. The tables are read first, so that they are never ahead of the log that is read.
 * `unwritten` are the events that follow the view in its transaction.
 */
export async function compareAll(
  tables: RecordTables,
  site: Site,
  viewOf: () => Promise<LogView> | LogView,
  unwritten: readonly Event[] = [],
): Promise<Findings> {
  const { stream, partition } = site;
  const held = await tables.read(stream, partition);
  const view = await viewOf();
  const logged = new LoggedRows(scopeJsonOf(site), held.through);
  let shelves = Shelves.EMPTY;
  const see = (events: readonly Event[]) => {
    for (const event of events) logged.see(event);
    shelves = shelves.after(events);
  };
  for await (const events of view.scan()) see(events);
  see(unwritten);
  if (view.head.named) logged.seeSequences(shelves);
  return { partition, logged, shelves, compared: compare(logged, held) };
}

/** Only the rows that the events after `through` bear on. `erased` are the older ones that they erased. */
export async function compareNews(
  tables: RecordTables,
  site: Site,
  view: LogView,
  { through, erased, shelves }: { through: number; erased: readonly Event[]; shelves: Shelves },
): Promise<Findings> {
  const { stream, partition } = site;
  const logged = new LoggedRows(scopeJsonOf(site), through);
  for (const event of erased) logged.see(event);
  for await (const events of view.scan({ after: through }))
    for (const event of events) logged.see(event);
  if (logged.needsEveryRow) return compareAll(tables, site, () => view);
  if (view.head.named) logged.seeSequences(shelves);
  const held = await tables.read(stream, partition, {
    aliases: [...logged.latest.keys()],
    addresses: [...logged.latest.values()].flatMap(({ row }) => row?.address ?? []),
  });
  return { partition, logged, shelves, compared: compare(logged, held) };
}
