import * as Schema from "effect/Schema";
import { isPlainObject } from "../../../domain/values.ts";

type Node = Record<string, unknown>;

/** Options that only a caller in the same process can give. */
const IN_PROCESS = new Set(["countTokens", "onProgress", "signal"]);

/** Turns Effect's schemas into OpenAPI's, and gathers those that have names. */
export class JsonSchemas {
  readonly named: Node = {};

  /** A request may hold no unknown field. A response may gain some. */
  of(schema: Schema.Top, side: "request" | "response"): unknown {
    const document = Schema.toJsonSchemaDocument(schema, {
      onExcessProperty: side === "request" ? "error" : "ignore",
    });
    Object.assign(this.named, onTheWire(document.definitions));
    return onTheWire(document.schema);
  }
}

const onTheWire = (schema: object): unknown =>
  JSON.parse(JSON.stringify(schema), (key, node: unknown) => {
    if (key === "$ref") return String(node).replace("#/$defs/", "#/components/schemas/");
    if (!isPlainObject(node) || !isPlainObject(node.properties)) return node;
    const required = (node.required ?? []) as string[];
    const properties = Object.entries(node.properties)
      .filter(([name]) => !IN_PROCESS.has(name))
      .map(([name, property]) => {
        if (name === "metadata") return [name, { type: "object" }];
        return [name, required.includes(name) ? property : withoutUndefined(property as Node)];
      });
    return { ...node, properties: Object.fromEntries(properties) as Node };
  });

/** Effect writes the `undefined` of an optional field as a last `null`, which the engine refuses. */
function withoutUndefined(property: Node): unknown {
  const { anyOf, ...rest } = property as { anyOf?: Node[] };
  if (anyOf?.at(-1)?.type !== "null") return property;
  const others = anyOf.slice(0, -1);
  return others.length === 1 ? { ...rest, ...others[0] } : { ...rest, anyOf: others };
}
