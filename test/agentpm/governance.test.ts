import { describe, expect, it } from "vitest";
import { contentRules } from "../../src/adapters/agentpm/blueprints/content.ts";

const rulesOf = (schema) => contentRules({ root: "pkg", path: "note.json" }, schema);

function failureOf(run: () => unknown) {
  try {
    run();
  } catch (error) {
    return error;
  }
  throw new Error("Nothing was thrown.");
}

const GONE = { "x-agentpm-persist": false };
const PIN = { properties: { pin: GONE } };
const [BOTH, KEPT] = [{ a: 1, pin: 2 }, { a: 1 }];

// prettier-ignore
const WALKS: [string, object, unknown, unknown][] = [
  ["properties", PIN, BOTH, KEPT],
  ["a null", PIN, { pin: null }, {}],
  ["a parent, whatever its child says", { properties: { pin: { ...GONE, properties: { b: { "x-agentpm-persist": true } } } } }, { a: 1, pin: { b: 1 } }, KEPT],
  ["allOf", { allOf: [{}, PIN] }, BOTH, KEPT],
  ["a branch of anyOf that does not match", { anyOf: [{}, { type: "string", ...PIN }] }, BOTH, KEPT],
  ["a branch of oneOf that does not match", { oneOf: [{}, { type: "string", ...PIN }] }, BOTH, KEPT],
  ["else", { if: true, else: PIN }, BOTH, KEPT],
  ["if", { if: PIN, else: true }, BOTH, KEPT],
  ["not", { not: { type: "string", ...PIN } }, BOTH, KEPT],
  ["dependentSchemas", { dependentSchemas: { absent: PIN } }, BOTH, KEPT],
  ["dependencies", { dependencies: { a: PIN, b: ["c"] } }, BOTH, KEPT],
  ["additionalProperties", { properties: { a: {} }, additionalProperties: GONE }, BOTH, KEPT],
  ["patternProperties", { patternProperties: { "^p": GONE } }, BOTH, KEPT],
  ["a pattern over a named property", { properties: { pin: {} }, patternProperties: { "^p": GONE } }, BOTH, KEPT],
  ["what no pattern claims", { patternProperties: { "^a": {} }, additionalProperties: GONE }, BOTH, KEPT],
  ["unevaluatedProperties", { allOf: [{ properties: { a: {} } }], unevaluatedProperties: GONE }, BOTH, KEPT],
  ["items", { items: PIN }, [BOTH, BOTH], [KEPT, KEPT]],
  ["whole items", { items: GONE }, [1, 2], []],
  ["items after a prefix", { prefixItems: [{}], items: GONE }, [1, 2, 3], [1]],
  ["inside prefixItems", { prefixItems: [PIN] }, [BOTH, BOTH], [KEPT, BOTH]],
  ["the end of a tuple", { prefixItems: [{}, GONE], items: false }, [1, 2], [1]],
  ["unevaluatedItems", { prefixItems: [{}], unevaluatedItems: GONE }, [1, 2], [1]],
  ["contains", { contains: PIN }, [BOTH], [KEPT]],
  ["$defs", { properties: { pin: { $ref: "#/$defs/a~1b%20c" } }, $defs: { "a/b c": GONE } }, BOTH, KEPT],
  ["a mark beside $ref", { properties: { pin: { $ref: "#/$defs/any", ...GONE } }, $defs: { any: true } }, BOTH, KEPT],
  ["a target under an unknown keyword", { $ref: "#/parts/one", parts: { one: { $ref: "#/parts/two" }, two: PIN } }, BOTH, KEPT],
  ["$anchor", { $ref: "#pin", $defs: { x: { $anchor: "pin", ...PIN } } }, BOTH, KEPT],
  ["an embedded resource", { $id: "urn:notes:a", $ref: "urn:notes:b", $defs: { x: {}, b: { $id: "urn:notes:b", properties: { pin: { $ref: "#/$defs/x" } }, $defs: { x: GONE } } } }, BOTH, KEPT],
  ["recursion", { properties: { pin: GONE, next: { $ref: "#" } } }, { next: { next: BOTH } }, { next: { next: KEPT } }],
  ["$dynamicRef", { $dynamicAnchor: "n", properties: { pin: GONE, next: { $dynamicRef: "#n" } } }, { next: BOTH }, { next: KEPT }],
];

describe.each(WALKS)("the walk through %s", (_, schema, content, expected) => {
  it("drops what is marked, under each keyword apart, and leaves the input alone", () => {
    const before = structuredClone(content);
    const stored = rulesOf(schema);
    const shared = rulesOf(JSON.parse(JSON.stringify(schema).replaceAll("persist", "shareable")));
    expect(stored.durable(content)).toStrictEqual(expected);
    expect(stored.shareable(content)).toStrictEqual(expected);
    expect(shared.shareable(content)).toStrictEqual(expected);
    expect(shared.durable(content)).toStrictEqual(before);
    expect(content).toStrictEqual(before);
  });
});

// prettier-ignore
it.each([
  [{ properties: { a: { "x-agentpm-persit": false } } }, "properties.a.x-agentpm-persit is not a known keyword"],
  [{ $defs: { a: { "x-agentpm-persist": "false" } } }, "$defs.a.x-agentpm-persist is invalid"],
  [{ "x-agentpm-data-class": "secret" }, "x-agentpm-data-class is invalid"],
  [{ "x-agentpm-sensitivity": "medium" }, "x-agentpm-sensitivity is invalid"],
  [{ ...PIN, required: ["pin"] }, 'required lists "pin"'],
  [{ allOf: [{ required: ["pin"] }, { properties: { pin: { $ref: "#/$defs/p" } } }], $defs: { p: GONE } }, 'allOf[0].required lists "pin"'],
  [{ prefixItems: [GONE, {}], items: false }, "would shift the items"],
  [{ prefixItems: [GONE] }, "would shift the items"],
  [{ propertyNames: GONE }, "cannot be dropped alone"],
  [{ contentSchema: PIN }, "cannot be dropped alone"],
  [{ additionalItems: GONE }, "additionalItems is not part of"],
  [{ $ref: "other.json" }, "no other file is read"],
  [{ $ref: "https://schemas.invalid/note" }, "no other file is read"],
  [{ $ref: "#/$defs/absent" }, "nothing in this file"],
  [{ $defs: { a: { $anchor: "x" }, b: { $anchor: "x" } } }, "$defs.b repeats another"],
  [{ $dynamicAnchor: "n", items: { $dynamicRef: "#n" }, $defs: { b: { $id: "b", $dynamicAnchor: "n" } } }, "could mean several"],
  [{ anyOf: [{ $ref: "#" }] }, "without end"],
  [{ properties: { a: { type: "text" } } }, "properties.a.type is not valid JSON Schema"],
  [{ pattern: "(" }, "pattern is not a regular expression"],
  [{ $schema: "http://json-schema.org/draft-07/schema#" }, "$schema names another draft"],
  [[], "is not valid JSON Schema"],
])("refuses the schema %j", (schema, message) => {
  const error = failureOf(() => rulesOf(schema));
  expect(error.code).toBe("package_invalid");
  expect(error.message).toContain("note.json");
  expect(error.message).toContain(message);
});

// prettier-ignore
it.each([
  [{ format: "email", type: "string" }, "not an address", 1],
  [{ $anchor: "top", type: "array", items: { $ref: "#top" } }, [[]], [1]],
  [{ items: { $dynamicRef: "#n" }, $defs: { n: { $dynamicAnchor: "n", type: "number" } } }, [1], [[]]],
  [{ $ref: "#/$defs/a", unevaluatedProperties: false, $defs: { a: { properties: { a: {} } } } }, KEPT, BOTH],
  [{ multipleOf: 0.01 }, 19.99, 19.991],
  [{ $async: true, id: "x", type: "string" }, "a", 1],
  [{ type: "string", nullable: true }, "a", null],
  [{ pattern: "^a\\-b$" }, "a-b", "ab"],
  [{ required: ["constructor"] }, { constructor: 1 }, {}],
  [{ uniqueItems: true }, [{ valueOf: 1 }, { valueOf: 2 }], [{ constructor: {} }, { constructor: {} }]],
  [{ enum: [{ a: 1, toString: 2 }] }, { toString: 2, a: 1 }, { a: 1, toString: 3 }],
  [{ const: { "x-agentpm-other": 1 } }, { "x-agentpm-other": 1 }, {}],
  [{ properties: { ["__proto__"]: { type: "string" } } }, { ["__proto__"]: "a" }, { ["__proto__"]: 1 }],
])("validates as the draft does under %j", (schema, good, bad) => {
  const rules = rulesOf(schema);
  expect(JSON.stringify(rules.durable(good))).toBe(JSON.stringify(good));
  expect(failureOf(() => rules.durable(bad)).code).toBe("contract_violation");
});

it("treats __proto__ as any other key", () => {
  const rules = rulesOf({ additionalProperties: PIN });
  const kept = rules.durable(JSON.parse('{"__proto__":{"pin":1,"a":1}}'));
  expect(JSON.stringify(kept)).toBe('{"__proto__":{"a":1}}');
  expect(Object.getPrototypeOf(kept)).toBe(Object.prototype);
});

it("names fields, and neither values nor the keys of what may not be stored", () => {
  const rules = rulesOf({
    required: ["text"],
    additionalProperties: false,
    properties: {
      tags: { items: { enum: ["a"] } },
      logins: { ...GONE, additionalProperties: { type: "number" } },
    },
  });
  const content = { tags: ["a", "hidden"], logins: { hidden: "hidden" }, extra: "hidden" };
  const error = failureOf(() => rules.durable(content));
  expect(new Set(error.details.fields)).toEqual(
    new Set(["content.text", "content.extra", "content.tags[1]", "content.logins.*"]),
  );
  expect(error.message).toContain('content.tags[1] must be one of ["a"]');
  expect(JSON.stringify([error.message, error])).not.toContain("hidden");
});

it("validates again after dropping", () => {
  const error = failureOf(() => rulesOf({ ...PIN, minProperties: 2 }).durable(BOTH));
  expect(error.code).toBe("contract_violation");
  expect(error.message).toContain("Without what may not be stored");
});

it("has nothing to store or share when the whole is barred", () => {
  expect(failureOf(() => rulesOf(GONE).durable(KEPT)).code).toBe("contract_violation");
  expect(rulesOf({ "x-agentpm-shareable": false }).shareable(KEPT)).toBeUndefined();
});

it("walks to depth 128, and refuses what is deeper", () => {
  const rules = rulesOf({ properties: { pin: GONE, next: { $ref: "#" } } });
  const nested = (depth: number, last: object) =>
    depth ? { next: nested(depth - 1, last) } : last;
  expect(rules.durable(nested(127, BOTH))).toEqual(nested(127, KEPT));
  expect(failureOf(() => rules.durable(nested(128, BOTH))).message).toContain("128 deep");
});

it("refuses what is not JSON, and skips an undefined member", () => {
  const cyclic: unknown[] = [];
  cyclic.push(cyclic);
  const rules = rulesOf(true);
  for (const content of [NaN, new Date(0), [undefined], { a: 1n }, cyclic, undefined])
    expect(failureOf(() => rules.durable(content)).code).toBe("contract_violation");
  expect(rules.durable({ a: 1, b: undefined })).toStrictEqual(KEPT);
});

it.each([
  ["properties.a.pattern", { properties: { a: { pattern: "(" } } }],
  ['items.patternProperties["("]', { items: { patternProperties: { "(": {} } } }],
])("names a bad regular expression at %s", (field, schema) => {
  expect(failureOf(() => rulesOf(schema))).toMatchObject({
    code: "package_invalid",
    details: { field },
  });
});
