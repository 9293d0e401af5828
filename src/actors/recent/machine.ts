import { assign, enqueueActions, fromPromise, setup } from "xstate";
import { type AnnalsError, toAnnalsError } from "../../domain/errors.ts";
import { remedyFor } from "../../domain/ports/recent-database.ts";
import type { RecentWindow } from "../../projections/recent/window.ts";

/** The first answers, and the newest batch of the indexes, go first. */
const START_DELAY_MS = 2000;
/** Each save writes a few megabytes, so one follows a burst of appends and not each of them. */
const GATHER_DELAY_MS = 1000;
const FIRST_RETRY_DELAY_MS = 60_000;
const MAX_DELAY_MS = 1_800_000;
/** Enough to reopen and then to rebuild. A fault that outlasts both is not in the files. */
const MAX_REMEDIES_IN_A_ROW = 2;

interface Input {
  /** The database is held until `signal` aborts. */
  readonly open: (options: { isFresh: boolean; signal: AbortSignal }) => Promise<RecentWindow>;
}

interface Context extends Input {
  readonly holding: AbortController | undefined;
  readonly opened: RecentWindow | undefined;
  readonly isFresh: boolean;
  /** The log moved during the current step. */
  readonly isBehind: boolean;
  readonly fault: AnnalsError | undefined;
  readonly faultsInARow: number;
  /** Steps since the last append that found vectors still missing. */
  readonly fruitlessSteps: number;
}

type RecentEvent =
  | { type: "lead.gained" | "lead.lost" | "log.appended" | "needed" | "rebuild" | "close" }
  | { type: "fault"; error: unknown };

const backOff = (firstMs: number, times: number) => Math.min(firstMs * 2 ** times, MAX_DELAY_MS);

const follow = {
  src: "follow",
  input: ({ context }: { context: Context }) => context,
  onDone: { target: "#recent.leading.running.ready.resting", actions: "noteProgress" },
  onError: { actions: "raiseFault" },
} as const;

/** Runs the database of recent events while this tab leads, and mends it when it breaks. */
export const recentMachine = setup({
  types: { input: {} as Input, context: {} as Context, events: {} as RecentEvent },
  actors: {
    open: fromPromise<RecentWindow, Context>(({ input: { open, isFresh, holding } }) =>
      open({ isFresh, signal: holding!.signal }),
    ),
    follow: fromPromise<boolean, Context>(({ input }) => input.opened!.follow()),
  },
  actions: {
    hold: assign({ holding: () => new AbortController(), fault: undefined }),
    release: enqueueActions(({ context: { holding }, enqueue }) => {
      enqueue(() => holding?.abort());
      enqueue.assign({ holding: undefined, opened: undefined });
    }),
    raiseFault: enqueueActions(({ event, enqueue }) => {
      if ("error" in event) enqueue.raise({ type: "fault", error: event.error });
    }),
    noteFault: assign(({ context }, { error }: { error: unknown }) => ({
      fault: toAnnalsError(error, "store_unavailable"),
      faultsInARow: context.faultsInARow + 1,
      isFresh: context.isFresh || remedyFor(error) === "rebuild",
    })),
    noteProgress: assign(({ context, event }) => ({
      faultsInARow: 0,
      fruitlessSteps: "output" in event && event.output ? 0 : context.fruitlessSteps + 1,
    })),
  },
  delays: {
    retryDelayMs: ({ context }) => backOff(FIRST_RETRY_DELAY_MS, context.faultsInARow - 1),
    vectorDelayMs: ({ context }) => backOff(GATHER_DELAY_MS, context.fruitlessSteps / 4),
  },
}).createMachine({
  id: "recent",
  context: ({ input }) => ({
    ...input,
    holding: undefined,
    opened: undefined,
    isFresh: false,
    isBehind: false,
    fault: undefined,
    faultsInARow: 0,
    fruitlessSteps: 0,
  }),
  on: { close: ".closed" },
  initial: "elsewhere",
  states: {
    elsewhere: { on: { "lead.gained": "leading" } },
    leading: {
      on: {
        "lead.lost": "elsewhere",
        rebuild: { target: ".waiting", actions: assign({ isFresh: true }) },
      },
      initial: "waiting",
      states: {
        waiting: { after: { [START_DELAY_MS]: "running" }, on: { needed: "running" } },
        running: {
          entry: "hold",
          exit: "release",
          on: {
            "log.appended": { actions: assign({ isBehind: true }) },
            fault: [
              {
                guard: ({ context, event }) =>
                  remedyFor(event.error) !== undefined &&
                  context.faultsInARow < MAX_REMEDIES_IN_A_ROW,
                target: "running",
                reenter: true,
                actions: { type: "noteFault", params: ({ event }) => event },
              },
              { target: "failed", actions: { type: "noteFault", params: ({ event }) => event } },
            ],
          },
          initial: "opening",
          states: {
            opening: {
              invoke: {
                src: "open",
                input: ({ context }) => context,
                onDone: {
                  target: "filling",
                  actions: assign({ opened: ({ event }) => event.output, isFresh: false }),
                },
                onError: { actions: "raiseFault" },
              },
            },
            filling: { entry: assign({ isBehind: false }), invoke: follow },
            ready: {
              initial: "resting",
              states: {
                resting: {
                  always: { guard: ({ context }) => context.isBehind, target: "gathering" },
                  // Nothing announces a new vector segment, so it looks again while any are due.
                  after: {
                    vectorDelayMs: {
                      guard: ({ context }) => context.fruitlessSteps > 0,
                      target: "following",
                    },
                  },
                },
                gathering: {
                  entry: assign({ fruitlessSteps: 0 }),
                  after: { [GATHER_DELAY_MS]: "following" },
                },
                following: { entry: assign({ isBehind: false }), invoke: follow },
              },
            },
          },
        },
        failed: { after: { retryDelayMs: "running" }, on: { needed: "running" } },
      },
    },
    closed: { type: "final" },
  },
});
