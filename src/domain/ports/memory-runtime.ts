/**
 * AgentPM's MemoryRuntime, in the spelling of its wire. A call that fails rejects with an error
 * whose `code` says why, and changes nothing.
 */
import type { ScopeKeys } from "../keys.ts";

export type Json = string | number | boolean | null | readonly Json[] | JsonObject;
export interface JsonObject {
  readonly [key: string]: Json;
}

export type SpaceModel = "document" | "collection" | "sequence";
export type RetrievalMode = "key" | "filter" | "chronological" | "full_text" | "semantic";
export type WriteOperation = "create" | "upsert" | "update" | "delete" | "archive";

export interface MemoryRuntime {
  /** Called first, with each space that the host has bound to this runtime. */
  initialize(spaces: readonly BoundSpace[]): Promise<MemoryCapabilities>;
  read(request: ReadRequest): Promise<ReadResult>;
  write(request: WriteRequest): Promise<WriteResult>;
  count(request: CountRequest): Promise<{ count: number }>;
  loadOperationState(request: OperationRequest): Promise<LoadedState>;
  storeOperationState(request: OperationRequest & Unchanged, state: OperationState): Promise<void>;
  commitLifecycle(request: LifecycleCommit): Promise<LifecycleResult>;
}

export interface PackageId {
  /** As `@owner/name`. */
  readonly package: string;
  readonly package_version: string;
}

export interface BoundSpace extends PackageId {
  readonly space: string;
  readonly model: SpaceModel;
  readonly description: string;
  /** The package's folder. Retention and capacity are only there. */
  readonly root?: string | undefined;
  readonly binding_scope: string;
  readonly scope_keys: readonly string[];
  readonly retrieval_modes: readonly RetrievalMode[];
  readonly append_only?: boolean | undefined;
  readonly record_types: readonly { name: string; schema_version: string; content_schema: Json }[];
}

export interface MemoryDescriptor {
  readonly space_models: readonly SpaceModel[];
  readonly retrieval_modes: readonly RetrievalMode[];
  readonly retention_actions: readonly ("delete" | "archive")[];
  readonly constraints: readonly "append_only"[];
  readonly capacity: boolean;
  readonly durable_trigger_state: boolean;
  readonly atomic_batches: boolean;
}

export interface Attestation {
  readonly package: string;
  readonly version: string;
  readonly ready: boolean;
  readonly reason?: string | undefined;
}

export interface MemoryCapabilities {
  readonly descriptor: MemoryDescriptor;
  readonly packages: readonly Attestation[];
}

interface Timed extends PackageId {
  /** The runtime's clock for this request. */
  readonly now: string;
}

export interface Partition extends PackageId {
  readonly space: string;
  readonly scope: ScopeKeys;
}

export interface CountRequest extends Timed, Partition {
  readonly record_type?: string | undefined;
}

export interface ReadRequest extends CountRequest {
  readonly mode: RetrievalMode;
  readonly record_id?: string | undefined;
  readonly filter?: JsonObject | undefined;
  readonly query?: string | undefined;
  readonly limit?: number | undefined;
  /** Annals's own addition: the operation that reads its sources, which it may in any mode. */
  readonly annals_operation?: string | undefined;
}

export interface WriteRequest extends Timed, Partition {
  readonly operation: WriteOperation;
  readonly space_model: SpaceModel;
  readonly record_type: string;
  readonly schema_version: string;
  readonly record_id?: string | undefined;
  readonly content?: Json | undefined;
  readonly provenance: JsonObject;
}

export interface WireRecord extends PackageId {
  readonly id: string;
  readonly space: string;
  readonly space_model: SpaceModel;
  readonly record_type: string;
  readonly schema_version: string;
  readonly scope_json: string;
  readonly scope_hash: string;
  readonly content: Json;
  readonly provenance: JsonObject;
  readonly created_at: string;
  readonly updated_at: string;
  readonly expires_at: string | null;
  readonly archived_at: string | null;
  readonly ordinal: number | null;
}

export interface EmbeddingWork {
  readonly embedding_requests?: number | undefined;
  readonly embedding_request_duration_ms?: number | undefined;
}

export interface ReadResult extends EmbeddingWork {
  readonly records: readonly WireRecord[];
  readonly vectors_materialized?: number | undefined;
  /** Records that a semantic read left out, because they have no vector yet. */
  readonly vectors_pending?: number | undefined;
}

export interface WriteResult extends EmbeddingWork {
  readonly record_id: string;
  /** Absent after a delete. */
  readonly record?: WireRecord | undefined;
  readonly semantic_embedding_error?: string | undefined;
}

export interface OperationRequest extends Timed {
  readonly operation: string;
  readonly scope: ScopeKeys;
}

export interface OperationState extends PackageId {
  readonly operation: string;
  readonly scope: ScopeKeys;
  readonly trigger_type: string;
  readonly armed: boolean;
  readonly baseline_at: string | null;
  readonly last_completed_at: string | null;
  readonly last_failed_at: string | null;
  readonly next_eligible_at: string | null;
  readonly last_observed_value: number | null;
  readonly last_failure: Json;
  readonly watermark: Json;
  readonly updated_at: string;
}

export interface LoadedState {
  readonly state: OperationState | null;
  /** Annals's own addition: it changes whenever the state does. */
  readonly annals_revision?: string | undefined;
}

/** Annals's own addition, so that of two hosts that see one trigger, one commits. */
export interface Unchanged {
  /** The request is a `constraint_violation` unless the state is still at this revision. */
  readonly annals_revision?: string | undefined;
}

export interface ExpectedSource extends Partition {
  readonly record_id: string;
  readonly content_hash: string;
}

export type TriggerPrecondition =
  | { readonly ActiveCountAtLeast: Partition & { readonly threshold: number } }
  | { readonly ActiveCountAtCapacity: Partition & { readonly max_records: number } };

export interface LifecycleCommit extends Timed, Unchanged {
  readonly operation: string;
  readonly trigger_precondition?: TriggerPrecondition | undefined;
  readonly expected_sources: readonly ExpectedSource[];
  readonly output_writes: readonly WriteRequest[];
  readonly source_mutations: readonly WriteRequest[];
  readonly operation_state: OperationState;
}

export interface LifecycleResult {
  readonly output_record_ids: readonly string[];
  readonly source_record_ids: readonly string[];
}
