import { type ActorRefFrom, assign, enqueueActions, fromPromise, sendParent, setup } from "xstate";
import { AnnalsError, toAnnalsError } from "../domain/errors.ts";
import type { Head } from "../domain/head.ts";
import type { Projection } from "../projections/checkpoint.ts";

/** Writes come in bursts, and one step after a burst costs less than one after each write. */
const GATHER_DELAY_MS = 200;
/** After this many quick steps that the log outran, it is only chasing a writer, and gathers again. */
const MAX_CHASING_STEPS = 6;
const FIRST_RETRY_DELAY_MS = 2000;
const MAX_RETRY_DELAY_MS = 300_000;
/** A step that takes this long is reported in coverage, and may yet end. */
const SLOW_STEP_MS = 30_000;
/** One that takes this long is given up. Retries get longer, so a slow model download still ends. */
const FIRST_PATIENCE_MS = 600_000;
const MAX_PATIENCE_MS = 7_200_000;

export interface Input {
  readonly projection: Projection;
  readonly failures: Map<string, AnnalsError>;
  readonly breathe: () => Promise<void>;
  /** Off duty, it works only when asked to. */
  readonly isOnDuty: () => boolean;
}

export interface Context extends Input {
  /** The log moved during the current step. */
  readonly isBehind: boolean;
  readonly chasingSteps: number;
  /** Someone waits for it to catch up, so it takes no pause. */
  readonly isAwaited: boolean;
  readonly failuresInARow: number;
  readonly caughtUpTo: number;
}

const FLUSH = { target: "catchingUp", actions: "noteAwaited" } as const;

const WHEN_ON_DUTY = [
  { guard: "isOnDuty", target: "catchingUp" },
  { target: "standingBy" },
] as const;

/** Keeps one projection of one scope up with the log. */
export const projectorMachine = setup({
  types: {
    input: {} as Input,
    context: {} as Context,
    events: {} as { type: "log.appended" | "flush" | "hurry" | "standDown" },
    tags: {} as "resting",
  },
  actors: {
    step: fromPromise<Head | undefined, Input>(async ({ input, signal }) => {
      await input.breathe();
      signal.throwIfAborted();
      return input.projection.step(signal);
    }),
  },
  actions: {
    explain: ({ context }, failure: AnnalsError) =>
      context.failures.set(context.projection.name, failure),
    noteAwaited: assign({ isAwaited: true, isBehind: true }),
    countStep: assign({
      chasingSteps: ({ context }) => (context.isBehind ? context.chasingSteps + 1 : 0),
    }),
    recover: enqueueActions(({ context, enqueue }) => {
      enqueue(() => context.failures.delete(context.projection.name));
      enqueue.assign({ failuresInARow: 0 });
    }),
  },
  guards: {
    isOnDuty: ({ context }) => context.isOnDuty(),
    isChasing: ({ context }) => context.chasingSteps >= MAX_CHASING_STEPS && !context.isAwaited,
  },
  delays: {
    patienceMs: ({ context }) => patienceOf(context),
    retryDelayMs: ({ context }) =>
      Math.min(FIRST_RETRY_DELAY_MS * 2 ** (context.failuresInARow - 1), MAX_RETRY_DELAY_MS),
  },
}).createMachine({
  id: "projector",
  context: ({ input }) => ({
    ...input,
    isBehind: false,
    chasingSteps: 0,
    isAwaited: false,
    failuresInARow: 0,
    caughtUpTo: 0,
  }),
  initial: "gathering",
  states: {
    gathering: {
      entry: assign({ chasingSteps: 0, isAwaited: false }),
      after: { [GATHER_DELAY_MS]: WHEN_ON_DUTY },
      on: { flush: FLUSH, hurry: FLUSH },
    },
    catchingUp: {
      entry: assign({ isBehind: false }),
      invoke: {
        src: "step",
        input: ({ context }) => context,
        onDone: [
          { guard: "isChasing", target: "gathering", actions: "recover" },
          {
            guard: ({ context, event }) => !event.output || context.isBehind,
            target: "catchingUp",
            reenter: true,
            actions: ["recover", "countStep"],
          },
          {
            target: "caughtUp",
            actions: ["recover", assign({ caughtUpTo: ({ event }) => event.output?.seq ?? 0 })],
          },
        ],
        onError: {
          target: "backingOff",
          actions: { type: "explain", params: ({ event }) => toAnnalsError(event.error) },
        },
      },
      after: {
        [GATHER_DELAY_MS]: { actions: assign({ chasingSteps: 0 }) },
        [SLOW_STEP_MS]: { actions: { type: "explain", params: () => unanswered(SLOW_STEP_MS) } },
        patienceMs: {
          target: "backingOff",
          actions: { type: "explain", params: ({ context }) => unanswered(patienceOf(context)) },
        },
      },
      // Noted and not acted on: starting over at each append would starve the work.
      on: {
        "log.appended": { actions: assign({ isBehind: true }) },
        flush: { actions: "noteAwaited" },
        standDown: "standingBy",
      },
    },
    caughtUp: {
      tags: "resting",
      entry: sendParent({ type: "projector.caughtUp" }),
      on: { "log.appended": "gathering", flush: FLUSH },
    },
    standingBy: {
      tags: "resting",
      on: { "log.appended": "gathering", flush: FLUSH },
    },
    backingOff: {
      tags: "resting",
      entry: assign({ failuresInARow: ({ context }) => context.failuresInARow + 1 }),
      after: { retryDelayMs: WHEN_ON_DUTY },
      on: { flush: FLUSH },
    },
  },
});

/** One that is already waiting to start has no use for news of each further append. */
export const awaitsNews = (projector: ActorRefFrom<typeof projectorMachine>): boolean =>
  projector.getSnapshot().value !== "gathering";

const patienceOf = ({ failuresInARow }: Context): number =>
  Math.min(FIRST_PATIENCE_MS * 2 ** failuresInARow, MAX_PATIENCE_MS);

const unanswered = (waitMs: number): AnnalsError =>
  new AnnalsError(
    "store_unavailable",
    `It has waited over ${waitMs / 1000} s for a model or the store to answer.`,
  );
