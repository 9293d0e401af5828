import { type ActorRefFrom, assign, enqueueActions, fromPromise, sendParent, setup } from "xstate";
import { type Declare, recordSending } from "../domain/egress.ts";
import { AnnalsError, toAnnalsError } from "../domain/errors.ts";
import { holdsRecords } from "../domain/keys.ts";
import { ScopeProjections } from "../projections/scope-projections.ts";
import { answer, commit, type Outcome, type Request } from "./commit.ts";
import { Learner } from "./learning/learner.ts";
import { submitter, Workbench } from "./learning/workbench.ts";
import { projectorMachine } from "./projector.ts";
import { isOnDuty, type Services, workersOf } from "./services.ts";

const MAX_GROUP = 256;
/** Each lost race means that another writer got on, so this many in a row is starvation. */
const MAX_RACES = 500;
/** Long enough for a search that is made at once to come first. */
const WARM_UP_DELAY_MS = 500;
const UNLOAD_DELAY_MS = 600_000;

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
  readonly racesLost: number;
  readonly awaitingScrub: readonly Outcome[];
  /** What it holds in memory is of a log that has since been replaced. */
  readonly isStale: boolean;
}

export type ScopeEvent =
  | { type: "command"; request: Request }
  /** Someone read it, and `isBehind` if they found its indexes to be. */
  | { type: "read"; isBehind: boolean }
  | { type: "projector.caughtUp" }
  | { type: "log.replaced" }
  | { type: "lead.lost" }
  | { type: "warmUp" };

const rejectAll = (requests: readonly Request[], cause: unknown): void => {
  for (const request of requests) request.reject(toAnnalsError(cause));
};

const needsScrub = ({ request, result }: Outcome): boolean => request.scrubs && "reply" in result;

const WAKE_PROJECTORS = { type: "tellProjectors", params: "log.appended" } as const;

/** The one writer of a stream in this process: takes commands in order, and commits them in groups. */
export const scopeMachine = setup({
  types: {
    input: {} as Input,
    context: {} as Context,
    events: {} as ScopeEvent,
  },
  actors: {
    projector: projectorMachine,
    commit: fromPromise<Outcome[] | undefined, Context>(({ input: { services, stream, group } }) =>
      commit(services, stream, group),
    ),
    scrub: fromPromise<void, Context>(({ input }) => input.projections.scrubber.finish()),
  },
  actions: {
    // An assignment, so that the guards which follow see the command.
    enqueue: assign(({ context: { queue }, event }) => {
      if (event.type === "command") queue.push(event.request);
      return { queue };
    }),
    tellProjectors: enqueueActions(({ context, enqueue }, type: "log.appended" | "standDown") => {
      for (const projector of context.projectors) enqueue.sendTo(projector, { type });
    }),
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
      racesLost: 0,
      awaitingScrub: [],
      isStale: false,
    };
  },
  on: {
    command: { actions: "enqueue" },
    "projector.caughtUp": { actions: "settle" },
    "log.replaced": { actions: assign({ isStale: true }) },
    "lead.lost": { actions: { type: "tellProjectors", params: "standDown" } },
    warmUp: { actions: ({ context }) => context.projections.warmUp() },
  },
  entry: enqueueActions(({ context, enqueue }) => {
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
      after: {
        [UNLOAD_DELAY_MS]: {
          target: "idle",
          reenter: true,
          actions: sendParent(({ context }) => ({ type: "scope.unused", stream: context.stream })),
        },
      },
      on: {
        read: {
          target: "idle",
          reenter: true,
          actions: enqueueActions(({ event, enqueue }) => {
            if (event.isBehind) enqueue(WAKE_PROJECTORS);
          }),
        },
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
              WAKE_PROJECTORS,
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
