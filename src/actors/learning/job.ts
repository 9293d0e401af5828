import { assign, createActor, fromPromise, setup, toPromise } from "xstate";
import { messageOf } from "../../domain/errors.ts";

const MAX_ATTEMPTS = 3;
const RETRY_DELAY_MS = 100;

interface Input {
  readonly work: (signal: AbortSignal) => Promise<unknown>;
  readonly timeoutMs: number;
}

export type Attempted<T> = { readonly value: T } | { readonly failure: string };

interface Context extends Input {
  readonly attempts: number;
  readonly result: Attempted<unknown>;
}

/** One call to an extractor, judge or summariser. A bad or late reply is tried again, a few times. */
export const jobMachine = setup({
  types: { input: {} as Input, context: {} as Context, output: {} as Attempted<unknown> },
  actors: { work: fromPromise<unknown, Input>(async ({ input, signal }) => input.work(signal)) },
  delays: {
    timeoutMs: ({ context }) => context.timeoutMs,
    retryDelayMs: ({ context }) => RETRY_DELAY_MS * context.attempts ** 2,
  },
}).createMachine({
  id: "job",
  context: ({ input }) => ({ ...input, attempts: 0, result: { failure: "" } }),
  output: ({ context }) => context.result,
  initial: "working",
  states: {
    working: {
      entry: assign({ attempts: ({ context }) => context.attempts + 1 }),
      invoke: {
        src: "work",
        input: ({ context }) => context,
        onDone: {
          target: "ended",
          actions: assign({ result: ({ event }) => ({ value: event.output }) }),
        },
        onError: {
          target: "failing",
          actions: assign({ result: ({ event }) => ({ failure: messageOf(event.error) }) }),
        },
      },
      after: {
        timeoutMs: {
          target: "failing",
          actions: assign({
            result: ({ context }) => ({ failure: `No reply came within ${context.timeoutMs} ms.` }),
          }),
        },
      },
    },
    failing: {
      always: { guard: ({ context }) => context.attempts >= MAX_ATTEMPTS, target: "ended" },
      after: { retryDelayMs: "working" },
    },
    ended: { type: "final" },
  },
});

/** Rejects only when `signal` aborts, which leaves the job pending. */
export async function attempt<T>(
  work: (signal: AbortSignal) => Promise<T>,
  timeoutMs: number,
  signal: AbortSignal,
): Promise<Attempted<T>> {
  signal.throwIfAborted();
  const job = createActor(jobMachine, { input: { work, timeoutMs } });
  const stop = () => job.stop();
  signal.addEventListener("abort", stop);
  const result = await toPromise(job.start());
  signal.removeEventListener("abort", stop);
  signal.throwIfAborted();
  return result as Attempted<T>;
}
