import { canonicalJson } from "../../domain/keys.ts";
import type { Store } from "../../domain/ports/store.ts";
import { Shelves } from "../../domain/records/shelves.ts";
import { ScopeReader } from "../browse/reader.ts";
import type { Stretch } from "../checkpoint.ts";
import { LogView } from "../log-view.ts";
import { alarmOf, Records } from "./index.ts";
import { RECORDS } from "./lazy.ts";
import { savedShelves, SHELVES_BLOB } from "./shelves.ts";

/** Compares the saved shelves and the alarm with a replay. The tables are compared apart. */
export async function compareRecords(
  store: Store,
  stream: string,
): Promise<Stretch | "same" | "unchecked"> {
  const { log, blobs } = store;
  const { head, parts, text, isForeign } = await new Records(store, stream).checkpoint();
  const whole = { after: 0, through: head.seq };
  if (isForeign) return whole;

  const hasBlob = (await blobs.get(stream, RECORDS, SHELVES_BLOB)) !== undefined;
  let saved = (await savedShelves(store, stream))?.shelves;
  let replayed = Shelves.EMPTY;
  for await (const events of (await LogView.open(log, stream, whole)).scan()) {
    replayed = replayed.after(events);
    saved = saved?.after(events);
  }
  const alarm = await blobs.alarm?.(stream);
  const keys = await new ScopeReader(log, stream, 0).keys();
  if (text !== (await blobs.checkpoint(stream, RECORDS))) return "unchecked";

  if (hasBlob && canonicalJson(saved?.snapshot) !== canonicalJson(replayed.snapshot)) return whole;
  if (parts[0]?.through !== head.seq) return "unchecked";
  const isAlarmRight =
    !blobs.alarm || canonicalJson(alarm) === canonicalJson(alarmOf(keys, replayed));
  return isAlarmRight ? "same" : whole;
}
