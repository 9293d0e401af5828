/** The state of an operation's trigger in one scope. Each change is an `operation.recorded`. */
import type { Origin } from "../commands/decision.ts";
import { isLive, type Live } from "../events.ts";
import { keyOf } from "../keys.ts";
import type { Ledger } from "../ledger.ts";
import type { Json, LoadedState, OperationState } from "../ports/memory-runtime.ts";
import { defined } from "../values.ts";
import { violation } from "./change.ts";
import type { RecordDecider } from "./commands.ts";
import { canonical, instantOf, timestampOf } from "./encodings.ts";
import { newestWith, type Place } from "./record.ts";

export type OperationEvent = Live<"operation.recorded">;

const NO_STATE = "none";

export const operationAlias = (operation: string): string => keyOf("operation", operation);

function latestState(ledger: Ledger, operation: string): OperationEvent | undefined {
  const event = newestWith(ledger, operationAlias(operation));
  return event && isLive(event, "operation.recorded") ? event : undefined;
}

export function loadState(ledger: Ledger, place: Place, operation: string): LoadedState {
  const event = latestState(ledger, operation);
  return {
    state: event ? wireStateOf(place, event) : null,
    annals_revision: event?.id ?? NO_STATE,
  };
}

export const wireStateOf = (place: Place, { job = "", body }: OperationEvent): OperationState => ({
  package: place.package,
  package_version: place.package_version,
  operation: job,
  scope: place.scope,
  trigger_type: body.trigger,
  armed: body.armed,
  baseline_at: body.baselineAt ?? null,
  last_completed_at: body.completedAt ?? null,
  last_failed_at: body.failedAt ?? null,
  next_eligible_at: body.eligibleAt ?? null,
  last_observed_value: body.observed ?? null,
  last_failure: JSON.parse(body.failure ?? "null") as Json,
  watermark: JSON.parse(body.watermark ?? "null") as Json,
  updated_at: body.updatedAt,
});

const timeOf = (time: string | null) => (time ? timestampOf(instantOf(time)) : undefined);
const textOf = (value: Json) => ((value ?? null) === null ? undefined : canonical(value));

export const stateBodyOf = (state: OperationState): OperationEvent["body"] =>
  defined({
    trigger: state.trigger_type,
    armed: state.armed,
    baselineAt: timeOf(state.baseline_at),
    completedAt: timeOf(state.last_completed_at),
    failedAt: timeOf(state.last_failed_at),
    eligibleAt: timeOf(state.next_eligible_at),
    observed: state.last_observed_value,
    failure: textOf(state.last_failure),
    watermark: textOf(state.watermark),
    updatedAt: timestampOf(instantOf(state.updated_at)),
  });

export function assertUnchanged(
  ledger: Ledger,
  operation: string,
  revision: string | undefined,
): void {
  if (revision === undefined || revision === (latestState(ledger, operation)?.id ?? NO_STATE))
    return;
  throw violation(`The state of ${operation} has changed since it was loaded.`);
}

export const recordState =
  (
    operation: string,
    body: OperationEvent["body"],
    how: { origin: Origin; outcome?: "completed" | "adopted" },
  ): RecordDecider<void> =>
  (ledger, _shelves, { newId }) => {
    const previous = latestState(ledger, operation);
    const hasFailed = body.failedAt !== undefined && body.failedAt !== previous?.body.failedAt;
    const event = defined({
      type: "operation.recorded",
      id: newId(),
      key: previous?.key ?? newId(),
      revision: previous && (previous.revision ?? 0) + 1,
      alias: operationAlias(operation),
      job: operation,
      outcome: hasFailed ? "failed" : "observed",
      ...how,
      body,
    } as const);
    return { events: [event], reply: () => undefined };
  };
