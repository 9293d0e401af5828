import { nothingToWrite } from "../../domain/commands/decision.ts";
import type { Limits } from "../../domain/limits.ts";
import type {
  ExpectedSource,
  Json,
  LifecycleCommit,
  TriggerPrecondition,
  WriteRequest,
} from "../../domain/ports/memory-runtime.ts";
import {
  type Blueprint,
  checkScope,
  operationOf,
  scopeKeysOf,
} from "../../domain/records/blueprint.ts";
import { changeOf, violation } from "../../domain/records/change.ts";
import {
  activeRecord,
  expireRecords,
  type RecordDecider,
  writeRecord,
  type Written,
} from "../../domain/records/commands.ts";
import { canonical, contentHash, instantOf } from "../../domain/records/encodings.ts";
import { assertUnchanged, recordState, stateBodyOf } from "../../domain/records/operation-state.ts";
import { packageOf, type Place } from "../../domain/records/record.ts";
import { isPlainObject } from "../../domain/values.ts";
import type { Runtime } from "../runtime.ts";
import { eraseArchived } from "./archive-erasure.ts";
import { transact } from "./desk.ts";

export interface Committed {
  readonly outputs: readonly Written[];
  readonly sources: readonly Written[];
}

/** An operation's checks, its writes and its new state, as one append. */
export function commitLifecycle(
  runtime: Runtime,
  blueprint: Blueprint,
  request: LifecycleCommit,
  limits: Limits,
): Promise<Committed> {
  const {
    operation,
    operation_state: state,
    expected_sources,
    output_writes,
    source_mutations,
  } = request;
  const now = instantOf(request.now);
  const home = {
    package: request.package,
    package_version: request.package_version,
    scope: state.scope,
  };
  const counted = request.trigger_precondition && countedBy(request.trigger_precondition);
  const places: Place[] = [
    ...expected_sources,
    ...output_writes,
    ...source_mutations,
    ...(counted ? [counted] : []),
  ];
  const target = {
    blueprint,
    name: operation,
    operation: operationOf(blueprint, operation),
    scope: home.scope,
  };
  checkScope(home.scope, scopeKeysOf(blueprint, target.operation), `the operation ${operation}`);
  if (!places.every((place) => isWithin(place, home)))
    throw violation(`${operation} may not reach outside its package and scope.`);

  const checked = (write: WriteRequest) => ({
    write,
    change: changeOf(blueprint, write, { now, limits, isDirect: false }),
  });
  const [outputWrites, sourceWrites] = [output_writes.map(checked), source_mutations.map(checked)];
  // An output may take the room that its sources leave: that is how a full space is relieved.
  const leaving = ({ space }: WriteRequest) =>
    new Set(
      source_mutations
        .filter(
          (source) => source.space === space && ["delete", "archive"].includes(source.operation),
        )
        .map(({ record_id }) => record_id),
    ).size;

  return transact(runtime, home, now, async (desk) => {
    await desk(home, (ledger) =>
      nothingToWrite(assertUnchanged(ledger, operation, request.annals_revision)),
    );
    for (const place of new Map(places.map((each) => [canonical(each.scope), each])).values()) {
      await desk(place, expireRecords(blueprint));
    }
    if (counted) await desk(counted, assertCount(counted));
    for (const source of expected_sources) await desk(source, assertSource(source));
    await eraseArchived(runtime.services.store.log, desk, target, source_mutations);

    const outputs: Written[] = [];
    const sources: Written[] = [];
    for (const { write, change } of outputWrites)
      outputs.push(await desk(write, writeRecord(change, "engine", leaving(write))));
    for (const { write, change } of sourceWrites)
      sources.push(await desk(write, writeRecord(change, "engine")));

    const watermark = {
      ...(isPlainObject(state.watermark) && state.watermark),
      last_output_record_ids: outputs.map(({ id }) => id),
      last_mutated_source_record_ids: sources.map(({ id }) => id),
    };
    await desk(
      home,
      recordState(operation, stateBodyOf({ ...state, watermark }), {
        origin: "engine",
        outcome: "completed",
      }),
    );
    return { outputs, sources };
  });
}

const isWithin = (place: Place, home: Place): boolean =>
  packageOf(place) === packageOf(home) &&
  Object.entries(place.scope).every(([key, value]) => home.scope[key] === value);

const countedBy = (precondition: TriggerPrecondition) =>
  "ActiveCountAtLeast" in precondition
    ? precondition.ActiveCountAtLeast
    : {
        ...precondition.ActiveCountAtCapacity,
        threshold: precondition.ActiveCountAtCapacity.max_records,
      };

const assertCount =
  ({ space, threshold }: { space: string; threshold: number }): RecordDecider<void> =>
  (_ledger, shelves, { now }) => {
    if (shelves.active(space, now).length >= threshold) return nothingToWrite(undefined);
    throw violation(`The space ${space} no longer holds ${threshold} records.`);
  };

const assertSource =
  ({ space, record_id, content_hash }: ExpectedSource): RecordDecider<void> =>
  (ledger, shelves, { now }) => {
    const content = activeRecord(ledger, shelves, space, record_id, now)?.body.content;
    if (content !== undefined && contentHash(JSON.parse(content) as Json) === content_hash)
      return nothingToWrite(undefined);
    throw violation(`The source ${record_id} has changed or gone since it was read.`);
  };
