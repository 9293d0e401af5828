/** An operation's state, which hosts and providers spell differently. */
import * as Schema from "effect/Schema";
import type { OperationState } from "../ports/memory-runtime.ts";
import { instantOf, scopeColumns, timestampOf } from "../records/encodings.ts";
import { parsedJson } from "../values.ts";
import { AnyJson, decoded, maybe, ScopeMap, Timestamp } from "./shapes.ts";

const State = Schema.Struct({
  package: Schema.String,
  package_version: Schema.String,
  operation: Schema.String,
  scope: maybe(ScopeMap),
  scope_json: maybe(Schema.String),
  trigger_type: Schema.String,
  armed: Schema.Boolean,
  baseline_at: maybe(Timestamp),
  last_completed_at: maybe(Timestamp),
  last_failed_at: maybe(Timestamp),
  next_eligible_at: maybe(Timestamp),
  last_observed_value: maybe(Schema.Int),
  last_failure: maybe(AnyJson),
  watermark: maybe(AnyJson),
  updated_at: maybe(Timestamp),
});

/** Takes either spelling. A provider's may not say when it was updated, and then that is `now`. */
export function stateIn(value: unknown, now: string): OperationState {
  const { scope, scope_json = "", ...state } = decoded(State, value, "state");
  return {
    ...state,
    scope: scope ?? decoded(ScopeMap, parsedJson(scope_json), "state.scope"),
    baseline_at: state.baseline_at ?? null,
    last_completed_at: state.last_completed_at ?? null,
    last_failed_at: state.last_failed_at ?? null,
    next_eligible_at: state.next_eligible_at ?? null,
    last_observed_value: state.last_observed_value ?? null,
    last_failure: state.last_failure ?? null,
    watermark: state.watermark ?? null,
    updated_at: state.updated_at ?? now,
  };
}

const withZ = (time: string | null) => time && timestampOf(instantOf(time)).replace("+00:00", "Z");

export const stateFromHost = (state: OperationState) => ({
  ...state,
  baseline_at: withZ(state.baseline_at),
  last_completed_at: withZ(state.last_completed_at),
  last_failed_at: withZ(state.last_failed_at),
  next_eligible_at: withZ(state.next_eligible_at),
  updated_at: withZ(state.updated_at),
});

export const stateFromProvider = (state: OperationState) => ({
  ...state,
  ...scopeColumns(state.scope),
});
