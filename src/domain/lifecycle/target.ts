import type { ScopeKeys } from "../keys.ts";
import type { MemoryDescriptor, PackageId, Partition } from "../ports/memory-runtime.ts";
import { type Blueprint, type Operation, spaceOf } from "../records/blueprint.ts";

/** One operation in one scope: what has a trigger state, and runs one at a time. */
export interface Target {
  readonly blueprint: Blueprint;
  readonly name: string;
  readonly operation: Operation;
  /** The keys of every space that the operation names. */
  readonly scope: ScopeKeys;
}

export const narrowed = (scope: ScopeKeys, keys: readonly string[]): ScopeKeys =>
  Object.fromEntries(keys.map((key) => [key, scope[key]!]));

export const packageIn = ({ blueprint }: Target): PackageId => ({
  package: blueprint.package,
  package_version: blueprint.package_version,
});

export const partitionOf = (target: Target, space: string): Partition => ({
  ...packageIn(target),
  space,
  scope: narrowed(target.scope, spaceOf(target.blueprint, space).scope),
});

export function whyUnsupported(
  { type }: Operation,
  descriptor: MemoryDescriptor,
  canGenerate: boolean,
  whyNoGenerator = "Configure a model, or give a generate function.",
): string | undefined {
  const lacking = (["durable_trigger_state", "atomic_batches"] as const).filter(
    (capability) => !descriptor[capability],
  );
  if (lacking.length > 0)
    return `The runtime lacks ${lacking.join(" and ")}, which operations need. Route the package to another runtime.`;
  if (type === "delete" || canGenerate) return undefined;
  return `A ${type} operation writes new content. ${whyNoGenerator}`;
}
