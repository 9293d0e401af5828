/** Vectors that have no table to go in, held for as long as their store is. */
import type { Event } from "../../domain/events.ts";
import type { StoredVector } from "../../domain/ports/record-tables.ts";
import type { Store } from "../../domain/ports/store.ts";

export interface LooseVector extends StoredVector {
  readonly space: string;
  /** Names the provider and the model. */
  readonly embedding: string;
}

/** By stream, and then by the record's key. */
const held = new WeakMap<Store, Map<string, Map<string, LooseVector>>>();

export const looseVectors = (store: Store, stream: string): LooseVector[] => [
  ...(held.get(store)?.get(stream)?.values() ?? []),
];

export function holdVector(store: Store, stream: string, key: string, vector: LooseVector): void {
  const streams = held.get(store) ?? new Map<string, Map<string, LooseVector>>();
  const vectors = streams.get(stream) ?? new Map<string, LooseVector>();
  held.set(store, streams.set(stream, vectors.set(key, vector)));
}

export const holdsVectors = (store: Store, stream: string): boolean =>
  held.get(store)?.has(stream) ?? false;

/** Lets go of those whose records these events changed, archived or erased. */
export function releaseVectors(store: Store, stream: string, events: readonly Event[]): void {
  const vectors = held.get(store)?.get(stream);
  for (const { key, revision, targets = [] } of events)
    for (const gone of key && revision ? [key] : targets) vectors?.delete(gone);
  if (vectors?.size === 0) held.get(store)?.delete(stream);
}
