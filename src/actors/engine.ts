import {
  type ActorRefFrom,
  assign,
  enqueueActions,
  fromCallback,
  fromPromise,
  setup,
} from "xstate";
import { type AnnalsError, closed, toAnnalsError } from "../domain/errors.ts";
import { RECORDS_PREFIX } from "../domain/keys.ts";
import type { Timers } from "./runtime.ts";
import { type ScopeActor, scopeMachine } from "./scope.ts";
import { isOnDuty, type Services } from "./services.ts";
import { Sweeper } from "./sweeper.ts";
import { isCaughtUp, isResting, writesEnded } from "./upkeep.ts";

/** Beyond this, the scope that was loaded first makes way. Its unfinished work stays due. */
const MAX_LOADED_SCOPES = 128;
/** Long enough that a program which asks one thing and closes never starts on others' work. */
const SWEEP_DELAY_MS = 500;
/** A scope that was unloaded while its work was failing has no projector left to try again. */
const RESWEEP_DELAY_MS = 300_000;

/** What an engine holds open, and how to let it go. */
export interface Resources {
  readonly services: Services;
  release(): Promise<void>;
}

interface Input {
  readonly acquire: () => Promise<Resources>;
  readonly timers: Timers;
}

interface Context extends Input {
  readonly resources: Resources | undefined;
  readonly scopes: ReadonlyMap<string, ScopeActor>;
  readonly failure: AnnalsError | undefined;
  /** Since the last sweep began, a scope was unloaded with work undone. */
  readonly hasWorkLeft: boolean;
  readonly sweeper: Sweeper | undefined;
  /** It sweeps the scopes of records, even if it sweeps no others. */
  readonly sweepsRecords: boolean;
}

type EngineEvent =
  | { type: "scope.needed"; stream: string }
  | { type: "scope.unused"; stream: string }
  | { type: "scope.replaced"; stream: string }
  | { type: "scope.stale"; stream: string }
  | { type: "sweepRecords" }
  | { type: "work.left" }
  | { type: "lead.lost" }
  | { type: "close" };

const servicesOf = ({ resources }: Context): Services => resources!.services;

/** Then another node may die at any time, and leave work. */
const isShared = (context: Context): boolean => servicesOf(context).store.leases !== undefined;

/** Opens the store, supervises a scope actor for each stream in use, and closes everything. */
export const engineMachine = setup({
  types: { input: {} as Input, context: {} as Context, events: {} as EngineEvent },
  actors: {
    scope: scopeMachine,
    acquire: fromPromise<Resources, Context>(({ input }) => input.acquire()),
    migrate: fromPromise<void, Context>(({ input }) => servicesOf(input).store.migrate()),
    sweep: fromPromise<void, Context>(({ input, signal }) =>
      input.sweeper!.sweep(servicesOf(input).sweeps ? undefined : RECORDS_PREFIX, signal),
    ),
    watchTabs: fromCallback<EngineEvent, { services: Services; engine: Supervisor }>(({ input }) =>
      watchTabs(input.services, input.engine),
    ),
    drain: fromPromise<unknown, Context>(({ input }) =>
      Promise.all([...input.scopes.values()].map(writesEnded)),
    ),
    release: fromPromise<void, Context>(async ({ input }) => input.resources?.release()),
  },
  actions: {
    fail: assign({
      failure: ({ context }, { error }: { error: unknown }) =>
        context.failure ?? toAnnalsError(error),
    }),
    load: assign({
      scopes: ({ context, spawn }, stream: string) =>
        new Map(context.scopes).set(
          stream,
          spawn("scope", { input: { services: servicesOf(context), stream } }),
        ),
    }),
    unload: enqueueActions(({ context, enqueue }, streams: readonly string[]) => {
      const scopes = new Map(context.scopes);
      for (const [stream, scope] of context.scopes) {
        if (!streams.includes(stream)) continue;
        if (!isCaughtUp(scope)) enqueue.assign({ hasWorkLeft: true });
        enqueue.stopChild(scope);
        scopes.delete(stream);
      }
      enqueue.assign({ scopes });
    }),
  },
  delays: {
    resweepDelayMs: ({ context }) =>
      isShared(context) ? servicesOf(context).learning.limits.leaseMs : RESWEEP_DELAY_MS,
  },
}).createMachine({
  id: "engine",
  context: ({ input }) => ({
    ...input,
    resources: undefined,
    scopes: new Map(),
    failure: undefined,
    hasWorkLeft: false,
    sweeper: undefined,
    sweepsRecords: false,
  }),
  initial: "opening",
  states: {
    opening: {
      invoke: {
        src: "acquire",
        input: ({ context }) => context,
        onDone: {
          target: "migrating",
          actions: assign({ resources: ({ event }) => event.output }),
        },
        onError: { target: "closed", actions: { type: "fail", params: ({ event }) => event } },
      },
    },
    migrating: {
      invoke: {
        src: "migrate",
        input: ({ context }) => context,
        onDone: "ready",
        onError: { target: "closing", actions: { type: "fail", params: ({ event }) => event } },
      },
    },
    ready: {
      entry: assign({ sweeper: ({ context, self }) => sweeperFor(context, self) }),
      invoke: {
        src: "watchTabs",
        input: ({ context, self }) => ({ services: servicesOf(context), engine: self }),
      },
      on: {
        "lead.lost": {
          target: ".following",
          actions: enqueueActions(({ context, event, enqueue }) => {
            for (const scope of context.scopes.values()) enqueue.sendTo(scope, event);
          }),
        },
        "scope.needed": {
          guard: ({ context, event }) => !context.scopes.has(event.stream),
          actions: enqueueActions(({ context, event, enqueue }) => {
            const surplus = surplusScopes(context);
            if (surplus.length > 0)
              enqueue({ type: "unload", params: surplus.map(([stream]) => stream) });
            enqueue({ type: "load", params: event.stream });
            if (surplus.some(([, scope]) => !isResting(scope)))
              enqueue.raise({ type: "work.left" });
          }),
        },
        "scope.unused": {
          guard: ({ context, event }) => {
            const scope = context.scopes.get(event.stream);
            return scope !== undefined && isResting(scope);
          },
          actions: { type: "unload", params: ({ event }) => [event.stream] },
        },
        "scope.replaced": { actions: { type: "unload", params: ({ event }) => [event.stream] } },
        "scope.stale": {
          actions: [
            { type: "unload", params: ({ event }) => [event.stream] },
            { type: "load", params: ({ event }) => event.stream },
          ],
        },
        sweepRecords: { target: ".waiting", actions: assign({ sweepsRecords: true }) },
        close: "closing",
      },
      initial: "waiting",
      states: {
        waiting: {
          after: {
            [SWEEP_DELAY_MS]: [
              {
                guard: ({ context }) =>
                  (servicesOf(context).sweeps || context.sweepsRecords) &&
                  isOnDuty(servicesOf(context)),
                target: "sweeping",
              },
              { target: "following" },
            ],
          },
        },
        following: { on: { "work.left": "waiting" } },
        sweeping: {
          entry: assign({ hasWorkLeft: false }),
          invoke: {
            src: "sweep",
            input: ({ context }) => context,
            onDone: "swept",
            // What could not be listed stays due, and idle() reports the fault.
            onError: "swept",
          },
          on: { "work.left": "waiting" },
        },
        swept: {
          after: {
            resweepDelayMs: [
              {
                guard: ({ context }) => context.hasWorkLeft || isShared(context),
                target: "sweeping",
              },
              { target: "swept", reenter: true },
            ],
          },
          on: { "work.left": "waiting" },
        },
      },
    },
    closing: {
      initial: "draining",
      states: {
        draining: {
          invoke: { src: "drain", input: ({ context }) => context, onDone: "releasing" },
        },
        releasing: {
          entry: { type: "unload", params: ({ context }) => [...context.scopes.keys()] },
          invoke: {
            src: "release",
            input: ({ context }) => context,
            onDone: "#engine.closed",
            onError: {
              target: "#engine.closed",
              actions: { type: "fail", params: ({ event }) => event },
            },
          },
        },
      },
    },
    closed: { type: "final" },
  },
});

export type EngineActor = ActorRefFrom<typeof engineMachine>;

interface Supervisor {
  send(event: EngineEvent): void;
  getSnapshot(): { readonly context: Context };
}

/** The stream's actor, loaded if need be. */
export function scopeIn(engine: Supervisor, stream: string): ScopeActor {
  if (!engine.getSnapshot().context.scopes.has(stream))
    engine.send({ type: "scope.needed", stream });
  const scope = engine.getSnapshot().context.scopes.get(stream);
  if (!scope) throw closed();
  return scope;
}

function sweeperFor(context: Context, engine: Supervisor): Sweeper {
  return new Sweeper(servicesOf(context), context.timers, {
    isLoaded: (stream) => engine.getSnapshot().context.scopes.has(stream),
    load: (stream) => scopeIn(engine, stream),
    unload: (stream) => engine.send({ type: "scope.unused", stream }),
  });
}

/** The leader takes up what any tab writes, and what the leader before it left undone. */
function watchTabs({ leadership, store }: Services, engine: Supervisor): () => void {
  if (!leadership) return () => undefined;
  const stops = [
    leadership.onChange(() =>
      engine.send({ type: leadership.isOnDuty ? "work.left" : "lead.lost" }),
    ),
    store.log.watch?.((stream) => {
      if (leadership.isLeader) scopeIn(engine, stream).send({ type: "read", isBehind: true });
    }),
  ];
  return () => stops.forEach((stop) => stop?.());
}

/** Resting scopes go first. One that is writing never does. */
function surplusScopes({ scopes }: Context): [string, ScopeActor][] {
  if (scopes.size < MAX_LOADED_SCOPES) return [];
  return [...scopes]
    .filter(([, scope]) => scope.getSnapshot().matches("idle"))
    .toSorted(([, a], [, b]) => Number(isResting(b)) - Number(isResting(a)))
    .slice(0, scopes.size - MAX_LOADED_SCOPES * 0.75);
}
