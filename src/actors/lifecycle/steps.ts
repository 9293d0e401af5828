/** What a run of an operation asks of the runtime. The machine decides in which order. */
import { draftsNeeded, growthOf, writesOf } from "../../domain/lifecycle/plan.ts";
import type { OperationResult } from "../../domain/lifecycle/result.ts";
import {
  type Gathered,
  gatheredFrom,
  isStale,
  listingOf,
  sourcePairsOf,
  spacesToRead,
} from "../../domain/lifecycle/sources.ts";
import { packageIn, partitionOf, type Target } from "../../domain/lifecycle/target.ts";
import {
  afterCount,
  afterFailure,
  afterSuccess,
  isDue,
  newPeriod,
  preconditionOf,
  watchOf,
} from "../../domain/lifecycle/triggers.ts";
import type { Clock } from "../../domain/ports/clock.ts";
import type * as Wire from "../../domain/ports/memory-runtime.ts";
import { canonical, timestampOf } from "../../domain/records/encodings.ts";
import { defined, isPlainObject } from "../../domain/values.ts";
import { type Failure, isRefusal, type Settled } from "./failure.ts";

export interface Surroundings {
  readonly runtime: Wire.MemoryRuntime;
  readonly descriptor: Wire.MemoryDescriptor;
  readonly clock: Clock;
}

/** The trigger as it was when it fired. */
export interface Seen extends Wire.LoadedState {
  readonly count: number;
}

export class Steps {
  readonly target: Target;
  readonly #around: Surroundings;
  /** Goes into the watermark, so that a commit whose reply was lost can be recognised. */
  readonly #runId = crypto.randomUUID();

  constructor(target: Target, around: Surroundings) {
    this.target = target;
    this.#around = around;
  }

  /** Nothing, unless the trigger fires. */
  async evaluate(): Promise<Seen | undefined> {
    const { target } = this;
    const seen = await this.#see();
    if (isDue(target, seen.state, seen.count, this.#now())) return seen;
    if (watchOf(target)) await this.#observe(seen);
    else if (!seen.state?.next_eligible_at && (await this.#hasSources()))
      await this.#store(seen, newPeriod(target, seen.state, this.#now()));
    return undefined;
  }

  async isDisarmed(): Promise<boolean> {
    return (await this.#load()).state?.armed === false;
  }

  async rearm(): Promise<void> {
    const seen = await this.#see();
    if (seen.state?.armed === false) await this.#observe(seen);
  }

  /** Nothing, if there is nothing to generate from. An interval then waits another period. */
  async gather(seen: Seen): Promise<Gathered | undefined> {
    const { target } = this;
    const gathered = await this.#read();
    if (gathered.sources.length > 0 || target.operation.type === "delete") return gathered;
    if (target.operation.trigger.type === "interval")
      await this.#store(seen, newPeriod(target, seen.state, this.#now()));
    return undefined;
  }

  async commit(
    seen: Seen,
    gathered: Gathered,
    drafts: readonly Wire.Json[],
  ): Promise<OperationResult> {
    const { target } = this;
    const { operation } = target;
    const now = this.#now();
    const writes = writesOf(target, gathered, drafts, timestampOf(now));
    const watch = watchOf(target);
    const sourceIds = gathered.sources.map(({ id }) => id);
    // Records that came meanwhile are left out: they belong to the next firing, and must not disarm it.
    const count = watch ? Math.max(0, seen.count + growthOf(writes, watch.space)) : 0;
    const watermark = {
      source_ids: sourceIds,
      ...(operation.type !== "delete" && { preserve_provenance: operation.preserve_provenance }),
      annals_run: this.#runId,
    };
    const { output_record_ids: outputIds } = await this.#around.runtime.commitLifecycle(
      defined({
        ...packageIn(target),
        ...writes,
        now: timestampOf(now),
        operation: target.name,
        trigger_precondition: preconditionOf(target),
        operation_state: afterSuccess(target, seen.state, { count, watermark }, now),
        annals_revision: seen.annals_revision,
      }),
    );
    return { operation: target.name, status: "completed", outputIds, sourceIds };
  }

  /** Finds out what an error meant, and records it only if the operation really failed. */
  async settle(seen: Seen, gathered: Gathered | undefined, failure: Failure): Promise<Settled> {
    const { target } = this;
    const latest = await this.#see();
    const watermark = latest.state?.watermark;
    if (isPlainObject(watermark) && watermark.annals_run === this.#runId) {
      const ids = watermark.last_output_record_ids;
      return { as: "landed", outputIds: Array.isArray(ids) ? ids.map(String) : [] };
    }
    // The scope was forgotten, and storing a failure would write its keys back.
    if (seen.state && !latest.state) return { as: "moved", startsOver: false };
    if (completionIn(latest) !== completionIn(seen)) return { as: "overtaken" };
    if (gathered && failure.isOfCommit && isRefusal(failure.error)) {
      if (latest.annals_revision !== seen.annals_revision) return { as: "moved", startsOver: true };
      const hasFallen = latest.count < (watchOf(target)?.threshold ?? 0);
      if (hasFallen || isStale(gathered, await this.#read()))
        return { as: "moved", startsOver: draftsNeeded(target, gathered) === 0 };
    }
    const failed = { count: latest.count, message: failure.stored };
    await this.#store(latest, afterFailure(target, latest.state, failed, this.#now()));
    return { as: "failed" };
  }

  /** The state first: a count from before another host's commit must not meet the revision after it. */
  async #see(): Promise<Seen> {
    const loaded = await this.#load();
    const watch = watchOf(this.target);
    return { ...loaded, count: watch ? await this.#count({ space: watch.space }) : 0 };
  }

  async #observe(seen: Seen): Promise<void> {
    const next = afterCount(this.target, seen.state, seen.count, this.#now());
    if (next) await this.#store(seen, next);
  }

  async #hasSources(): Promise<boolean> {
    for (const pair of sourcePairsOf(this.target.operation))
      if ((await this.#count(pair)) > 0) return true;
    return false;
  }

  async #read(): Promise<Gathered> {
    const { target } = this;
    const { runtime, descriptor } = this.#around;
    const lists: (readonly Wire.WireRecord[])[] = [];
    for (const space of spacesToRead(target)) {
      const request = { ...this.#to(space), ...listingOf(target, space, descriptor) };
      lists.push((await runtime.read(request)).records);
    }
    return gatheredFrom(target, lists.flat());
  }

  async #count({ space, record_type }: { space: string; record_type?: string }): Promise<number> {
    return (await this.#around.runtime.count(defined({ ...this.#to(space), record_type }))).count;
  }

  #load(): Promise<Wire.LoadedState> {
    return this.#around.runtime.loadOperationState(this.#request());
  }

  /** If another host has stored a state meanwhile, that one stands. */
  async #store({ annals_revision }: Seen, state: Wire.OperationState): Promise<void> {
    const request = defined({ ...this.#request(), annals_revision });
    await this.#around.runtime.storeOperationState(request, state).catch((error: unknown) => {
      if (annals_revision === undefined || !isRefusal(error)) throw error;
    });
  }

  #to(space: string): Wire.CountRequest {
    return { ...partitionOf(this.target, space), now: timestampOf(this.#now()) };
  }

  #request(): Wire.OperationRequest {
    const { name: operation, scope } = this.target;
    return { ...packageIn(this.target), operation, scope, now: timestampOf(this.#now()) };
  }

  #now(): number {
    return this.#around.clock.now().getTime();
  }
}

const completionIn = ({ state }: Seen): string =>
  canonical([Date.parse(state?.last_completed_at ?? "") || null, state?.watermark ?? null]);
