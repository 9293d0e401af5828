/** Every subschema of a content schema, with its references resolved. Nothing is fetched. */
import type { Json, JsonObject } from "../../../domain/ports/memory-runtime.ts";
import { quoted } from "../../../domain/text.ts";
import { isPlainObject } from "../../../domain/values.ts";
import { type FieldPath, type FileRef, fileError } from "../files/errors.ts";

export interface SchemaNode {
  /** `true` and `false` have none. */
  readonly keywords: JsonObject;
  readonly isFalse: boolean;
  readonly at: FieldPath;
  /** Subschemas by keyword, then by name or position. A reference's target counts among them. */
  readonly below: Map<string, Map<string | number, SchemaNode>>;
}

const HOLDS_ONE = `not if then else additionalProperties unevaluatedProperties propertyNames
  items unevaluatedItems contains contentSchema`.split(/\s+/);
const HOLDS_MANY = `allOf anyOf oneOf prefixItems properties patternProperties dependentSchemas
  dependencies $defs definitions`.split(/\s+/);

/** What relative references start from in a schema with no `$id`. It is only ever compared. */
const BASE = "schema:/content";

export const isObject = (value: Json | undefined): value is JsonObject => isPlainObject(value);

export const childrenOf = (node: SchemaNode, keywords: readonly string[]): SchemaNode[] =>
  keywords.flatMap((keyword) => [...(node.below.get(keyword)?.values() ?? [])]);

export const stepsOf = (pointer: string): string[] =>
  pointer
    .split("/")
    .slice(1)
    .map((step) => step.replaceAll("~1", "/").replaceAll("~0", "~"));

/** Unicode mode refuses needless escapes such as `\-`, which AgentPM's own engine takes. */
export function regExpOf(pattern: string): RegExp {
  try {
    return new RegExp(pattern, "u");
  } catch {
    return new RegExp(pattern);
  }
}

function membersOf(value: Json | undefined): [string | number, Json][] {
  if (Array.isArray(value)) return [...(value as Json[]).entries()];
  return isObject(value) ? Object.entries(value) : [];
}

/** The root comes first. */
export function schemaGraph(file: FileRef, schema: Json): [SchemaNode, ...SchemaNode[]] {
  const byPlace = new Map<string, SchemaNode>();
  const byUri = new Map<string, SchemaNode>();
  const bases = new Map<SchemaNode, string>();

  function split(reference: string, base: string, at: FieldPath): [string, string] {
    try {
      const { href, hash } = new URL(reference, base);
      return [href.split("#")[0]!, decodeURIComponent(hash.slice(1))];
    } catch (cause) {
      throw fileError(file, at, "is not a URI reference. Correct it.", cause);
    }
  }

  function register(uri: string, node: SchemaNode): void {
    if ((byUri.get(uri) ?? node) !== node)
      throw fileError(file, node.at, "repeats another schema's $id or anchor. Rename one of them.");
    byUri.set(uri, node);
  }

  function visit(value: Json, at: FieldPath, outerBase: string): SchemaNode {
    const place = JSON.stringify(at.map(String));
    if (byPlace.has(place)) return byPlace.get(place)!;
    const keywords = isObject(value) ? value : {};
    const node: SchemaNode = { keywords, isFalse: value === false, at, below: new Map() };
    const { $id, $anchor, $dynamicAnchor } = keywords;
    const [base] = typeof $id === "string" ? split($id, outerBase, [...at, "$id"]) : [outerBase];
    byPlace.set(place, node);
    bases.set(node, base);
    if (at.length === 0 || $id !== undefined) register(base, node);
    for (const anchor of [$anchor, $dynamicAnchor])
      if (typeof anchor === "string") register(`${base}#${anchor}`, node);
    for (const [keyword, held] of Object.entries(keywords)) {
      if (HOLDS_ONE.includes(keyword))
        node.below.set(keyword, new Map([[0, visit(held, [...at, keyword], base)]]));
      if (!HOLDS_MANY.includes(keyword)) continue;
      const members = membersOf(held).map(
        ([key, member]) => [key, visit(member, [...at, keyword, key], base)] as const,
      );
      node.below.set(keyword, new Map(members));
    }
    return node;
  }

  function follow(uri: string, fragment: string): SchemaNode | undefined {
    if (!fragment.startsWith("/")) return byUri.get(fragment ? `${uri}#${fragment}` : uri);
    const resource = byUri.get(uri);
    const steps = stepsOf(fragment);
    const target = steps.reduce<Json | undefined>(
      (held, step) => membersOf(held).find(([key]) => String(key) === step)?.[1],
      resource?.keywords,
    );
    const isSchema = isObject(target) || typeof target === "boolean";
    return resource && isSchema ? visit(target, [...resource.at, ...steps], uri) : undefined;
  }

  function link(node: SchemaNode, keyword: "$ref" | "$dynamicRef"): void {
    const reference = node.keywords[keyword];
    if (typeof reference !== "string") return;
    const at = [...node.at, keyword];
    const [uri, fragment] = split(reference, bases.get(node)!, at);
    const target = follow(uri, fragment);
    if (!target) {
      const problem = `is ${quoted(reference)}, which is nothing in this file. Put its target under $defs, as no other file is read.`;
      throw fileError(file, at, problem);
    }
    const isRival = (other: SchemaNode) =>
      other !== target && other.keywords.$dynamicAnchor === fragment;
    if (keyword === "$dynamicRef" && [...byPlace.values()].some(isRival))
      throw fileError(file, at, "could mean several schemas. Use $ref to name one of them.");
    node.below.set(keyword, new Map([[0, target]]));
  }

  const root = visit(schema, [], BASE);
  // A reference may lead under an unknown keyword, and what it adds there is linked in its turn.
  for (const node of byPlace.values()) {
    link(node, "$ref");
    link(node, "$dynamicRef");
  }
  return [root, ...[...byPlace.values()].slice(1)];
}
