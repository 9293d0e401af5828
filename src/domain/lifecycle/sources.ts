/** Which records an operation works from, and how they are read. */
import type { MemoryDescriptor, ReadRequest, WireRecord } from "../ports/memory-runtime.ts";
import { type Operation, spaceOf } from "../records/blueprint.ts";
import { contentHash, instantOf } from "../records/encodings.ts";
import { compareText } from "../text.ts";
import { addTo, reachable, unique } from "../values.ts";
import { ancestorsIn } from "./provenance.ts";
import type { Target } from "./target.ts";

export interface Gathered {
  readonly sources: readonly WireRecord[];
  /** The document that the output replaces. It may be a source too. */
  readonly current: WireRecord | undefined;
}

export const sourcePairsOf = (
  operation: Operation,
): readonly { space: string; record_type?: string }[] =>
  operation.type === "delete" ? operation.targets : operation.inputs;

export function outputDocumentOf({ blueprint, operation }: Target): string | undefined {
  if (operation.type === "delete") return undefined;
  const { space } = operation.output;
  return spaceOf(blueprint, space).model === "document" ? space : undefined;
}

export function spacesToRead(target: Target): string[] {
  const { blueprint, operation, scope } = target;
  if (operation.type === "delete" && operation.cascade_derived_records) {
    return Object.keys(blueprint.spaces).filter((name) =>
      spaceOf(blueprint, name).scope.every((key) => Object.hasOwn(scope, key)),
    );
  }
  const document = outputDocumentOf(target);
  return unique([
    ...sourcePairsOf(operation).map(({ space }) => space),
    ...(document === undefined ? [] : [document]),
  ]);
}

/** A read of all that a space holds, in a mode that it declares if there is one. */
export function listingOf(
  { blueprint, name }: Target,
  space: string,
  { retrieval_modes: served }: MemoryDescriptor,
): Pick<ReadRequest, "mode" | "filter" | "annals_operation"> {
  const { model, retrieval } = spaceOf(blueprint, space);
  const usable = retrieval.modes.filter((mode) => served.includes(mode));
  if (model === "document" && usable.includes("key")) return { mode: "key" };
  if (usable.includes("chronological")) return { mode: "chronological" };
  if (usable.includes("filter")) return { mode: "filter", filter: {} };
  return { mode: "chronological", annals_operation: name };
}

/** `records` are all the active ones of `spacesToRead`. */
export function gatheredFrom(target: Target, records: readonly WireRecord[]): Gathered {
  const { operation } = target;
  const named = records.filter((record) =>
    sourcePairsOf(operation).some(
      ({ space, record_type = record.record_type }) =>
        space === record.space && record_type === record.record_type,
    ),
  );
  const cascades = operation.type === "delete" && operation.cascade_derived_records;
  const document = outputDocumentOf(target);
  return {
    sources: (cascades ? withDerived(named, records) : named).toSorted(inSourceOrder),
    current: records.find(({ space }) => space === document),
  };
}

export function withDerived<Held extends Pick<WireRecord, "id" | "space" | "provenance">>(
  doomed: readonly Held[],
  all: readonly Held[],
): Held[] {
  const [fromId, fromSpace] = [new Map<string, Held[]>(), new Map<string, Held[]>()];
  for (const record of all) {
    for (const { id, space } of ancestorsIn(record.provenance)) {
      if (id !== undefined) addTo(fromId, id, record);
      else if (space !== undefined) addTo(fromSpace, space, record);
    }
  }
  const derivedFrom = ({ id, space }: Held) => [
    ...(fromId.get(id) ?? []),
    ...(fromSpace.get(space) ?? []),
  ];
  return [...reachable(doomed, derivedFrom)];
}

const inSourceOrder = (a: WireRecord, b: WireRecord): number =>
  compareText(a.space, b.space) ||
  compareText(a.record_type, b.record_type) ||
  instantOf(a.created_at) - instantOf(b.created_at) ||
  (a.ordinal ?? 0) - (b.ordinal ?? 0) ||
  compareText(a.id, b.id);

/** Whether a commit made from `before` would now be refused. New sources are no obstacle. */
export function isStale(before: Gathered, now: Gathered): boolean {
  const versionOf = (record: WireRecord | undefined) =>
    record && `${record.space} ${record.id} ${contentHash(record.content)}`;
  const standing = new Set(now.sources.map(versionOf));
  return (
    versionOf(before.current) !== versionOf(now.current) ||
    before.sources.some((source) => !standing.has(versionOf(source)))
  );
}
