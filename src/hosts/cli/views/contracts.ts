/** What a package declares. */
import type { BoundKnowledge } from "../../../domain/ports/knowledge-runtime.ts";
import type { Json, JsonObject } from "../../../domain/ports/memory-runtime.ts";
import type { Blueprint, Operation, Space, Trigger } from "../../../domain/records/blueprint.ts";
import { accent, bold, dim, fields, hanging, type Line } from "../terminal/lines.ts";
import { count, notes } from "./words.ts";

/** As the manifest has it, with each schema in place of its path. */
export const contractOf = ({ package_version: version, record_types, ...rest }: Blueprint) => ({
  ...rest,
  version,
  record_types: Object.fromEntries(
    Object.entries(record_types).map(([name, type]) => [
      name,
      { version: type.version, description: type.description, schema: type.schema },
    ]),
  ),
});

function section<Entry extends { readonly description: string }>(
  heading: string,
  entries: Readonly<Record<string, Entry>>,
  detailsOf: (entry: Entry) => string[],
): Line[] {
  const lines = Object.entries(entries).flatMap(([name, entry]) => [
    hanging(accent(`  ${name}  `), entry.description),
    ...detailsOf(entry).map((detail) => hanging("    ", dim(detail))),
  ]);
  return lines.length > 0 ? [bold(heading), ...lines] : [];
}

export const blueprintLines = (blueprint: Blueprint): Line[] => [
  bold(`${blueprint.package} ${blueprint.package_version}`),
  hanging("", blueprint.description),
  ...section("Scopes", blueprint.scopes, () => []),
  ...section("Spaces", blueprint.spaces, spaceDetails),
  ...section("Record types", blueprint.record_types, ({ schema }) => propertyDetails(schema)),
  ...section("Operations", blueprint.operations, operationDetails),
];

const spaceDetails = (space: Space): string[] => [
  notes(
    `${space.model} of ${space.record_types.join(" or ")}`,
    `per ${space.scope.join(" and ")}`,
    `read by ${space.retrieval.modes.join(", ")}`,
    space.capacity && `at most ${space.capacity.max_records}`,
    space.retention && `${space.retention.on_expire} after ${space.retention.ttl}`,
    space.constraints?.append_only && "append-only",
  ),
];

const objectOr = (value: Json | undefined): JsonObject =>
  typeof value === "object" && value !== null && !Array.isArray(value) ? (value as JsonObject) : {};

const textOr = (value: Json | undefined) => typeof value === "string" && value;

/** Only the top level. The JSON has the whole schema. */
function propertyDetails(schema: Json): string[] {
  const { properties, required } = objectOr(schema);
  return Object.entries(objectOr(properties)).map(([name, value]) => {
    const property = objectOr(value);
    const sensitivity = textOr(property["x-agentpm-sensitivity"]);
    return notes(
      name,
      property.enum ? `one of ${JSON.stringify(property.enum)}` : textOr(property.type),
      Array.isArray(required) && required.includes(name) && "required",
      textOr(property["x-agentpm-data-class"]),
      sensitivity && `${sensitivity} sensitivity`,
      property["x-agentpm-persist"] === false && "never stored",
      property["x-agentpm-shareable"] === false && "never shared",
    );
  });
}

function operationDetails(operation: Operation): string[] {
  const spaces = (list: readonly { space: string }[]) => list.map(({ space }) => space).join(", ");
  const work =
    operation.type === "delete"
      ? [spaces(operation.targets), operation.cascade_derived_records && "with derived records"]
      : [`${spaces(operation.inputs)} into ${operation.output.space}`, operation.source_handling];
  return [notes(operation.type, ...work, triggerName(operation.trigger))];
}

function triggerName(trigger: Trigger): string {
  if (trigger.type === "external") return "when asked";
  if (trigger.type === "interval") return `every ${trigger.every}`;
  return `when ${trigger.space} ${trigger.type === "capacity" ? "is full" : `holds ${trigger.threshold}`}`;
}

export function knowledgeLines(
  summary: BoundKnowledge & { corpus: string | undefined; chunks: number | undefined },
): Line[] {
  const { name, version, description, mode, documents = [], embedding, corpus, chunks } = summary;
  return [
    bold(`${name} ${version}`),
    hanging("", description),
    ...fields([
      ["Mode", mode],
      ["Corpus", chunks === undefined ? undefined : notes(count(chunks, "chunk"), corpus)],
      [
        "Embedding",
        embedding &&
          notes(embedding.provider, embedding.model, count(embedding.dimensions, "dimension")),
      ],
      ...documents.map(
        (one) => ["Document", notes(textOr(one.path), textOr(one.description))] as const,
      ),
    ]),
  ];
}
