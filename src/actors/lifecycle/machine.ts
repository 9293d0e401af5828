import { assign, createActor, toPromise } from "xstate";
import { messageOf } from "../../domain/errors.ts";
import { draftsNeeded, lacksExpiry } from "../../domain/lifecycle/plan.ts";
import { notCompleted, type OperationResult } from "../../domain/lifecycle/result.ts";
import { failure, failureFrom, resultOf, unsettled } from "./failure.ts";
import { type Context, type Run, runSetup } from "./run.ts";

/** How often a run starts over because the state or its targets moved under it. */
const MAX_ROUNDS = 3;

const CLOSED = "The engine was closed first. A trigger that was due still is.";

const ending = ({ steps }: Context, status: "failed" | "skipped", reason: string) => ({
  result: notCompleted(steps.target.name, status, reason),
});

const input = ({ context }: { context: Context }) => context;

/** One run of one operation in one scope. It ends with no result if the trigger does not fire. */
const operationMachine = runSetup.createMachine({
  id: "operation",
  context: ({ input: run }) => ({ ...run, rounds: 0, drafts: [], refusals: [] }),
  output: ({ context }) => ({ result: context.result }),
  initial: "evaluating",
  states: {
    evaluating: {
      entry: assign(({ context }) => ({ rounds: context.rounds + 1, drafts: [], refusals: [] })),
      invoke: {
        src: "evaluate",
        input,
        onDone: [
          { guard: ({ event }) => !event.output, target: "ended" },
          { target: "gathering", actions: assign({ seen: ({ event }) => event.output }) },
        ],
        onError: {
          target: "ended",
          actions: assign(({ context, event }) =>
            ending(
              context,
              "failed",
              `Its trigger could not be checked: ${messageOf(event.error)}`,
            ),
          ),
        },
      },
    },
    gathering: {
      invoke: {
        src: "gather",
        input,
        onDone: [
          {
            guard: ({ event }) => !event.output,
            target: "ended",
            actions: assign(({ context }) => ending(context, "skipped", "It has no sources.")),
          },
          {
            guard: ({ context, event }) => lacksExpiry(context.steps.target, event.output!),
            target: "settling",
            actions: assign({
              failure: failure("A source never expires, and retain_until_expiration needs it to."),
            }),
          },
          { target: "drafting", actions: assign({ gathered: ({ event }) => event.output }) },
        ],
        onError: {
          target: "settling",
          actions: assign({
            failure: ({ event }) => failureFrom("Its sources could not be read", event.error),
          }),
        },
      },
    },
    drafting: {
      always: [
        { guard: ({ context }) => context.signal.aborted, target: "cancelled" },
        {
          guard: ({ context: { steps, gathered, drafts } }) =>
            drafts.length < draftsNeeded(steps.target, gathered!),
          target: "generating",
        },
        { target: "committing" },
      ],
    },
    generating: {
      invoke: {
        src: "answer",
        input,
        onDone: {
          target: "repairing",
          actions: assign(({ context: { drafts, refusals }, event: { output } }) =>
            "draft" in output
              ? { drafts: [...drafts, output.draft], refusals: [] }
              : { refusals: [...refusals, output.refusal] },
          ),
        },
        onError: {
          target: "settling",
          actions: assign({
            failure: ({ event }) => failureFrom("The generator failed", event.error),
          }),
        },
      },
      after: {
        replyMs: {
          target: "settling",
          actions: assign({
            failure: ({ context }) => failure(`No content came within ${context.replyMs} ms.`),
          }),
        },
      },
      // Only here: a call to the runtime is always waited for, so that its outcome is known.
      on: { cancel: "cancelled" },
    },
    repairing: {
      always: [
        {
          guard: ({ context }) => context.refusals.length <= context.maxRepairs,
          target: "drafting",
        },
        {
          target: "settling",
          actions: assign({
            failure: ({ context: { refusals } }) =>
              failureFrom("The generated content broke its contract", refusals.at(-1)),
          }),
        },
      ],
    },
    committing: {
      invoke: {
        src: "commit",
        input,
        onDone: { target: "ended", actions: assign({ result: ({ event }) => event.output }) },
        onError: {
          target: "settling",
          actions: assign({
            failure: ({ event }) => ({
              ...failureFrom("Its commit ended in an error", event.error),
              isOfCommit: true,
            }),
          }),
        },
      },
    },
    settling: {
      invoke: {
        src: "settle",
        input,
        onDone: {
          target: "settled",
          actions: assign(({ context: { steps, gathered, failure: cause }, event }) => ({
            settled: event.output,
            result: resultOf(steps.target.name, event.output, cause!, gathered),
          })),
        },
        onError: {
          target: "ended",
          actions: assign(({ context }) => ending(context, "failed", unsettled(context.failure!))),
        },
      },
    },
    settled: {
      always: [
        {
          guard: ({ context: { settled, rounds } }) =>
            settled?.as === "moved" && settled.startsOver && rounds < MAX_ROUNDS,
          target: "evaluating",
        },
        { target: "ended" },
      ],
    },
    cancelled: {
      entry: assign(({ context }) => ending(context, "skipped", CLOSED)),
      always: "ended",
    },
    ended: { type: "final" },
  },
});

export async function runOperation(run: Run): Promise<OperationResult | undefined> {
  if (run.signal.aborted) return notCompleted(run.steps.target.name, "skipped", CLOSED);
  const actor = createActor(operationMachine, { input: run });
  const cancel = () => actor.send({ type: "cancel" });
  run.signal.addEventListener("abort", cancel);
  try {
    return (await toPromise(actor.start())).result;
  } finally {
    run.signal.removeEventListener("abort", cancel);
  }
}
