import { createActor, waitFor } from "xstate";
import { AnnalsError, closed, messageOf, rethrow } from "../../domain/errors.ts";
import type { Clock } from "../../domain/ports/clock.ts";
import { remedyFor } from "../../domain/ports/recent-database.ts";
import type { Recent, RecentDatabase, SqlRow, SqlValue } from "../../domain/ports/recent.ts";
import type { Store } from "../../domain/ports/store.ts";
import type { Leadership } from "../../domain/ports/tabs.ts";
import type { RecentWindow } from "../../projections/recent/window.ts";
import type { Encoder } from "../../projections/vector/encoder.ts";
import type { Timers } from "../runtime.ts";
import { recentMachine } from "./machine.ts";

/** A reader that has the log and the indexes to fall back on waits no longer than this. */
const READ_PATIENCE_MS = 500;
/** What a scrub removes is in a worker's memory alone, where no query can see it any more. */
const SCRUB_PATIENCE_MS = 1000;
/** Once as it is, once reopened and once rebuilt. */
const MAX_QUERY_ATTEMPTS = 3;

export interface RecentOptions {
  readonly store: Store;
  readonly encoder: Encoder | undefined;
  readonly leadership: Leadership;
  readonly database: RecentDatabase;
  readonly maxEvents: number;
  readonly timers: Timers;
  readonly breathe: () => Promise<void>;
  /** Tells when a profile line has ended. The default is the system's. */
  readonly clock?: Clock | undefined;
}

export function startRecent(options: RecentOptions): Recent {
  const { store, leadership, timers, maxEvents } = options;
  const actor = createActor(recentMachine, {
    input: { open: (opening) => openWindow(options, opening) },
    clock: timers,
  }).start();
  const isClosed = () => actor.getSnapshot().matches("closed");
  const isReady = () => actor.getSnapshot().matches({ leading: { running: "ready" } });
  const opened = () => actor.getSnapshot().context.opened;
  const send: typeof actor.send = (event) => (isClosed() ? undefined : actor.send(event));

  const noteLead = (isLeader: boolean) => send({ type: isLeader ? "lead.gained" : "lead.lost" });
  const subscriptions = [
    leadership.onChange(noteLead),
    store.log.watch?.((stream) => {
      opened()?.noteAppend(stream);
      send({ type: "log.appended" });
    }),
  ];
  noteLead(leadership.isLeader);

  async function reporting<T>(target: RecentWindow, work: Promise<T>): Promise<T> {
    try {
      const answer = await work;
      if (target.isBehind) send({ type: "log.appended" });
      return answer;
    } catch (error) {
      const isFault = target.isBroken || remedyFor(error) !== undefined;
      if (isFault && target === opened()) send({ type: "fault", error });
      throw error;
    }
  }

  /** For a caller that can do without. */
  const ifOpen = async <T>(task: (target: RecentWindow) => Promise<T>) => {
    const target = opened();
    return target && reporting(target, task(target)).catch(() => undefined);
  };

  async function query(text: string, parameters: readonly SqlValue[]): Promise<SqlRow[]> {
    for (let attempt = 1; ; attempt++) {
      send({ type: "needed" });
      const state = await waitFor(
        actor,
        (each) => isReady() || !each.matches({ leading: "running" }),
      );
      const { opened: target, fault } = state.context;
      if (!state.matches("leading")) throw closed();
      if (state.matches({ leading: "failed" })) throw fault;
      // Else a rebuild was asked for meanwhile.
      if (!target) continue;
      try {
        return await reporting(target, target.sql(text, parameters));
      } catch (error) {
        const isItsOwnFault = error instanceof AnnalsError && error.code === "invalid_input";
        if (isItsOwnFault || target === opened()) rethrow(error);
        if (attempt >= MAX_QUERY_ATTEMPTS) throw keptStopping(error);
      }
    }
  }

  const receipts = leadership.atLeader(
    "recent.receipts",
    (...args: Parameters<Recent["receipts"]>) => ifOpen((target) => target.receipts(...args)),
  );
  const scrub = leadership.atLeader("recent.scrub", (stream: string) =>
    ifOpen((target) => target.scrub(stream)),
  );

  return {
    sql: leadership.atLeader("recent.sql", query),
    receipts: async (...args) => (await within(READ_PATIENCE_MS, timers, receipts(...args))) ?? [],
    nearness: (...args) =>
      within(
        READ_PATIENCE_MS,
        timers,
        ifOpen((target) => target.nearness(...args)),
      ),
    scrub: (stream) => within(SCRUB_PATIENCE_MS, timers, scrub(stream)).then(() => undefined),
    rebuild: leadership.atLeader("recent.rebuild", async () => send({ type: "rebuild" })),
    status() {
      const state = actor.getSnapshot();
      if (state.matches({ leading: "failed" })) {
        return { state: "failed", maxEvents, reason: state.context.fault!.message };
      }
      if (!state.matches("leading")) return { state: "elsewhere", maxEvents };
      return { state: isReady() ? "ready" : "loading", maxEvents };
    },
    async close() {
      for (const unsubscribe of subscriptions.splice(0)) unsubscribe?.();
      send({ type: "close" });
    },
  };
}

/** Resolves to nothing if the work is slow or fails. */
const within = <T>(patienceMs: number, timers: Timers, work: Promise<T>) =>
  new Promise<T | undefined>((resolve) => {
    const timer = timers.setTimeout(() => resolve(undefined), patienceMs);
    void work.then(resolve, () => resolve(undefined)).finally(() => timers.clearTimeout(timer));
  });

const keptStopping = (cause: unknown): AnnalsError =>
  new AnnalsError(
    "store_unavailable",
    `The database of recent events stopped each time that this query ran (${messageOf(cause)}). Try a simpler one.`,
    { cause },
  );

async function openWindow(
  { store, encoder, database, maxEvents, breathe, clock }: RecentOptions,
  opening: { isFresh: boolean; signal: AbortSignal },
): Promise<RecentWindow> {
  const [{ RecentWindow }, tables] = await Promise.all([
    import("../../projections/recent/window.ts"),
    database.open(opening),
  ]);
  return RecentWindow.open({
    store,
    tables,
    space: encoder?.space,
    maxEvents,
    now: () => clock?.now().getTime() ?? Date.now(),
    // Between pages is also where work on a database that was let go comes to an end.
    breathe: () => breathe().then(() => opening.signal.throwIfAborted()),
  });
}
