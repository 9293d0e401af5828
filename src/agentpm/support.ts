/** Why a space or an operation cannot be used, given a runtime and some scope values. */
import type { ScopeKeys } from "../domain/keys.ts";
import type { MemoryDescriptor, RetrievalMode } from "../domain/ports/memory-runtime.ts";
import {
  type Blueprint,
  operationOf,
  type Space,
  spaceOf,
  spacesOf,
} from "../domain/records/blueprint.ts";

export const usableModes = ({ retrieval }: Space, descriptor: MemoryDescriptor): RetrievalMode[] =>
  retrieval.modes.filter((mode) => descriptor.retrieval_modes.includes(mode));

interface Offer {
  readonly blueprint: Blueprint;
  readonly descriptor: MemoryDescriptor;
}

export function whyUnusable({ blueprint, descriptor }: Offer, name: string): string | undefined {
  const space = spaceOf(blueprint, name);
  const { model, retention, capacity, constraints, retrieval } = space;
  const lacking = [
    !descriptor.space_models.includes(model) && `the ${model} model`,
    retention &&
      !descriptor.retention_actions.includes(retention.on_expire) &&
      `${retention.on_expire} on expiry`,
    capacity && !descriptor.capacity && "capacity",
    constraints?.append_only && !descriptor.constraints.includes("append_only") && "append_only",
    usableModes(space, descriptor).length === 0 && `${retrieval.modes.join(" or ")} reads`,
  ].filter(Boolean);
  if (lacking.length === 0) return undefined;
  return `The space ${name} needs ${lacking.join(" and ")}, which its runtime does not offer.`;
}

/** An operation must not work on a space whose rules its runtime would not keep. */
export const whyInoperable = (offer: Offer, name: string): string | undefined =>
  spacesOf(operationOf(offer.blueprint, name))
    .map((space) => whyUnusable(offer, space))
    .find(Boolean);

export const missingKeys = (keys: readonly string[], scopes: ScopeKeys): string[] =>
  keys.filter((key) => !Object.hasOwn(scopes, key));

export function whyUnresolved(what: string, keys: readonly string[], scopes: ScopeKeys) {
  const missing = missingKeys(keys, scopes);
  if (missing.length === 0) return undefined;
  return `${what} needs a value for the scope ${missing.join(" and ")}.`;
}
