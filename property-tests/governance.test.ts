import fc from "fast-check";
import { expect, it } from "vitest";
import { contentRules } from "../src/adapters/agentpm/blueprints/content.ts";
import { runs } from "./histories.ts";

/** A schema, content for it, and what must be left of that content. They are built together, with no walk. */
interface Case {
  schema: (define: (schema: object) => number) => object;
  content: unknown;
  kept: unknown;
}

const DISGUISES = [
  (schema) => schema,
  (schema) => ({ allOf: [{}, schema] }),
  (schema) => ({ anyOf: [{}, schema] }),
  (schema) => ({ oneOf: [{}, { allOf: [false, schema] }] }),
  (schema) => ({ if: true, else: schema }),
  (schema) => ({ dependentSchemas: { absent: schema } }),
  (schema, define) => ({ $ref: `#/$defs/${define(schema)}` }),
  (schema, define) => ({ $ref: `#a${define(schema)}` }),
];

const key = fc.constantFrom("a", "b", "0", "constructor", "toString", "__proto__");

function objectCase(members: [string, Case][], byPattern: boolean): Case {
  const each = (pick: (one: Case) => unknown, rename = (name: string) => name) =>
    Object.fromEntries(
      members.map(([name, one]) => [rename(name), pick(one)]).filter(([, v]) => v !== undefined),
    );
  return {
    schema: (define) =>
      byPattern
        ? {
            patternProperties: each(
              (one) => one.schema(define),
              (name) => `^${name}$`,
            ),
          }
        : { properties: each((one) => one.schema(define)) },
    content: each((one) => one.content),
    kept: each((one) => one.kept),
  };
}

const repeatedCase = (item: Case, inArray: boolean): Case => {
  const twice = (value: unknown) => {
    const values = value === undefined ? [] : [value, value];
    return inArray ? values : Object.fromEntries(values.entries());
  };
  return {
    schema: (define) => ({ [inArray ? "items" : "additionalProperties"]: item.schema(define) }),
    content: twice(item.content),
    kept: twice(item.kept),
  };
};

function cases(flag: string, depth: number, mayBeBarred: boolean): fc.Arbitrary<Case> {
  const leaf = fc
    .oneof(fc.string(), fc.integer(), fc.constant(null))
    .map((content): Case => ({ schema: () => ({}), content, kept: content }));
  const inner = depth > 0 && cases(flag, depth - 1, true);
  const shapes = inner
    ? [
        fc
          .tuple(fc.uniqueArray(fc.tuple(key, inner), { selector: ([name]) => name }), fc.boolean())
          .map((parts) => objectCase(...parts)),
        fc.tuple(inner, fc.boolean()).map((parts) => repeatedCase(...parts)),
      ]
    : [leaf];
  const marks = fc.constantFrom(undefined, undefined, true, ...(mayBeBarred ? [false] : []));
  return fc
    .tuple(fc.oneof(...shapes), marks, fc.constantFrom(...DISGUISES))
    .map(([one, mark, disguise]) => ({
      schema: (define) => disguise({ ...one.schema(define), [flag]: mark }, define),
      content: one.content,
      kept: mark === false ? undefined : one.kept,
    }));
}

it.each([
  ["durable", "x-agentpm-persist"],
  ["shareable", "x-agentpm-shareable"],
] as const)("%s drops all that is marked and nothing else, once and for all", (method, flag) => {
  fc.assert(
    fc.property(cases(flag, 3, false), ({ schema, content, kept }) => {
      const defined: object[] = [];
      const root = schema((one) => defined.push({ ...one, $anchor: `a${defined.length}` }) - 1);
      const whole = JSON.stringify({ ...root, $defs: Object.fromEntries(defined.entries()) });
      const rules = contentRules({ root: "pkg", path: "note.json" }, JSON.parse(whole));
      const before = JSON.stringify(content);
      const once = rules[method](content);
      expect(JSON.stringify(once)).toBe(JSON.stringify(kept));
      expect(JSON.stringify(rules[method](once))).toBe(JSON.stringify(kept));
      expect(JSON.stringify(content)).toBe(before);
    }),
    runs(30),
  );
});
