/** Where ajv, left alone, would differ from JSON Schema 2020-12. */
import type { FuncKeywordDefinition } from "ajv/dist/2020.js";
import type { Json } from "../../../domain/ports/memory-runtime.ts";
import { canonical } from "../../../domain/records/encodings.ts";
import type { FileRef } from "../files/errors.ts";
import { childrenOf, isObject, schemaGraph, type SchemaNode } from "./schema-graph.ts";

/** Unknown to the draft, so mere annotations. With `$async`, ajv would pass anything. */
const EXTENSIONS = ["$async", "id", "nullable"];

/** ajv misses some anchors, and takes some dynamic references for the root. It gets plain pointers. */
const REFERRING = ["$ref", "$dynamicRef", "$id", "$anchor", "$dynamicAnchor"];

const escaped = (step: PropertyKey) =>
  encodeURIComponent(String(step).replaceAll("~", "~0").replaceAll("/", "~1"));

const referenceTo = ({ at }: SchemaNode) => ({ $ref: ["#", ...at.map(escaped)].join("/") });

/** A copy that means to ajv what the schema means to the draft. */
export function asDrafted(file: FileRef, schema: Json): Json {
  const copy = structuredClone(schema);
  for (const node of schemaGraph(file, copy)) {
    const keywords: Record<string, Json> = node.keywords;
    for (const keyword of [...EXTENSIONS, ...REFERRING]) delete keywords[keyword];
    const { allOf = [], properties, patternProperties } = keywords;
    const references = childrenOf(node, ["$ref", "$dynamicRef"]).map(referenceTo);
    if (references.length > 0) keywords.allOf = [allOf, references].flat();
    // ajv skips a property of this name.
    if (isObject(properties) && Object.hasOwn(properties, "__proto__"))
      keywords.patternProperties = {
        ...(isObject(patternProperties) && patternProperties),
        "^__proto__$": properties["__proto__"]!,
      };
  }
  return copy;
}

/** The number as digits and a power of ten, as it was written. */
function decimalOf(number: number): [digits: bigint, exponent: number] {
  const [mantissa = "", exponent] = number.toExponential().split("e");
  const [whole = "", fraction = ""] = mantissa.split(".");
  return [BigInt(whole + fraction), Number(exponent) - fraction.length];
}

/** In binary, 19.99 is no multiple of 0.01. */
function isMultiple(value: number, step: number): boolean {
  const [[a, aExponent], [b, bExponent]] = [decimalOf(value), decimalOf(step)];
  const scale = 10n ** BigInt(Math.abs(aExponent - bExponent));
  return (aExponent > bExponent ? (a * scale) % b : a % (b * scale)) === 0n;
}

function oneOf(allowed: readonly Json[]) {
  const texts = new Set(allowed.map(canonical));
  return (value: Json) => texts.has(canonical(value));
}

/** ajv's own equality throws on, or misjudges, objects with keys such as `valueOf` or `constructor`. */
export const DRAFT_KEYWORDS: readonly (FuncKeywordDefinition & { keyword: string })[] = [
  {
    keyword: "const",
    errors: false,
    error: { message: ({ schema }) => `must be ${JSON.stringify(schema)}` },
    compile: (only: Json) => oneOf([only]),
  },
  {
    keyword: "enum",
    errors: false,
    error: { message: ({ schema }) => `must be one of ${JSON.stringify(schema)}` },
    compile: oneOf,
  },
  {
    keyword: "uniqueItems",
    type: "array",
    errors: false,
    error: { message: "must not have an item twice" },
    compile: (isOn: boolean) => (items: Json[]) =>
      !isOn || new Set(items.map(canonical)).size === items.length,
  },
  {
    keyword: "multipleOf",
    type: "number",
    errors: false,
    error: { message: ({ schema }) => `must be a multiple of ${String(schema)}` },
    compile: (step: number) => (value: number) => isMultiple(value, step),
  },
];
