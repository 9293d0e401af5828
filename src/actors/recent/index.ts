import { AnnalsError } from "../../domain/errors.ts";
import type { Clock } from "../../domain/ports/clock.ts";
import type { Recent, RecentDatabase } from "../../domain/ports/recent.ts";
import type { Store } from "../../domain/ports/store.ts";
import type { Leadership } from "../../domain/ports/tabs.ts";
import type { Encoder } from "../../projections/vector/encoder.ts";
import type { Timers } from "../runtime.ts";

export const DEFAULT_RECENT_EVENTS = 5000;

export interface RecentOptions {
  readonly store: Store;
  readonly encoder: Encoder | undefined;
  readonly leadership: Leadership;
  readonly database: RecentDatabase;
  readonly maxEvents?: number | undefined;
  readonly timers: Timers;
  readonly breathe: () => Promise<void>;
  /** Tells when a profile line has ended. The default is the system's. */
  readonly clock?: Clock | undefined;
}

export function startRecent({ maxEvents = DEFAULT_RECENT_EVENTS }: RecentOptions): Recent {
  return {
    sql: () => Promise.reject(new AnnalsError("unsupported", "There is no database.")),
    receipts: async () => [],
    nearness: async () => undefined,
    async scrub() {},
    async rebuild() {},
    status: () => ({ state: "loading", maxEvents }),
    async close() {},
  };
}
