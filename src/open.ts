import { bytesToHex } from "@noble/hashes/utils.js";
import type { Resources } from "./actors/engine.ts";
import { leasing } from "./actors/leasing.ts";
import { startRecent } from "./actors/recent/index.ts";
import { Runtime, type Timers } from "./actors/runtime.ts";
import { TabLeadership } from "./actors/tabs/leadership.ts";
import { memoryStore } from "./adapters/stores/memory.ts";
import { Annals } from "./annals.ts";
import { rethrow } from "./domain/errors.ts";
import { limitsFrom } from "./domain/limits.ts";
import type { Clock } from "./domain/ports/clock.ts";
import { checked, INPUTS } from "./inputs.ts";
import type { OpenOptions } from "./options.ts";
import type { OpenStore, Platform } from "./platform.ts";
import { Encoder } from "./projections/vector/encoder.ts";
import { learningFrom } from "./steps.ts";
import { Subscriptions } from "./subscriptions.ts";

const DEFAULT_RECENT_EVENTS = 5000;

export async function openOn(platform: Platform, given: OpenOptions): Promise<Annals> {
  const options = checked(INPUTS.open, given, "options");
  const clock = options.clock ?? { now: () => new Date() };
  const timers = hasTimers(clock) ? clock : platform.timers;
  const limits = limitsFrom(options.limits);
  const subscriptions = new Subscriptions();
  const { breathe } = platform;
  const newId = randomIds();
  let leadership: TabLeadership | undefined;

  const acquire = async (): Promise<Resources> => {
    const { embedder: choice, recentEvents: maxEvents = DEFAULT_RECENT_EVENTS } = options;
    const onDevice =
      choice === false || typeof choice === "object"
        ? undefined
        : platform.embedder(choice, options.onDownload);
    const embedder = typeof choice === "object" ? choice : onDevice;
    const encoder = embedder && new Encoder(embedder, onDevice?.warmUp?.bind(onDevice));
    const reranking = options.reranker
      ? (await import("./reranking.ts")).openReranker(
          platform,
          options.reranker,
          options.onDownload,
        )
      : undefined;
    const steps = platform.steps();
    // Last, so that nothing can fail while it is open and has no one to close it.
    const { store, shared } = await storeOf(platform, options.store);
    // Other tabs live in real time, whatever this engine's clock says.
    leadership = shared && new TabLeadership(shared.tabs, platform.timers, newId);
    const recent =
      shared &&
      leadership &&
      startRecent({
        store,
        encoder,
        leadership,
        database: shared.database,
        maxEvents,
        clock,
        timers: platform.timers,
        breathe,
      });
    return {
      services: {
        store,
        encoder,
        reranker: reranking?.reranker,
        leadership,
        recent,
        exclusively: store.leases && leasing(store.leases, limits.leaseMs, platform.timers, newId),
        sweeps: options.sweep ?? true,
        answersEarly: platform.answersEarly,
        learning: learningFrom(options, steps, limits),
        clock,
        newId,
        breathe,
        publish: (stream, keys, events) => subscriptions.publish(stream, keys, events),
        announce: (stream, written) => subscriptions.announce(store.log, stream, written),
      },
      async release() {
        leadership?.resign();
        // The next leader must find the database free.
        await recent?.close().finally(() => leadership?.close());
        await Promise.all([onDevice?.close(), reranking?.close?.(), steps.close(), store.close()]);
      },
    };
  };

  const runtime = await Runtime.start(acquire, timers);
  try {
    await adoptIfNew(runtime);
    for (const risk of (await runtime.services.store.risks?.()) ?? [])
      (options.onRisk ?? warn)(risk);
  } catch (cause) {
    await runtime.close().catch(() => undefined);
    rethrow(cause);
  }
  const { encoder, learning } = runtime.services;
  leadership?.start(
    [encoder?.space, learning.extractor?.id, learning.judge?.id, learning.summariser?.id].join(),
  );
  return new Annals({ runtime, limits, platform }, subscriptions);
}

/** A file that the AgentPM Harness wrote has records and no log. */
async function adoptIfNew(runtime: Runtime): Promise<void> {
  const tables = runtime.services.store.recordTables;
  if (tables && (await tables.pending()))
    await (await import("./actors/records/adopt.ts")).layGroundwork(runtime, tables);
}

const warn = (risk: string): void => console.warn(`Annals: ${risk}`);

async function storeOf(platform: Platform, choice: OpenOptions["store"]): Promise<OpenStore> {
  if (typeof choice === "object") return { store: choice };
  return choice === ":memory:" ? { store: memoryStore() } : platform.openStore(choice);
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
