import {
  type ActorRefFrom,
  assign,
  enqueueActions,
  fromPromise,
  raise,
  sendParent,
  setup,
} from "xstate";
import { type Declare, recordSending } from "../domain/egress.ts";
import { AnnalsError, toAnnalsError } from "../domain/errors.ts";
import { holdsRecords } from "../domain/keys.ts";
import { ScopeProjections } from "../projections/scope-projections.ts";
import { Burst } from "./burst.ts";
import { answer, commit, type Outcome, type Request } from "./commit.ts";
import { Learner } from "./learning/learner.ts";
import { submitter, Workbench } from "./learning/workbench.ts";
import { awaitsNews, projectorMachine } from "./projector.ts";
import { isOnDuty, type Services, workersOf } from "./services.ts";

const MAX_GROUP = 256;
/** Each lost race means that another writer got on, so this many in a row is starvation. */
const MAX_RACES = 500;
/** Long enough for a search that is made at once to come first. */
const WARM_UP_DELAY_MS = 500;
/** A scope is unloaded once it goes from one check to the next unused. */
const USE_CHECK_INTERVAL_MS = 300_000;

export interface Input {
  readonly services: Services;
  readonly stream: string;
}

export interface Context extends Input {
  readonly projections: ScopeProjections;
  readonly learner: Learner;
  /** The learner's comes first, in a scope that has jobs. */
  readonly projectors: readonly ActorRefFrom<typeof projectorMachine>[];
  /** Changed in place, because copying it for each command would be quadratic. */
  readonly queue: Request[];
  readonly group: readonly Request[];
  readonly burst: Burst;
  readonly racesLost: number;
  readonly awaitingScrub: readonly Outcome[];
  /** What it holds in memory is of a log that has since been replaced. */
  readonly isStale: boolean;
  /** Since the last check. A flag costs far less than a timer that every call sets again. */
  readonly wasUsed: boolean;
}

export type ScopeEvent =
  | { type: "command"; request: Request }
  /** Someone read it, and `isBehind` if they found its indexes to be. */
  | { type: "read"; isBehind: boolean }
  | { type: "projector.caughtUp" }
  | { type: "log.replaced" }
  | { type: "lead.lost" }
  | { type: "checkUse" }
  | { type: "warmUp" };

const rejectAll = (requests: readonly Request[], cause: unknown): void => {
  for (const request of requests) request.reject(toAnnalsError(cause));
};

const needsScrub = ({ request, result }: Outcome): boolean => request.scrubs && "reply" in result;

/** The one writer of a stream in this process: takes commands in order, and commits them in groups. */
export const scopeMachine = setup({
  types: {
    input: {} as Input,
    context: {} as Context,
    events: {} as ScopeEvent,
  },
  actors: {
    projector: projectorMachine,
    commit: fromPromise<Outcome[] | undefined, Context>(
      ({ input: { services, stream, group, burst } }) => commit(services, stream, group, burst),
    ),
    scrub: fromPromise<void, Context>(({ input }) => input.projections.scrubber.finish()),
  },
  actions: {
    // An assignment, so that the guards which follow see the command.
    enqueue: assign(({ context: { queue }, event }) => {
      if (event.type === "command") queue.push(event.request);
      return { queue, wasUsed: true };
    }),
    wakeProjectors: ({ context }) => {
      for (const projector of context.projectors)
        if (awaitsNews(projector)) projector.send({ type: "log.appended" });
    },
    standProjectorsDown: enqueueActions(({ context, enqueue }) => {
      for (const projector of context.projectors) enqueue.sendTo(projector, { type: "standDown" });
    }),
    noteUse: assign({ wasUsed: true }),
    checkUseLater: raise({ type: "checkUse" }, { delay: USE_CHECK_INTERVAL_MS }),
    settle: ({ context: { services, stream, projectors } }) => {
      const states = projectors.map((projector) => projector.getSnapshot());
      if (!states.every((state) => state.matches("caughtUp"))) return;
      const seq = Math.min(...states.map(({ context }) => context.caughtUpTo));
      // If this fails the stream stays due, and is only looked at once more.
      services.store.log.settle(stream, seq, workersOf(services)).catch(() => undefined);
    },
  },
}).createMachine({
  id: "scope",
  context: ({ input, spawn, self }) => {
    const submit = submitter(input.services, input.stream, (request) =>
      self.send({ type: "command", request }),
    );
    const declare: Declare = (sending) => submit(recordSending(sending));
    const projections = new ScopeProjections(input.stream, { ...input.services, declare });
    const bench = new Workbench(input.services, input.stream, projections, submit);
    const learner = new Learner(bench, () => self.send({ type: "log.replaced" }));
    const projectors = [...(holdsRecords(input.stream) ? [] : [learner]), ...projections.all].map(
      (projection) =>
        spawn("projector", {
          input: {
            projection,
            failures: projections.failures,
            breathe: input.services.breathe,
            isOnDuty: () => isOnDuty(input.services),
          },
        }),
    );
    return {
      ...input,
      projections,
      learner,
      projectors,
      queue: [],
      group: [],
      burst: new Burst(),
      racesLost: 0,
      awaitingScrub: [],
      isStale: false,
      wasUsed: false,
    };
  },
  on: {
    command: { actions: "enqueue" },
    "projector.caughtUp": { actions: ["settle", ({ context }) => context.burst.end()] },
    "log.replaced": { actions: assign({ isStale: true }) },
    "lead.lost": { actions: "standProjectorsDown" },
    checkUse: [
      {
        guard: ({ context }) => context.wasUsed,
        actions: [assign({ wasUsed: false }), "checkUseLater"],
      },
      {
        actions: [
          "checkUseLater",
          sendParent(({ context }) => ({ type: "scope.unused", stream: context.stream })),
        ],
      },
    ],
    warmUp: { actions: ({ context }) => context.projections.warmUp() },
  },
  entry: enqueueActions(({ context, enqueue }) => {
    enqueue("checkUseLater");
    if (context.services.answersEarly)
      enqueue.raise({ type: "warmUp" }, { delay: WARM_UP_DELAY_MS });
  }),
  initial: "idle",
  states: {
    idle: {
      always: [
        {
          guard: ({ context }) => context.queue.length > 0,
          target: "committing",
          actions: assign({
            group: ({ context }) => context.queue.splice(0, MAX_GROUP),
            racesLost: 0,
          }),
        },
        {
          guard: ({ context }) => context.isStale,
          actions: [
            assign({ isStale: false }),
            sendParent(({ context }) => ({ type: "scope.stale", stream: context.stream })),
          ],
        },
      ],
      on: {
        read: [
          { guard: ({ event }) => event.isBehind, actions: ["noteUse", "wakeProjectors"] },
          { guard: ({ context }) => !context.wasUsed, actions: "noteUse" },
        ],
      },
    },
    committing: {
      invoke: {
        src: "commit",
        input: ({ context }) => context,
        onDone: [
          {
            guard: ({ event }) => event.output !== undefined,
            target: "answering",
            actions: [
              ({ event }) =>
                event.output?.filter((outcome) => !needsScrub(outcome)).forEach(answer),
              assign({
                group: [],
                awaitingScrub: ({ event }) => event.output?.filter(needsScrub) ?? [],
              }),
              "wakeProjectors",
            ],
          },
          {
            guard: ({ context }) => context.racesLost < MAX_RACES,
            target: "committing",
            reenter: true,
            actions: assign({ racesLost: ({ context }) => context.racesLost + 1 }),
          },
          { target: "idle", actions: ({ context }) => rejectAll(context.group, starved()) },
        ],
        onError: {
          target: "idle",
          actions: ({ context, event }) => rejectAll(context.group, event.error),
        },
      },
    },
    answering: {
      always: [
        { guard: ({ context }) => context.awaitingScrub.length > 0, target: "scrubbing" },
        { target: "idle" },
      ],
    },
    scrubbing: {
      invoke: {
        src: "scrub",
        input: ({ context }) => context,
        onDone: { target: "idle", actions: ({ context }) => context.awaitingScrub.forEach(answer) },
        onError: {
          target: "idle",
          actions: ({ context, event }) =>
            rejectAll(
              context.awaitingScrub.map(({ request }) => request),
              unscrubbed(event.error),
            ),
        },
      },
    },
  },
});

export type ScopeActor = ActorRefFrom<typeof scopeMachine>;

const starved = (): AnnalsError =>
  new AnnalsError(
    "store_busy",
    "Other writers kept changing this scope. Nothing was written; try again.",
  );

export function unscrubbed(fault: unknown): AnnalsError {
  const cause = toAnnalsError(fault);
  return new AnnalsError(
    cause.code,
    "It is forgotten and will not be recalled, but copies of its text may remain in the store's " +
      `files until the next try succeeds. ${cause.message}`,
    { cause },
  );
}
