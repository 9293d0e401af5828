/** What the operation machine holds, and the actors that it invokes. */
import { fromPromise, setup } from "xstate";
import type { Generate } from "../../domain/lifecycle/generate.ts";
import { nextRequest } from "../../domain/lifecycle/plan.ts";
import type { OperationResult } from "../../domain/lifecycle/result.ts";
import type { Gathered } from "../../domain/lifecycle/sources.ts";
import type { Json } from "../../domain/ports/memory-runtime.ts";
import { answer } from "./answer.ts";
import type { Failure, Settled } from "./failure.ts";
import type { Seen, Steps } from "./steps.ts";

export interface Run {
  readonly steps: Steps;
  readonly generate: Generate | undefined;
  readonly maxRepairs: number;
  readonly replyMs: number;
  readonly signal: AbortSignal;
}

export interface Context extends Run {
  readonly rounds: number;
  readonly seen?: Seen | undefined;
  readonly gathered?: Gathered | undefined;
  readonly drafts: readonly Json[];
  /** Why each answer for the next draft was refused. */
  readonly refusals: readonly string[];
  readonly failure?: Failure;
  readonly settled?: Settled;
  readonly result?: OperationResult;
}

const step = <Output>(work: (context: Context, signal: AbortSignal) => Promise<Output>) =>
  fromPromise<Output, Context>(async ({ input, signal }) => work(input, signal));

export const runSetup = setup({
  types: {
    input: {} as Run,
    context: {} as Context,
    events: {} as { type: "cancel" },
    output: {} as { result: OperationResult | undefined },
  },
  actors: {
    evaluate: step(({ steps }) => steps.evaluate()),
    gather: step(({ steps, seen }) => steps.gather(seen!)),
    answer: step(({ steps, generate, gathered, drafts, refusals }, signal) => {
      const request = nextRequest(steps.target, gathered!, drafts);
      return answer(steps.target, generate!, {
        ...request,
        validationError: refusals.at(-1),
        signal,
      });
    }),
    commit: step(({ steps, seen, gathered, drafts }) => steps.commit(seen!, gathered!, drafts)),
    settle: step<Settled>((run) => run.steps.settle(run.seen!, run.gathered, run.failure!)),
  },
  delays: { replyMs: ({ context }) => context.replyMs },
});
