/** Which subschemas govern which values. Every branch counts, whether or not a value matches it. */
import type { Json } from "../../../domain/ports/memory-runtime.ts";
import { reachable } from "../../../domain/values.ts";
import { childrenOf, isObject, regExpOf, type SchemaNode } from "./schema-graph.ts";

export type Flag = "x-agentpm-persist" | "x-agentpm-shareable";

const ALWAYS_APPLIED = ["$ref", "allOf"];
export const SAME_VALUE = [
  ...ALWAYS_APPLIED,
  ..."$dynamicRef anyOf oneOf not if then else dependentSchemas dependencies".split(" "),
];

function remembered<T>(compute: (node: SchemaNode) => T): (node: SchemaNode) => T {
  const known = new WeakMap<SchemaNode, T>();
  return (node) => known.get(node) ?? known.set(node, compute(node)).get(node)!;
}

const closureOver = (keywords: readonly string[]) =>
  remembered((node) => [...reachable([node], (one) => childrenOf(one, keywords))]);

/** A schema, and all those that it may apply to the same value. */
export const governing = closureOver(SAME_VALUE);
export const alwaysGoverning = closureOver(ALWAYS_APPLIED);

const patternsOf = remembered((node) =>
  [...(node.below.get("patternProperties") ?? [])].map(
    ([pattern, child]) => [regExpOf(String(pattern)), child] as const,
  ),
);

/** A number is a position in an array. */
function claiming(node: SchemaNode, key: string | number): SchemaNode[] {
  const isItem = typeof key === "number";
  const named = node.below.get(isItem ? "prefixItems" : "properties")?.get(key);
  const matched = isItem ? [] : patternsOf(node).filter(([pattern]) => pattern.test(key));
  const own = [...(named ? [named] : []), ...matched.map(([, child]) => child)];
  return own.length > 0 ? own : childrenOf(node, [isItem ? "items" : "additionalProperties"]);
}

function memberSchemas(node: SchemaNode, key: string | number): SchemaNode[] {
  const isItem = typeof key === "number";
  const rest = childrenOf(node, [isItem ? "unevaluatedItems" : "unevaluatedProperties"]);
  const isLeftOver =
    rest.length > 0 && alwaysGoverning(node).every((one) => claiming(one, key).length === 0);
  return [
    ...claiming(node, key),
    ...(isItem ? childrenOf(node, ["contains"]) : []),
    ...(isLeftOver ? rest : []),
  ];
}

/** From the schemas that govern an object or an array, to those that govern one member of it. */
export const governingMember = (nodes: readonly SchemaNode[], key: string | number) => [
  ...new Set(nodes.flatMap((node) => memberSchemas(node, key)).flatMap(governing)),
];

export const isBarred = (nodes: readonly SchemaNode[], flag: Flag): boolean =>
  nodes.some(({ keywords }) => keywords[flag] === false);

/** Leaves no placeholder. Parts that no schema governs are shared with `value`, which is not changed. */
export function withoutBarred(
  nodes: readonly SchemaNode[],
  value: Json,
  ...flags: readonly Flag[]
): Json | undefined {
  if (flags.some((flag) => isBarred(nodes, flag))) return undefined;
  if (nodes.length === 0) return value;
  const kept = (member: Json, key: string | number) =>
    withoutBarred(governingMember(nodes, key), member, ...flags);
  if (Array.isArray(value)) return (value as Json[]).map(kept).filter((item) => item !== undefined);
  if (!isObject(value)) return value;
  // Unlike assignment, fromEntries makes "__proto__" an ordinary key.
  return Object.fromEntries(
    Object.entries(value).flatMap(([key, member]) => {
      const rest = kept(member, key);
      return rest === undefined ? [] : [[key, rest]];
    }),
  );
}
