import type { Json } from "../../src/agentpm.ts";

interface Schema {
  type?: string | string[];
  const?: Json;
  enum?: Json[];
  $ref?: string;
  anyOf?: Schema[];
  oneOf?: Schema[];
  properties?: Record<string, Schema>;
  items?: Schema;
  minItems?: number;
  minLength?: number;
  maxLength?: number;
  minimum?: number;
  format?: string;
}

const FORMATS: Record<string, string> = {
  "date-time": "2026-01-01T00:00:00Z",
  date: "2026-01-01",
  email: "someone@example.com",
  uri: "https://example.com/",
};

/** Content with every property that a plain schema names. Its free text holds `words`. */
export function contentFor(root: Json, words: string): Json {
  function build(schema: Schema): Json {
    const steps = schema.$ref?.split("/").slice(1);
    if (steps) return build(steps.reduce((held, step) => Object(held)[step], root) as Schema);
    const [branch] = schema.anyOf ?? schema.oneOf ?? [];
    if (branch) return build({ ...schema, anyOf: undefined, oneOf: undefined, ...branch });
    const fixed = schema.const ?? schema.enum?.[0];
    if (fixed !== undefined) return fixed;
    switch ([schema.type].flat()[0]) {
      case "object":
        return Object.fromEntries(
          Object.entries(schema.properties ?? {}).map(([name, inner]) => [name, build(inner)]),
        );
      case "array":
        return Array.from({ length: schema.minItems || 1 }, () => build(schema.items ?? {}));
      case "integer":
      case "number":
        return schema.minimum ?? 1;
      case "boolean":
        return true;
      case "null":
        return null;
      default:
        return (
          FORMATS[schema.format ?? ""] ??
          words.padEnd(schema.minLength ?? 0, ".").slice(0, schema.maxLength)
        );
    }
  }
  return build(root as Schema);
}
