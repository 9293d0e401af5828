/** Waiting for background work, and finding what an earlier run left undone. */
import { type ActorRefFrom, type AnyActorRef, type SnapshotFrom, waitFor } from "xstate";
import type { StreamPage } from "../domain/ports/store.ts";
import type { projectorMachine } from "./projector.ts";
import type { ScopeActor } from "./scope.ts";
import { type Services, workersOf } from "./services.ts";

type Projector = ActorRefFrom<typeof projectorMachine>;

const STREAMS_PER_PAGE = 100;

/** Waiting on an actor that stops is an error, and here means that there is nothing to wait for. */
const until = <A extends AnyActorRef>(
  actor: A,
  isReached: (snapshot: SnapshotFrom<A>) => boolean,
) => waitFor(actor, isReached).catch(() => undefined);

export const writesEnded = (scope: ScopeActor): Promise<unknown> =>
  until(scope, (snapshot) => snapshot.matches("idle"));

export function isResting(scope: ScopeActor): boolean {
  const snapshot = scope.getSnapshot();
  return (
    snapshot.matches("idle") &&
    snapshot.context.projectors.every((projector) => projector.getSnapshot().hasTag("resting"))
  );
}

export const isCaughtUp = (scope: ScopeActor): boolean =>
  scope
    .getSnapshot()
    .context.projectors.every((projector) => projector.getSnapshot().matches("caughtUp"));

const isAnyIn = (scope: ScopeActor, state: "standingBy" | "backingOff"): boolean =>
  scope
    .getSnapshot()
    .context.projectors.some((projector) => projector.getSnapshot().matches(state));

export const isBackingOff = (scope: ScopeActor): boolean => isAnyIn(scope, "backingOff");

const positionsOf = (scope: ScopeActor): number[] =>
  scope.getSnapshot().context.projectors.map((each) => each.getSnapshot().context.caughtUpTo);

export const reachedBy = (scope: ScopeActor): number => Math.max(...positionsOf(scope));

/** Unlike one that has only caught up, it has no job waiting for another try. */
export const isFinished = (scope: ScopeActor): boolean =>
  isCaughtUp(scope) && new Set(positionsOf(scope)).size === 1;

export const hasStoodDown = (scope: ScopeActor): boolean => isAnyIn(scope, "standingBy");

/** Resolves once each of the scope's projections has caught up, or has tried to and failed. */
export async function flush(scope: ScopeActor): Promise<void> {
  await writesEnded(scope);
  const [jobs, ...projections] = scope.getSnapshot().context.projectors;
  // Jobs go first, because they write events that the projections have to take in.
  for (const group of [[jobs!], projections]) {
    if (scope.getSnapshot().status !== "active") return;
    for (const projector of group) projector.send({ type: "flush" });
    await Promise.all(group.map(rested));
  }
}

const rested = (projector: Projector) => until(projector, (snapshot) => snapshot.hasTag("resting"));

/** Hurries the scope's jobs, and resolves after one step. False means that they have come to rest. */
export async function nextJobStep(
  scope: ScopeActor,
  { isFirst }: { isFirst: boolean },
): Promise<boolean> {
  const { learner, projectors } = scope.getSnapshot().context;
  const projector = projectors[0]!;
  projector.send({ type: isFirst ? "flush" : "hurry" });
  if (projector.getSnapshot().hasTag("resting")) return false;
  const stepped = new AbortController();
  await Promise.race([
    learner.nextStep(),
    waitFor(projector, (snapshot) => snapshot.hasTag("resting"), { signal: stepped.signal }).catch(
      () => undefined,
    ),
  ]);
  stepped.abort();
  return true;
}

export async function* pagesOfStreams(
  list: (page: StreamPage) => Promise<string[]>,
  after?: string,
): AsyncGenerator<string> {
  for (let last = after; ;) {
    const streams = await list({ after: last, limit: STREAMS_PER_PAGE });
    yield* streams;
    if (streams.length < STREAMS_PER_PAGE) return;
    last = streams.at(-1);
  }
}

/** Visits, one at a time, each stream that has work due. */
export async function sweep(
  services: Services,
  visit: (stream: string) => Promise<void>,
): Promise<void> {
  const workers = workersOf(services);
  for await (const stream of pagesOfStreams((page) => services.store.log.due(workers, page)))
    await visit(stream);
}

/** The streams whose tables or scrubs may be behind. Every engine does those, whatever else it does. */
export function unsettledStreams(services: Services): AsyncGenerator<string> {
  const { log } = services.store;
  return pagesOfStreams((page) => log.unsettled?.(page) ?? log.due(workersOf(services), page));
}
