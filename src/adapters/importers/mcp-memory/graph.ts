import type { ImportItem } from "../../../domain/ports/importer.ts";
import { idOf, isArray, isObject, type JsonObject, labelOf, textOf } from "../json/values.ts";
import { problem, skipped } from "../problems.ts";

const isEntity = (record: JsonObject): boolean =>
  "name" in record && ("entityType" in record || labelOf(record.type) === "entity");

const isRelation = (record: JsonObject): boolean =>
  "from" in record && "to" in record && "relationType" in record;

export const isGraphRecord = (value: unknown): value is JsonObject =>
  isObject(value) && (isEntity(value) || isRelation(value));

/** The server's prompt has models write `Ada_Lovelace` and `works_at`. */
const wordsOf = (value: unknown) => idOf(value).replaceAll("_", " ").trim();

/** A memory for each observation of an entity, or one for a relation. `place` says where it stands. */
export function readGraphRecord(record: JsonObject, file: string, place: string): ImportItem[] {
  const leftOut = (what: string) =>
    problem("invalid_item", file, `has ${what}${place}. It was left out.`);

  if (isRelation(record)) {
    const [from, relation, to] = [
      wordsOf(record.from),
      wordsOf(record.relationType),
      wordsOf(record.to),
    ];
    if (!from || !relation || !to) return [leftOut("a relation that lacks an end or a type")];
    return [{ type: "memory", text: `${from} ${relation} ${to}`, entities: [from, to] }];
  }

  const name = wordsOf(record.name);
  if (!name) return [leftOut("an entity with no name")];
  const entityType = textOf(record.entityType);
  const { observations } = record;
  const listed = isArray(observations) ? observations : [observations ?? []].flat();
  if (listed.length === 0) return [skipped(`${file}: ${name}, which has no observations`)];
  return listed.map((observation) => {
    const text = textOf(observation).trim();
    if (!text) return leftOut(`an observation of ${name} that is not text`);
    return {
      type: "memory",
      text: `${name}: ${text}`,
      entities: [name],
      ...(entityType ? { metadata: { entityType } } : {}),
    };
  });
}
