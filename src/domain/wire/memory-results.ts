/** What a MemoryRuntime answers, checked against what it was asked. */
import * as Schema from "effect/Schema";
import { Array as List, String as Text, Struct } from "effect/Schema";
import type { ScopeKeys } from "../keys.ts";
import type * as Port from "../ports/memory-runtime.ts";
import { canonical } from "../records/encodings.ts";
import { defined, parsedJson } from "../values.ts";
import { SpaceModel } from "./memory-requests.ts";
import { stateIn } from "./operation-state.ts";
import {
  AnyJson,
  AnyObject,
  checkEcho,
  Count,
  decoded,
  Malformed,
  maybe,
  ScopeMap,
  Timestamp,
} from "./shapes.ts";

const WireRecord = Struct({
  id: Schema.NonEmptyString,
  package: Text,
  package_version: Text,
  space: Text,
  space_model: SpaceModel,
  record_type: Text,
  schema_version: Text,
  scope_json: Text,
  scope_hash: Text,
  content: AnyJson,
  provenance: maybe(AnyObject),
  created_at: Timestamp,
  updated_at: Timestamp,
  expires_at: maybe(Timestamp),
  archived_at: maybe(Timestamp),
  ordinal: maybe(Count),
});

export const packageIn = (request: Port.PackageId): Port.PackageId => ({
  package: request.package,
  package_version: request.package_version,
});

function checkScope(subject: string, scope: ScopeKeys, asked: ScopeKeys): void {
  if (canonical(scope) !== canonical(asked))
    throw new Malformed(`${subject} is of another scope than the one asked for`);
}

/** A record from elsewhere is never passed on, however sound it is. */
function recordIn(record: typeof WireRecord.Type, asked: Port.Partition): Port.WireRecord {
  checkEcho("record", record, { ...packageIn(asked), space: asked.space });
  const scope = decoded(ScopeMap, parsedJson(record.scope_json), "record.scope_json");
  checkScope("a record", scope, asked.scope);
  const { provenance = {}, expires_at = null, archived_at = null, ordinal = null } = record;
  return { ...record, provenance, expires_at, archived_at, ordinal };
}

const embeddingWork = {
  embedding_requests: maybe(Count),
  embedding_request_duration_ms: maybe(Count),
};

const ReadResult = Struct({
  records: List(WireRecord),
  vectors_materialized: maybe(Count),
  vectors_pending: maybe(Count),
  ...embeddingWork,
});

export function readResultIn(value: unknown, request: Port.ReadRequest): Port.ReadResult {
  const { records, ...work } = decoded(ReadResult, value, "result");
  if (request.mode === "key" && request.record_id !== undefined)
    for (const record of records) checkEcho("record", record, { id: request.record_id });
  return { ...defined(work), records: records.map((record) => recordIn(record, request)) };
}

const WriteResult = Struct({
  record_id: maybe(Text),
  record: maybe(WireRecord),
  semantic_embedding_error: maybe(Text),
  ...embeddingWork,
});

export function writeResultIn(value: unknown, request: Port.WriteRequest): Port.WriteResult {
  const { record, ...result } = decoded(WriteResult, value, "result");
  const [id, ...others] = new Set(
    [request.record_id, result.record_id, record?.id].filter((each) => each !== undefined),
  );
  if (id === undefined) throw new Malformed("it does not say which record it wrote");
  if (others.length > 0) throw new Malformed("it names another record than the one written");
  return defined({ ...result, record_id: id, record: record && recordIn(record, request) });
}

const CountResult = Struct({ count: Count });

export const countResultIn = (value: unknown): { count: number } =>
  decoded(CountResult, value, "result");

const LoadedState = Struct({ state: maybe(AnyObject), annals_revision: maybe(Text) });

export function loadedStateIn(value: unknown, request: Port.OperationRequest): Port.LoadedState {
  const { state: given, ...rest } = decoded(LoadedState, value, "result");
  if (!given) return { ...defined(rest), state: null };
  const state = stateIn(given, request.now);
  checkEcho("state", state, { ...packageIn(request), operation: request.operation });
  checkScope("the state", state.scope, request.scope);
  return { ...defined(rest), state };
}

const LifecycleResult = Struct({ output_record_ids: List(Text), source_record_ids: List(Text) });

export const lifecycleResultIn = (value: unknown): Port.LifecycleResult =>
  decoded(LifecycleResult, value, "result");
