import type { Event } from "../domain/events.ts";
import type { ScopeKeys } from "../domain/keys.ts";
import type { Clock } from "../domain/ports/clock.ts";
import type { Store } from "../domain/ports/store.ts";
import type { Encoder } from "../projections/vector/encoder.ts";

/** All that the machines know of the world. */
export interface Services {
  readonly store: Store;
  readonly encoder: Encoder | undefined;
  readonly clock: Clock;
  /** 128 random bits, in hex. */
  readonly newId: () => string;
  /** Lets the host's event loop turn, which a synchronous store never would. */
  readonly breathe: () => Promise<void>;
  readonly publish: (stream: string, keys: ScopeKeys, events: readonly Event[]) => void;
}

/** Names the background work that this engine does. Another embedder has other work to do. */
export const workersOf = ({ encoder }: Services): string => encoder?.space ?? "words";
