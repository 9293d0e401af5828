import type * as Port from "../../domain/ports/memory-runtime.ts";
import { spacesOf } from "../../domain/records/blueprint.ts";
import { unique } from "../../domain/values.ts";
import { expectSame } from "../expectations.ts";
import { type OperationName, OPERATIONS, type SpaceName, VERSIONS } from "./blueprint.ts";
import { type Check, secondsOf, type Subject } from "./subject.ts";

function requestFor(s: Subject, operation: OperationName): Port.OperationRequest {
  s.needs("durable_trigger_state");
  const keys = spacesOf(OPERATIONS[operation]).flatMap((space) =>
    Object.keys(s.partition(space as SpaceName).scope),
  );
  return { ...s.id, now: s.now, operation, scope: s.scopeOf(unique(keys)) };
}

export function stateFor(
  s: Subject,
  operation: OperationName,
  more: Partial<Port.OperationState> = {},
): Port.OperationState {
  const { now, ...request } = requestFor(s, operation);
  return {
    ...request,
    trigger_type: OPERATIONS[operation].trigger.type,
    armed: true,
    baseline_at: null,
    last_completed_at: null,
    last_failed_at: null,
    next_eligible_at: null,
    last_observed_value: null,
    last_failure: null,
    watermark: null,
    updated_at: now.replace("+00:00", "Z"),
    ...more,
  };
}

export const load = async (s: Subject, operation: OperationName, more = {}) =>
  (await s.runtime.loadOperationState({ ...requestFor(s, operation), ...more })).state;

/** A runtime may respell times, and need not give `updated_at` back. */
const comparable = (state: Port.OperationState | null) =>
  state &&
  Object.fromEntries(
    Object.entries({ ...state, updated_at: null }).map(([field, value]) => [
      field,
      field.endsWith("_at") ? secondsOf(value as string | null) : value,
    ]),
  );

const FULL = {
  armed: false,
  baseline_at: "2021-03-01T09:00:01Z",
  last_completed_at: "2021-03-01T09:00:02.250Z",
  last_failed_at: "2021-03-01T09:00:03.500000Z",
  next_eligible_at: "2021-03-01T09:00:33Z",
  last_observed_value: 0,
  last_failure: { code: "operation_failed", message: "The model was away." },
  watermark: { source_ids: ["a", "b"] },
};

export const STATE_CHECKS: Record<string, Check> = {
  async "gives back an operation's state, and replaces it whole"(s) {
    expectSame(await load(s, "digest"), null, "the state before any was stored");
    for (const state of [stateFor(s, "digest", FULL), stateFor(s.at(9), "digest")]) {
      await s.runtime.storeOperationState(requestFor(s, "digest"), state);
      expectSame(comparable(await load(s, "digest")), comparable(state), "the state");
    }
  },

  async "keeps state apart by version, operation and scope"(s) {
    await s.runtime.storeOperationState(requestFor(s, "condense"), stateFor(s, "condense"));
    const others = {
      version: { package_version: VERSIONS[1] },
      operation: { operation: "publish" },
      scope: { scope: { user: `${s.user}-2` } },
    };
    for (const [what, other] of Object.entries(others))
      expectSame(await load(s, "condense", other), null, `the state of another ${what}`);
  },

  async "keeps state over a restart"(s) {
    const state = stateFor(s, "digest", FULL);
    await s.runtime.storeOperationState(requestFor(s, "digest"), state);
    await s.restart();
    expectSame(comparable(await load(s, "digest")), comparable(state), "the state");
  },
};
