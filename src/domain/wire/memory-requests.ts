/** What a host sends a MemoryRuntime. Both sides read it through these, so neither passes on more. */
import * as Schema from "effect/Schema";
import { Array as List, Literals, String as Text, Struct } from "effect/Schema";
import type * as Port from "../ports/memory-runtime.ts";
import { defined } from "../values.ts";
import { stateIn } from "./operation-state.ts";
import { AnyJson, AnyObject, Count, decoded, maybe, ScopeMap, Timestamp } from "./shapes.ts";

export const SpaceModel = Literals(["document", "collection", "sequence"]);
export const RetrievalMode = Literals(["key", "filter", "chronological", "full_text", "semantic"]);

const packageId = { package: Text, package_version: Text };
const timed = { ...packageId, now: Timestamp };
const partition = { ...packageId, space: Text, scope: ScopeMap };

const Spaces = List(
  Struct({
    ...packageId,
    space: Text,
    model: SpaceModel,
    description: maybe(Text),
    root: maybe(Text),
    binding_scope: Text,
    scope_keys: List(Text),
    retrieval_modes: List(RetrievalMode),
    append_only: maybe(Schema.Boolean),
    record_types: List(Struct({ name: Text, schema_version: Text, content_schema: AnyJson })),
  }),
);

export const spacesIn = (value: unknown): Port.BoundSpace[] =>
  decoded(Spaces, value ?? [], "spaces").map((space) => ({
    ...space,
    description: space.description ?? "",
    append_only: space.append_only || undefined,
  }));

const CountRequest = Struct({ ...timed, ...partition, record_type: maybe(Text) });

export const countRequestIn = (value: unknown): Port.CountRequest =>
  defined(decoded(CountRequest, value, "request"));

const ReadRequest = Struct({
  ...CountRequest.fields,
  mode: RetrievalMode,
  record_id: maybe(Text),
  filter: maybe(AnyObject),
  query: maybe(Text),
  limit: maybe(Count),
  annals_operation: maybe(Text),
});

export const readRequestIn = (value: unknown): Port.ReadRequest =>
  defined(decoded(ReadRequest, value, "request"));

const WriteRequest = Struct({
  ...timed,
  ...partition,
  space_model: SpaceModel,
  record_type: Text,
  schema_version: Text,
  operation: Literals(["create", "upsert", "update", "delete", "archive"]),
  record_id: maybe(Text),
  content: maybe(AnyJson),
  provenance: maybe(AnyObject),
});

const completed = (write: typeof WriteRequest.Type): Port.WriteRequest => ({
  ...defined(write),
  provenance: write.provenance ?? {},
});

export const writeRequestIn = (value: unknown): Port.WriteRequest =>
  completed(decoded(WriteRequest, value, "request"));

const OperationRequest = Struct({
  ...timed,
  operation: Text,
  scope: ScopeMap,
  annals_revision: maybe(Text),
});

export const operationRequestIn = (value: unknown): Port.OperationRequest & Port.Unchanged =>
  defined(decoded(OperationRequest, value, "request"));

const LifecycleCommit = Struct({
  ...timed,
  operation: Text,
  trigger_precondition: maybe(
    Schema.Union([
      Struct({ ActiveCountAtLeast: Struct({ ...partition, threshold: Count }) }),
      Struct({ ActiveCountAtCapacity: Struct({ ...partition, max_records: Count }) }),
    ]),
  ),
  expected_sources: List(Struct({ ...partition, record_id: Text, content_hash: Text })),
  output_writes: List(WriteRequest),
  source_mutations: List(WriteRequest),
  operation_state: AnyObject,
  annals_revision: maybe(Text),
});

export function lifecycleCommitIn(value: unknown): Port.LifecycleCommit {
  const commit = decoded(LifecycleCommit, value, "request");
  return {
    ...defined(commit),
    output_writes: commit.output_writes.map(completed),
    source_mutations: commit.source_mutations.map(completed),
    operation_state: stateIn(commit.operation_state, commit.now),
  };
}
