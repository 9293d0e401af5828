import type { ScopeKeys } from "../domain/keys.ts";
import type { Json, JsonObject, WireRecord } from "../domain/ports/memory-runtime.ts";
import { type Blueprint, recordTypeOf } from "../domain/records/blueprint.ts";
import { defined } from "../domain/values.ts";

/** A record in AgentPM's logical envelope, which a package's generated contracts describe. */
export interface MemoryRecord {
  id: string;
  record_type: string;
  space: string;
  scope: ScopeKeys;
  schema_version: string;
  created_at: string;
  updated_at: string;
  expires_at?: string | undefined;
  /** In a sequence. */
  ordinal?: number | undefined;
  content: Json;
  provenance?: JsonObject | undefined;
}

/** Without its scope or provenance, which say whose it is. */
export type SharedRecord = Omit<MemoryRecord, "scope" | "provenance">;

export const envelopeOf = (record: WireRecord, scope: ScopeKeys): MemoryRecord => ({
  ...sharedPartOf(record, record.content),
  scope: { ...scope },
  provenance: record.provenance,
});

/** Nothing, if the package lets none of it be shared. Throws if the package does not say. */
export function sharedOf(blueprint: Blueprint, record: WireRecord): SharedRecord | undefined {
  const content = recordTypeOf(blueprint, record).shareable(record.content);
  return content === undefined ? undefined : sharedPartOf(record, content);
}

function sharedPartOf(record: WireRecord, content: Json): SharedRecord {
  const { id, record_type, space, schema_version, created_at, updated_at } = record;
  const rest = defined({ expires_at: record.expires_at, ordinal: record.ordinal });
  return { id, record_type, space, schema_version, created_at, updated_at, ...rest, content };
}
