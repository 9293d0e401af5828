/** A stream's `Shelves` at a head: the last ones in memory or else the saved ones, and the events since. */
import type { Store } from "../../domain/ports/store.ts";
import { Shelves, type ShelvesSnapshot } from "../../domain/records/shelves.ts";
import type { LogView } from "../log-view.ts";
import { DamagedSegment, pack, unpack } from "../segments/container.ts";
import { RECORDS } from "./lazy.ts";

export const SHELVES_BLOB = "shelves";
const MAX_CACHED_STREAMS = 1024;

/** The hash ties them to one log. */
interface Known {
  readonly shelves: Shelves;
  readonly hash: string;
}

const caches = new WeakMap<Store, Map<string, Known>>();

export async function shelvesAt(store: Store, stream: string, view: LogView): Promise<Shelves> {
  const { head } = view;
  if (head.seq === 0) return Shelves.EMPTY;
  const cache = caches.get(store) ?? new Map<string, Known>();
  const ofThisLog = async (known: Known | undefined) => {
    if (!known || known.shelves.seq > head.seq) return undefined;
    const [then] =
      known.hash === head.hash
        ? [head]
        : await store.log.lookUp(stream, { seqs: [known.shelves.seq] });
    return then?.hash === known.hash ? known.shelves : undefined;
  };

  let shelves =
    (await ofThisLog(cache.get(stream))) ??
    (await ofThisLog(await savedShelves(store, stream))) ??
    Shelves.EMPTY;
  if (shelves.seq < head.seq) {
    for await (const events of view.scan({ after: shelves.seq })) shelves = shelves.after(events);
  }

  cache.delete(stream);
  caches.set(store, cache.set(stream, { shelves, hash: head.hash }));
  if (cache.size > MAX_CACHED_STREAMS) cache.delete(cache.keys().next().value!);
  return shelves;
}

export const encodeShelves = ({ shelves, hash }: Known): Uint8Array =>
  pack([new TextEncoder().encode(JSON.stringify({ ...shelves.snapshot, hash }))]);

export async function savedShelves(store: Store, stream: string): Promise<Known | undefined> {
  const bytes = await store.blobs.get(stream, RECORDS, SHELVES_BLOB);
  if (!bytes) return undefined;
  try {
    const text = new TextDecoder().decode(unpack(bytes)(Uint8Array));
    const saved = JSON.parse(text) as ShelvesSnapshot & { hash: string };
    return { shelves: Shelves.from(saved), hash: saved.hash };
  } catch (error) {
    if (error instanceof DamagedSegment) return undefined;
    throw error;
  }
}
