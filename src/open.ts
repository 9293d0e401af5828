import { bytesToHex } from "@noble/hashes/utils.js";
import type { Resources } from "./actors/engine.ts";
import { Runtime, type Timers } from "./actors/runtime.ts";
import { memoryStore } from "./adapters/stores/memory.ts";
import { Annals } from "./annals.ts";
import { DEFAULT_LIMITS } from "./domain/limits.ts";
import type { Spool } from "./domain/ports/archive.ts";
import type { Clock } from "./domain/ports/clock.ts";
import type { Embedder } from "./domain/ports/embedder.ts";
import type { Importer } from "./domain/ports/importer.ts";
import type { Store } from "./domain/ports/store.ts";
import { defined } from "./domain/values.ts";
import { checked, INPUTS } from "./inputs.ts";
import type { OpenOptions } from "./options.ts";
import { Encoder } from "./projections/vector/encoder.ts";
import { learningFrom } from "./steps.ts";
import { Subscriptions } from "./subscriptions.ts";

/** All that differs between the runtimes that Annals works in. */
export interface Platform {
  /** With no location, the platform's default. */
  openStore(location: string | undefined): Promise<Store>;
  /** With no model, the default one. Loads nothing until it is used. */
  embedder(
    model: string | undefined,
    onDownload: OpenOptions["onDownload"],
  ): Embedder & { close(): Promise<void> };
  readonly importer: Importer;
  readFile(path: string): AsyncIterable<Uint8Array>;
  spool(): Promise<Spool>;
  readonly timers: Timers;
  breathe(this: void): Promise<void>;
}

export async function openOn(platform: Platform, given: OpenOptions): Promise<Annals> {
  const options = checked(INPUTS.open, given, "options");
  const clock = options.clock ?? { now: () => new Date() };
  const limits = { ...DEFAULT_LIMITS, ...defined(options.limits ?? {}) };
  const subscriptions = new Subscriptions();

  const acquire = async (): Promise<Resources> => {
    const { embedder: choice } = options;
    const onDevice =
      choice === false || typeof choice === "object"
        ? undefined
        : platform.embedder(choice, options.onDownload);
    const embedder = typeof choice === "object" ? choice : onDevice;
    // Last, so that nothing can fail while it is open and has no one to close it.
    const store =
      typeof options.store === "object"
        ? options.store
        : options.store === ":memory:"
          ? memoryStore()
          : await platform.openStore(options.store);
    return {
      services: {
        store,
        encoder: embedder && new Encoder(embedder),
        learning: learningFrom(options, limits),
        clock,
        newId: randomIds(),
        breathe: platform.breathe,
        publish: (stream, keys, events) => subscriptions.publish(stream, keys, events),
        announce: (stream, written) => subscriptions.announce(store.log, stream, written),
      },
      async release() {
        await Promise.all([onDevice?.close(), store.close()]);
      },
    };
  };

  const runtime = await Runtime.start(acquire, hasTimers(clock) ? clock : platform.timers);
  return new Annals({ runtime, limits, platform }, subscriptions);
}

const hasTimers = (clock: Clock): clock is Clock & Timers =>
  clock.setTimeout !== undefined && clock.clearTimeout !== undefined;

/** Draws randomness for many ids at once, because each draw is a call into the system. */
function randomIds(): () => string {
  const pool = new Uint8Array(16 * 64);
  let used = pool.length;
  return () => {
    if (used === pool.length) {
      crypto.getRandomValues(pool);
      used = 0;
    }
    return bytesToHex(pool.subarray(used, (used += 16)));
  };
}
