import { assign, fromPromise, sendParent, setup } from "xstate";
import { messageOf } from "../domain/errors.ts";
import type { Head } from "../domain/head.ts";
import type { Projection } from "../projections/checkpoint.ts";

/** Writes come in bursts, and one step after a burst costs less than one after each write. */
const GATHER_DELAY_MS = 200;
const FIRST_RETRY_DELAY_MS = 2000;
const MAX_RETRY_DELAY_MS = 300_000;

interface Input {
  readonly projection: Projection;
  readonly failures: Map<string, string>;
  readonly breathe: () => Promise<void>;
}

interface Context extends Input {
  /** The log moved during the current run. */
  readonly isBehind: boolean;
  readonly failuresInARow: number;
  readonly caughtUpTo: number;
}

/** Keeps one projection of one scope up with the log. */
export const projectorMachine = setup({
  types: {
    input: {} as Input,
    context: {} as Context,
    events: {} as { type: "log.appended" } | { type: "flush" },
    tags: {} as "resting",
  },
  actors: {
    catchUp: fromPromise<Head, Input>(
      async ({ input: { projection, breathe, failures }, signal }) => {
        for (;;) {
          await breathe();
          signal.throwIfAborted();
          const head = await projection.step(signal);
          failures.delete(projection.name);
          if (head) return head;
        }
      },
    ),
  },
  delays: {
    retryDelayMs: ({ context }) =>
      Math.min(FIRST_RETRY_DELAY_MS * 2 ** (context.failuresInARow - 1), MAX_RETRY_DELAY_MS),
  },
}).createMachine({
  id: "projector",
  context: ({ input }) => ({ ...input, isBehind: false, failuresInARow: 0, caughtUpTo: 0 }),
  initial: "gathering",
  states: {
    gathering: {
      after: { [GATHER_DELAY_MS]: "catchingUp" },
      on: { flush: "catchingUp" },
    },
    catchingUp: {
      entry: assign({ isBehind: false }),
      invoke: {
        src: "catchUp",
        input: ({ context }) => context,
        onDone: [
          { guard: ({ context }) => context.isBehind, target: "catchingUp", reenter: true },
          {
            target: "caughtUp",
            actions: assign({ caughtUpTo: ({ event }) => event.output.seq, failuresInARow: 0 }),
          },
        ],
        onError: {
          target: "backingOff",
          actions: [
            assign({ failuresInARow: ({ context }) => context.failuresInARow + 1 }),
            ({ context, event }) =>
              context.failures.set(context.projection.name, messageOf(event.error)),
          ],
        },
      },
      // Noted and not acted on: starting over at each append would starve the work.
      on: {
        "log.appended": { actions: assign({ isBehind: true }) },
        flush: { actions: assign({ isBehind: true }) },
      },
    },
    caughtUp: {
      tags: "resting",
      entry: sendParent({ type: "projector.caughtUp" }),
      on: { "log.appended": "gathering", flush: "catchingUp" },
    },
    backingOff: {
      tags: "resting",
      after: { retryDelayMs: "catchingUp" },
      on: { flush: "catchingUp" },
    },
  },
});
