import { streamOf } from "../../domain/keys.ts";
import type { RecordChanges, RecordTables } from "../../domain/ports/record-tables.ts";
import type { EventLog } from "../../domain/ports/store.ts";
import { placeIn } from "../../domain/records/adoption-checks.ts";
import { editsFor, type Policy } from "../../domain/records/adoption-compare.ts";
import { partitionOf } from "../../domain/records/adoption-rows.ts";
import { keysOf, type Place } from "../../domain/records/record.ts";
import type { Shelves } from "../../domain/records/shelves.ts";
import type { LogView } from "../log-view.ts";
import { compareAll, compareNews } from "./findings.ts";

export interface Step {
  readonly stream: string;
  readonly view: LogView;
  readonly place: Place | undefined;
  readonly shelves: Shelves;
  /** Where the checkpoint stands, or 0 to go through every row. */
  readonly after: number;
  readonly policy: Policy;
}

/** What brings a stream's rows up to the view's head. */
export async function tableChanges(
  tables: RecordTables,
  log: EventLog,
  { stream, view, place, shelves, after, policy }: Step,
): Promise<RecordChanges> {
  const claimed = await tables.claim(stream);
  const partition = place
    ? partitionOf(place)
    : (claimed?.partition ?? (claimed ? undefined : await findPartition(tables, stream)));
  const claim = { seq: view.head.seq, partition };
  if (!partition) return { claim, clears: false, forgets: false, edits: [] };

  const site = { stream, partition, place };
  const erasedSince = async () => {
    const seqs = view.head.erasure > after ? await log.erasedAfter(stream, after) : [];
    return view.at(seqs.filter((seq) => seq <= after).toSorted((a, b) => a - b));
  };
  const { logged, compared } =
    after > 0 && after === claimed?.seq
      ? await compareNews(tables, site, view, {
          through: after,
          erased: await erasedSince(),
          shelves,
        })
      : await compareAll(tables, site, () => view);
  return {
    claim,
    clears: logged.clears,
    forgets: logged.forgets,
    edits: editsFor(compared, policy),
  };
}

/** For a stream that lost its name before it was ever projected, and may have adopted rows. */
async function findPartition(tables: RecordTables, stream: string) {
  for (const { scope_json, ...partition } of await tables.partitions()) {
    const place = placeIn(partition, scope_json);
    if (typeof place !== "string" && streamOf(keysOf(place)) === stream) return partition;
  }
  return undefined;
}
