/** From the sources of one firing to what is asked of the generator, and to its one commit. */
import { checkJson, DEFAULT_LIMITS } from "../limits.ts";
import type { Json, LifecycleCommit, WireRecord, WriteRequest } from "../ports/memory-runtime.ts";
import { type Operation, type Pair, recordTypeOf, spaceOf } from "../records/blueprint.ts";
import { canonical, contentHash } from "../records/encodings.ts";
import { defined, unique } from "../values.ts";
import type { GenerateRequest } from "./generate.ts";
import { provenanceOf, withAncestorsOf } from "./provenance.ts";
import { type Gathered, outputDocumentOf } from "./sources.ts";
import { partitionOf, type Target } from "./target.ts";

type Generating = Exclude<Operation, { type: "delete" }>;
export type Writes = Pick<
  LifecycleCommit,
  "expected_sources" | "output_writes" | "source_mutations"
>;

const copyOf = (content: Json) => JSON.parse(canonical(content)) as Json;

export function draftsNeeded({ operation: { type } }: Target, { sources }: Gathered): number {
  if (type === "delete") return 0;
  return type === "consolidate" ? 1 : sources.length;
}

export const lacksExpiry = ({ operation }: Target, { sources }: Gathered): boolean =>
  operation.type !== "delete" &&
  operation.source_handling === "retain_until_expiration" &&
  sources.some(({ expires_at }) => !expires_at);

/** Sources that are transformed into one document are folded into it, each draft replacing the last. */
export function nextRequest(
  target: Target,
  { sources, current }: Gathered,
  drafts: readonly Json[],
): Omit<GenerateRequest, "signal"> {
  const { type, description, output } = target.operation as Generating;
  const replaced =
    drafts.length > 0 && outputDocumentOf(target) !== undefined
      ? { record_type: output.record_type, content: drafts.at(-1)! }
      : current;
  return defined({
    operation: target.name,
    description,
    sources: (type === "consolidate" ? sources : [sources[drafts.length]!]).map((source) => ({
      id: source.id,
      space: source.space,
      recordType: source.record_type,
      content: copyOf(source.content),
      createdAt: source.created_at,
      updatedAt: source.updated_at,
    })),
    recordType: output.record_type,
    schema: recordTypeOf(target.blueprint, output).schema,
    current: replaced && { recordType: replaced.record_type, content: copyOf(replaced.content) },
  });
}

/** What may be stored of a generator's answer. Throws if it breaks the contract. */
export function draftOf({ blueprint, operation }: Target, answer: unknown): Json {
  // How large a record may be is for its runtime to say.
  checkJson("content", answer, { ...DEFAULT_LIMITS, recordBytes: Infinity }, "recordBytes");
  const { output } = operation as Generating;
  return copyOf(recordTypeOf(blueprint, output).durable(answer as Json));
}

export function writesOf(
  target: Target,
  { sources, current }: Gathered,
  drafts: readonly Json[],
  now: string,
): Writes {
  const { blueprint, operation } = target;
  const to = ({ space, record_type }: Pair) => ({
    ...partitionOf(target, space),
    now,
    space_model: spaceOf(blueprint, space).model,
    record_type,
  });
  const deletion = (record: WireRecord): WriteRequest => ({
    ...to(record),
    // Its own, because an adopted record may be of a type that the package does not declare.
    schema_version: record.schema_version,
    operation: "delete",
    record_id: record.id,
    provenance: {},
  });
  const expected_sources = unique([...sources, ...(current ? [current] : [])]).map((record) => ({
    ...partitionOf(target, record.space),
    record_id: record.id,
    content_hash: contentHash(record.content),
  }));
  if (operation.type === "delete")
    return { expected_sources, output_writes: [], source_mutations: sources.map(deletion) };

  const output = (content: Json, from: readonly WireRecord[], old?: WireRecord): WriteRequest => {
    const provenance = provenanceOf(target, from, operation.preserve_provenance);
    return {
      ...to(operation.output),
      schema_version: recordTypeOf(blueprint, operation.output).version,
      ...(old ? { operation: "update", record_id: old.id } : { operation: "create" }),
      content,
      provenance: old ? withAncestorsOf(old, provenance) : provenance,
    };
  };
  const inPlace = operation.output_mode === "replace_input";
  return {
    expected_sources,
    output_writes:
      operation.type === "consolidate" || outputDocumentOf(target) !== undefined
        ? [output(drafts.at(-1)!, sources, current)]
        : sources.map((source, at) => output(drafts[at]!, [source], inPlace ? source : undefined)),
    // A document that is its own source has become the output, and must not be deleted after it.
    source_mutations:
      operation.source_handling === "delete_after_success"
        ? sources.filter((source) => source !== current).map(deletion)
        : [],
  };
}

/** By how many records the writes change a space. */
export function growthOf({ output_writes, source_mutations }: Writes, space: string): number {
  const here = [...output_writes, ...source_mutations].filter((write) => write.space === space);
  const all = (operation: string) => here.filter((write) => write.operation === operation).length;
  return all("create") - all("delete");
}
