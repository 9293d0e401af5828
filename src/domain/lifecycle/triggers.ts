/** When an operation fires, and the state that each outcome leaves. */
import type { JsonObject, OperationState, TriggerPrecondition } from "../ports/memory-runtime.ts";
import { type Operation, spaceOf, spacesOf } from "../records/blueprint.ts";
import { durationMs, instantOf, timestampOf } from "../records/encodings.ts";
import { packageIn, partitionOf, type Target } from "./target.ts";

const COOLDOWN_MS = 30_000;

/** A host spells the times of a state with `Z`. */
const timeOf = (ms: number): string => timestampOf(ms).replace("+00:00", "Z");

export const isSetOffBy = (operation: Operation, space: string): boolean =>
  "space" in operation.trigger
    ? operation.trigger.space === space
    : operation.trigger.type === "interval" && spacesOf(operation).includes(space);

/** The space that a `record_count` or `capacity` trigger counts, and the count that fires it. */
export function watchOf({
  blueprint,
  operation: { trigger },
}: Target): { space: string; threshold: number } | undefined {
  if (trigger.type === "record_count") return trigger;
  if (trigger.type !== "capacity") return undefined;
  const { space } = trigger;
  return { space, threshold: spaceOf(blueprint, space).capacity!.max_records };
}

export function preconditionOf(target: Target): TriggerPrecondition | undefined {
  const watch = watchOf(target);
  if (!watch) return undefined;
  const partition = partitionOf(target, watch.space);
  return target.operation.trigger.type === "capacity"
    ? { ActiveCountAtCapacity: { ...partition, max_records: watch.threshold } }
    : { ActiveCountAtLeast: { ...partition, threshold: watch.threshold } };
}

/** Field by field, because a provider's state comes back with fields that a host does not send. */
function changed(
  target: Target,
  state: OperationState | null,
  now: number,
  changes: Partial<OperationState>,
): OperationState {
  const kept = (time: string | null | undefined) => (time ? timeOf(instantOf(time)) : null);
  return {
    ...packageIn(target),
    operation: target.name,
    scope: target.scope,
    trigger_type: target.operation.trigger.type,
    armed: state?.armed ?? target.operation.trigger.type !== "external",
    baseline_at: kept(state?.baseline_at),
    last_completed_at: kept(state?.last_completed_at),
    last_failed_at: kept(state?.last_failed_at),
    next_eligible_at: kept(state?.next_eligible_at),
    last_observed_value: state?.last_observed_value ?? null,
    last_failure: state?.last_failure ?? null,
    watermark: state?.watermark ?? null,
    updated_at: timeOf(now),
    ...changes,
  };
}

const nextPeriod = ({ operation: { trigger } }: Target, now: number): string | null =>
  trigger.type === "interval" ? timeOf(now + durationMs(trigger.every)!) : null;

export function isDue(
  target: Target,
  state: OperationState | null,
  count: number,
  now: number,
): boolean {
  if (target.operation.trigger.type === "external") return true;
  const eligibleAt = state?.next_eligible_at ? instantOf(state.next_eligible_at) : undefined;
  const watch = watchOf(target);
  if (!watch) return eligibleAt !== undefined && now >= eligibleAt;
  return (state?.armed ?? true) && count >= watch.threshold && now >= (eligibleAt ?? now);
}

/** After a count that did not fire. Nothing, if the stored state says as much already. */
export function afterCount(
  target: Target,
  state: OperationState | null,
  count: number,
  now: number,
): OperationState | undefined {
  const isBelow = count < watchOf(target)!.threshold;
  const rearms = isBelow && state !== null && (!state.armed || !!state.next_eligible_at);
  if (!rearms && count === (state?.last_observed_value ?? 0)) return undefined;
  return changed(target, state, now, {
    last_observed_value: count,
    ...(isBelow && { armed: true, next_eligible_at: null }),
  });
}

/** Starts an interval's first period, or the next after one that found no sources. */
export const newPeriod = (
  target: Target,
  state: OperationState | null,
  now: number,
): OperationState =>
  changed(target, state, now, {
    ...(!state?.baseline_at && { baseline_at: timeOf(now) }),
    next_eligible_at: nextPeriod(target, now),
  });

/** `count` is what the watched space holds once the commit is made. */
export function afterSuccess(
  target: Target,
  state: OperationState | null,
  { count, watermark }: { count: number; watermark: JsonObject },
  now: number,
): OperationState {
  const watch = watchOf(target);
  return changed(target, state, now, {
    last_completed_at: timeOf(now),
    next_eligible_at: nextPeriod(target, now),
    watermark,
    ...(watch && { armed: count < watch.threshold, last_observed_value: count }),
  });
}

export function afterFailure(
  target: Target,
  state: OperationState | null,
  { count, message }: { count: number; message: string },
  now: number,
): OperationState {
  const watch = watchOf(target);
  const coolsDown = watch !== undefined && count >= watch.threshold;
  return changed(target, state, now, {
    last_failed_at: timeOf(now),
    last_failure: { code: "operation_failed", message },
    next_eligible_at: coolsDown ? timeOf(now + COOLDOWN_MS) : nextPeriod(target, now),
    ...(watch && { last_observed_value: count }),
  });
}
