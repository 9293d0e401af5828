import { AnnalsError } from "../errors.ts";
import { checkJson, type Limits } from "../limits.ts";
import type { SpaceModel, WriteRequest } from "../ports/memory-runtime.ts";
import { type Blueprint, checkScope, recordTypeOf, spaceOf } from "./blueprint.ts";
import { canonical, durationMs, timestampOf } from "./encodings.ts";
import type { RecordBody } from "./record.ts";

/** A write that keeps its package's contract. It holds nothing that may not be stored. */
export type Change = {
  readonly space: string;
  readonly model: SpaceModel;
  readonly maxRecords: number | undefined;
} & (
  | { readonly operation: "create" | "upsert"; readonly fields: Fields }
  | { readonly operation: "update"; readonly id: string; readonly fields: Fields }
  | { readonly operation: "delete" | "archive"; readonly id: string }
);

type Fields = Omit<RecordBody, "id" | "createdAt" | "archivedAt">;

export const violation = (message: string): AnnalsError =>
  new AnnalsError("constraint_violation", message);

/** A package's own operations may change a space that is append-only to everyone else. */
export function changeOf(
  blueprint: Blueprint,
  request: WriteRequest,
  { now, limits, isDirect }: { now: number; limits: Limits; isDirect: boolean },
): Change {
  const { space, operation, record_id: id, content, provenance } = request;
  const { model, scope, capacity, constraints, retention } = spaceOf(blueprint, space);
  checkScope(request.scope, scope, `the space ${space}`);
  const common = { space, model, maxRecords: capacity?.max_records };

  const fields = (): Fields => {
    const type = recordTypeOf(blueprint, request);
    if (content === undefined)
      throw new AnnalsError("contract_violation", `A record needs content to ${operation} it.`);
    checkJson("content", content, limits, "recordBytes");
    checkJson("provenance", provenance, limits, "recordBytes");
    return {
      model,
      type: request.record_type,
      schemaVersion: type.version,
      content: canonical(type.durable(content)),
      provenance: canonical(provenance),
      updatedAt: timestampOf(now),
      expiresAt: retention && timestampOf(now + durationMs(retention.ttl)!),
    };
  };

  if (operation === "create" || operation === "upsert") {
    if (id !== undefined)
      throw violation(`The runtime chooses a record's id, so give none to ${operation} one.`);
    return { ...common, operation, fields: fields() };
  }
  if (isDirect && constraints?.append_only)
    throw violation(`The space ${space} is append-only, and takes no ${operation}.`);
  if (id === undefined) throw violation(`Give the id of the record to ${operation}.`);
  return operation === "update"
    ? { ...common, operation, id, fields: fields() }
    : { ...common, operation, id };
}
