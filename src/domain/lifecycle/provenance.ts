/** Where an operation's output came from, as the Harness records it. */
import type { Json, JsonObject, WireRecord } from "../ports/memory-runtime.ts";
import { canonical } from "../records/encodings.ts";
import { byteLength } from "../text.ts";
import { isPlainObject, unique } from "../values.ts";
import type { Target } from "./target.ts";

/** How many generations of sources an output remembers. Each nests three levels deeper. */
const MAX_GENERATIONS = 4;
/** Half of what a record's provenance may take by default. The ids need the rest. */
const MAX_PRESERVED_BYTES = 2 ** 19;
/** The log keeps every version, so a list that grew with each would fill it quadratically. */
const MAX_EARLIER_IDS = 128;

const lifecycleIn = (provenance: Json): JsonObject | undefined =>
  isPlainObject(provenance) && isPlainObject(provenance.harness_lifecycle)
    ? provenance.harness_lifecycle
    : undefined;

const listOf = (value: Json | undefined): readonly Json[] => (Array.isArray(value) ? value : []);

const preservedIn = (provenance: Json) =>
  listOf(lifecycleIn(provenance)?.preserved_source_provenance);

export function provenanceOf(
  { blueprint, name }: Target,
  sources: readonly WireRecord[],
  preserves: boolean,
): JsonObject {
  const preserved = preserves ? preservedOf(sources) : undefined;
  return {
    harness_lifecycle: {
      kind: "harness_memory_lifecycle_operation",
      operation: name,
      operation_identity: `${blueprint.package}/operations/${name}`,
      source_record_ids: sources.map(({ id }) => id),
      source_records: sources.map((source) => ({
        package: source.package,
        package_version: source.package_version,
        space: source.space,
        record_type: source.record_type,
        id: source.id,
        scope_hash: source.scope_hash,
      })),
      ...(preserved && { preserved_source_provenance: preserved }),
    },
  };
}

/** The oldest generations go first. */
function preservedOf(sources: readonly WireRecord[]): Json[] | undefined {
  for (let older = MAX_GENERATIONS - 1; older >= 0; older--) {
    const preserved = sources.map(({ provenance }) => pruned(provenance, older));
    if (byteLength(canonical(preserved)) <= MAX_PRESERVED_BYTES) return preserved;
  }
  return undefined;
}

function pruned(provenance: Json, generations: number): Json {
  const { preserved_source_provenance: preserved, ...own } = lifecycleIn(provenance) ?? {};
  if (preserved === undefined) return provenance;
  // A record that is refreshed in place would push its origin out with copies of one entry.
  const older = listOf(preserved).flatMap((entry) =>
    stepOf(entry) === stepOf(provenance) ? preservedIn(entry) : [entry],
  );
  return {
    ...(provenance as JsonObject),
    harness_lifecycle:
      generations === 0
        ? own
        : { ...own, preserved_source_provenance: older.map((e) => pruned(e, generations - 1)) },
  };
}

function stepOf(provenance: Json): string {
  const { operation_identity = null, source_record_ids = null } = lifecycleIn(provenance) ?? {};
  return canonical([operation_identity, source_record_ids]);
}

/** Without an id, it stands for any record of the space. */
export type Ancestor = { readonly space?: string; readonly id?: string };

function ancestorIn(entry: Json): Ancestor {
  const { space, id } = isPlainObject(entry) ? entry : ({} as JsonObject);
  return { ...(typeof space === "string" && { space }), ...(typeof id === "string" && { id }) };
}

/** Its sources, theirs as far as they were preserved, and those of the versions that it replaced. */
export function ancestorsIn(provenance: Json): Ancestor[] {
  const { source_records, source_record_ids, annals_earlier_sources } =
    lifecycleIn(provenance) ?? {};
  const spaces = new Map(
    listOf(source_records)
      .map(ancestorIn)
      .map(({ id, space = null }) => [id, space]),
  );
  return [
    ...listOf(source_record_ids).flatMap((id) =>
      typeof id === "string" ? ancestorIn({ id, space: spaces.get(id) ?? null }) : [],
    ),
    ...preservedIn(provenance).flatMap(ancestorsIn),
    ...listOf(annals_earlier_sources).map(ancestorIn),
  ];
}

/** An output is made from the record that it replaces too, so it keeps that record's ancestors. */
export function withAncestorsOf(replaced: WireRecord, provenance: JsonObject): JsonObject {
  const keyOf = ({ space, id }: Ancestor) => id ?? canonical([space ?? null]);
  const known = new Set([replaced.id, ...ancestorsIn(provenance).map(keyOf)]);
  const lost = new Map(ancestorsIn(replaced.provenance).map((one) => [keyOf(one), one]));
  const earlier = [...lost].flatMap(([key, one]) => (known.has(key) ? [] : one));
  if (earlier.length === 0) return provenance;
  const named = new Set(earlier.filter(({ id }) => id !== undefined).slice(0, MAX_EARLIER_IDS));
  const spaces = unique(earlier.flatMap((one) => (named.has(one) ? [] : (one.space ?? []))));
  const annals_earlier_sources = [...named, ...spaces.map((space) => ({ space }))];
  return { harness_lifecycle: { ...lifecycleIn(provenance), annals_earlier_sources } };
}
