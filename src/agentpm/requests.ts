/** Turns a caller's options into requests that keep the package's contract, before any runtime sees them. */
import { AnnalsError } from "../domain/errors.ts";
import type { ScopeKeys } from "../domain/keys.ts";
import { checkJson, type Limits } from "../domain/limits.ts";
import type * as Wire from "../domain/ports/memory-runtime.ts";
import { type Blueprint, recordTypeOf, type Space, spaceOf } from "../domain/records/blueprint.ts";
import { changeOf } from "../domain/records/change.ts";
import { timestampOf } from "../domain/records/encodings.ts";
import { checkRead } from "../domain/records/select.ts";
import { defined } from "../domain/values.ts";
import type { ReadOptions, WriteInput } from "./options.ts";

/** One space of a package, in one scope and at one time. */
export interface Target {
  readonly blueprint: Blueprint;
  readonly space: string;
  readonly scope: ScopeKeys;
  readonly now: number;
  readonly limits: Limits;
}

/** Which ids identify a phase in the provenance of what it writes. */
export interface Execution {
  readonly run_id: string;
  readonly phase_execution_id: string;
  readonly phase_id: string;
}

const SELECTORS = ["id", "type", "filter", "query"] as const;

const SELECTORS_OF: Record<Wire.RetrievalMode, readonly (typeof SELECTORS)[number][]> = {
  key: ["id"],
  filter: ["type", "filter"],
  chronological: ["type"],
  full_text: ["type", "query"],
  semantic: ["type", "filter", "query"],
};

const invalid = (message: string) => new AnnalsError("invalid_input", message);

export function countRequest(target: Target, type?: string): Wire.CountRequest {
  const { blueprint, space, scope, now } = target;
  if (type !== undefined) recordTypeOf(blueprint, { space, record_type: type });
  return defined({
    package: blueprint.package,
    package_version: blueprint.package_version,
    space,
    scope,
    now: timestampOf(now),
    record_type: type,
  });
}

export function readRequest(target: Target, options: ReadOptions): Wire.ReadRequest {
  const { blueprint, space, limits } = target;
  const { mode = modeFor(spaceOf(blueprint, space), options), id, filter, query, limit } = options;
  // A runtime would ignore it, and return more than was asked for.
  const idle = SELECTORS.find(
    (name) => options[name] !== undefined && !SELECTORS_OF[mode].includes(name),
  );
  if (idle) throw invalid(`A ${mode} read takes no ${idle}.`);
  if (filter) checkJson("filter", filter, limits, "recordBytes");
  const request = {
    ...countRequest(target, options.type),
    ...defined({ mode, record_id: id, filter: filter && structuredClone(filter), query, limit }),
  };
  checkRead(blueprint, request);
  return request;
}

function modeFor({ model, retrieval }: Space, options: ReadOptions): Wire.RetrievalMode {
  const firstDeclared = (...modes: Wire.RetrievalMode[]) =>
    modes.find((mode) => retrieval.modes.includes(mode)) ?? modes[0]!;
  if (options.id !== undefined) return "key";
  if (options.query !== undefined)
    return options.filter ? "semantic" : firstDeclared("full_text", "semantic");
  if (options.filter) return "filter";
  return model === "document" ? "key" : firstDeclared("chronological", "filter");
}

/** Every active record. A space that declares no mode for that is read as an operation would. */
export function listingRequest(
  target: Target,
  modes: readonly Wire.RetrievalMode[],
): Wire.ReadRequest {
  const request = countRequest(target);
  const isDocument = spaceOf(target.blueprint, target.space).model === "document";
  if (isDocument && modes.includes("key")) return { ...request, mode: "key" };
  if (modes.includes("chronological")) return { ...request, mode: "chronological" };
  if (modes.includes("filter")) return { ...request, mode: "filter", filter: {} };
  return { ...request, mode: "chronological", annals_operation: "export" };
}

/** A write waits for its package to load, and by then the caller may have changed its own object. */
export function copyOf(input: WriteInput, limits: Limits): WriteInput {
  if (input.content === undefined) return input;
  checkJson("content", input.content, limits, "recordBytes");
  return { ...input, content: JSON.parse(JSON.stringify(input.content)) as Wire.Json };
}

/** Its content is the durable projection. */
export function writeRequest(
  target: Target,
  { content, type, id, ...input }: WriteInput,
  execution: Execution,
): Wire.WriteRequest {
  const { blueprint, space, now, limits } = target;
  const { model, record_types } = spaceOf(blueprint, space);
  const { operation = id !== undefined ? "update" : model === "document" ? "upsert" : "create" } =
    input;
  const isRemoval = operation === "delete" || operation === "archive";
  if (isRemoval && content !== undefined)
    throw invalid(`Give no content to ${operation} a record.`);
  if (type === undefined && record_types.length > 1 && !isRemoval)
    throw invalid(`Give the record's type. The space ${space} takes ${record_types.join(", ")}.`);

  const record_type = type ?? record_types[0]!;
  const harness = { kind: "harness_direct_memory_write", action_kind: "memory_write", operation };
  const request: Wire.WriteRequest = {
    ...countRequest(target),
    ...defined({ record_id: id }),
    operation,
    space_model: model,
    record_type,
    schema_version: recordTypeOf(blueprint, { space, record_type }).version,
    provenance: { harness: { ...harness, ...execution } },
  };
  const change = changeOf(blueprint, { ...request, content }, { now, limits, isDirect: true });
  return "fields" in change
    ? { ...request, content: JSON.parse(change.fields.content) as Wire.Json }
    : request;
}
