import type { StoredEvent } from "../../domain/codec.ts";
import type { BlobStore, Store } from "../../domain/ports/store.ts";
import { A } from "../store-samples.ts";

/** `openAgain` gives another connection to the same place. */
export type Check = (store: Store, openAgain: () => Promise<Store>) => Promise<void>;

export const ALL = { limit: 10_000 };
export const seqsOf = (events: readonly StoredEvent[]) => events.map(({ seq }) => seq);
export const ascending = (numbers: readonly number[]) => numbers.toSorted((a, b) => a - b);

export async function bytesOf(blobs: BlobStore, name: string, projection = "p", stream = A) {
  const bytes = await blobs.get(stream, projection, name);
  return bytes && [...bytes];
}
