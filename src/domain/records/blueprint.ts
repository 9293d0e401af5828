/** An AgentPM Memory Blueprint that has been loaded and found sound. Fields are spelled as in its manifest. */
import { AnnalsError } from "../errors.ts";
import type { ScopeKeys } from "../keys.ts";
import type {
  BoundSpace,
  Json,
  PackageId,
  RetrievalMode,
  SpaceModel,
} from "../ports/memory-runtime.ts";
import { quoted } from "../text.ts";
import { unique } from "../values.ts";

export interface Blueprint extends PackageId {
  readonly description: string;
  readonly root?: string | undefined;
  readonly scopes: Readonly<Record<string, { readonly description: string }>>;
  readonly record_types: Readonly<Record<string, RecordType>>;
  readonly spaces: Readonly<Record<string, Space>>;
  readonly operations: Readonly<Record<string, Operation>>;
}

export interface RecordType {
  readonly version: string;
  readonly description: string;
  readonly schema: Json;
  /** Without what may not be stored. Throws a `contract_violation` that names fields and no values. */
  durable(content: Json): Json;
  /** Without what may not be shared or stored. Nothing, if that is all of it. */
  shareable(content: Json): Json | undefined;
}

export interface Space {
  readonly description: string;
  readonly model: SpaceModel;
  readonly record_types: readonly string[];
  readonly scope: readonly string[];
  readonly retrieval: { readonly modes: readonly RetrievalMode[] };
  readonly capacity?: { readonly max_records: number } | undefined;
  readonly retention?:
    | { readonly ttl: string; readonly on_expire: "delete" | "archive" }
    | undefined;
  readonly constraints?: { readonly append_only?: boolean | undefined } | undefined;
}

export interface Pair {
  readonly space: string;
  readonly record_type: string;
}

export type Trigger =
  | { readonly type: "external" }
  | { readonly type: "record_count"; readonly space: string; readonly threshold: number }
  | { readonly type: "capacity"; readonly space: string }
  | { readonly type: "interval"; readonly every: string };

export type Operation = { readonly description: string; readonly trigger: Trigger } & (
  | {
      readonly type: "consolidate" | "transform";
      readonly inputs: readonly Pair[];
      readonly output: Pair;
      readonly output_mode?: "create" | "replace_input" | undefined;
      readonly source_handling: "retain" | "retain_until_expiration" | "delete_after_success";
      readonly preserve_provenance: boolean;
    }
  | {
      readonly type: "delete";
      readonly targets: readonly { readonly space: string }[];
      readonly cascade_derived_records: boolean;
    }
);

function declared<T>(
  blueprint: Blueprint,
  what: string,
  all: Readonly<Record<string, T>>,
  name: string,
): T {
  if (Object.hasOwn(all, name)) return all[name]!;
  throw new AnnalsError(
    "contract_violation",
    `${blueprint.package} has no ${what} ${quoted(name)}. It has ${Object.keys(all).join(", ") || "none"}.`,
  );
}

export const spaceOf = (blueprint: Blueprint, name: string): Space =>
  declared(blueprint, "space", blueprint.spaces, name);

export const operationOf = (blueprint: Blueprint, name: string): Operation =>
  declared(blueprint, "operation", blueprint.operations, name);

export function recordTypeOf(blueprint: Blueprint, { space, record_type }: Pair): RecordType {
  const permitted = spaceOf(blueprint, space).record_types;
  if (permitted.includes(record_type)) return blueprint.record_types[record_type]!;
  throw new AnnalsError(
    "contract_violation",
    `The space ${space} does not take ${quoted(record_type)} records. It takes ${permitted.join(", ")}.`,
  );
}

/** Every space that it reads, writes or watches. */
export function spacesOf(operation: Operation): string[] {
  const named =
    operation.type === "delete" ? operation.targets : [...operation.inputs, operation.output];
  const watched = "space" in operation.trigger ? [operation.trigger] : [];
  return unique([...named, ...watched].map(({ space }) => space));
}

export const scopeKeysOf = (blueprint: Blueprint, operation: Operation): string[] =>
  unique(spacesOf(operation).flatMap((name) => spaceOf(blueprint, name).scope));

export function checkScope(scope: ScopeKeys, keys: readonly string[], owner: string): void {
  const isSet = (key: string) =>
    Object.hasOwn(scope, key) && typeof scope[key] === "string" && scope[key] !== "";
  if (Object.keys(scope).length === keys.length && keys.every(isSet)) return;
  throw new AnnalsError(
    "contract_violation",
    `The scope of ${owner} must have a value for ${keys.join(" and ")}, and no other key.`,
  );
}

/** A space as a host describes it to a runtime. `binding` is `global` or `phase:` and an id. */
export function boundSpace(blueprint: Blueprint, name: string, binding = "global"): BoundSpace {
  const { model, description, scope, retrieval, constraints, record_types } = spaceOf(
    blueprint,
    name,
  );
  return {
    package: blueprint.package,
    package_version: blueprint.package_version,
    space: name,
    model,
    description,
    root: blueprint.root,
    binding_scope: binding,
    scope_keys: scope,
    retrieval_modes: retrieval.modes,
    append_only: constraints?.append_only || undefined,
    record_types: record_types.map((type) => {
      const { version, schema } = blueprint.record_types[type]!;
      return { name: type, schema_version: version, content_schema: schema };
    }),
  };
}
