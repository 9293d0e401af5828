import type { ImportedMemory } from "../../../domain/ports/importer.ts";
import { addTo } from "../../../domain/values.ts";
import type { Format, OwnedItem } from "../format.ts";
import { idOf, isArray, isObject, type JsonObject, objectsIn } from "../json/values.ts";
import { problem, skipped } from "../problems.ts";
import { Pages } from "./pages.ts";
import { isRow, readRow } from "./row.ts";

type Replaced = OwnedItem & ImportedMemory;

/** What mem0's `get_all` returns, from the library or the hosted service, and OpenMemory's backup. */
export class Mem0Export implements Format {
  readonly description = "mem0 or OpenMemory memories";
  found = false;
  readonly #pages = new Pages();
  /** Held to the end, because a row can be linked only to one that is already in. */
  readonly #replaced: Replaced[] = [];

  claimRecord(record: JsonObject, file: string): readonly OwnedItem[] | undefined {
    const listed = record.results ?? record.memories;
    const rows = isArray(listed) ? listed : [record];
    if (!objectsIn(rows).some(isRow) && !isEmptyListing(record)) return undefined;
    this.found = true;
    this.#pages.add(record, file);

    const items = rows.flatMap((row, index) =>
      isObject(row)
        ? readRow(withUserName(row, record), file)
        : problem(
            "invalid_item",
            file,
            `has a malformed row (number ${index + 1}). It was left out.`,
          ),
    );
    for (const item of items) if (isReplaced(item)) this.#replaced.push(item);
    const graph =
      objectsIn(record.relations).length > 0 ? [skipped(`${file}: graph relations`)] : [];
    return [...items.filter((item) => !isReplaced(item)), ...graph];
  }

  /** OpenMemory's second copy of its rows. */
  expects(name: string): "nothing" | undefined {
    return /(^|[/\\])memories\.jsonl\.gz$/i.test(name) ? "nothing" : undefined;
  }

  *finish(): Generator<OwnedItem> {
    yield* successorsFirst(this.#replaced);
    yield* this.#pages.problems();
  }
}

const listingFields = new Set(["results", "relations", "count", "next", "previous"]);

/** With no row to know it by, it must hold nothing that another product's answer would. */
function isEmptyListing(record: JsonObject): boolean {
  const { results, memories, user } = record;
  if (isArray(memories)) return memories.length === 0 && isObject(user) && "user_id" in user;
  return (
    isArray(results) &&
    results.length === 0 &&
    Object.keys(record).every((field) => listingFields.has(field))
  );
}

const isReplaced = (item: OwnedItem): item is Replaced =>
  item.type === "memory" && item.ended?.by !== undefined;

/** OpenMemory's rows name their user by a database key, and its header by the name that people use. */
function withUserName(row: JsonObject, { user }: JsonObject): JsonObject {
  if (!isObject(user) || !idOf(user.user_id)) return row;
  return (row.user_id ?? user.id) === user.id ? { ...row, user_id: user.user_id } : row;
}

/** Each row after the one that replaced it. Rows that replace each other in a ring come last. */
function successorsFirst(rows: readonly Replaced[]): Set<Replaced> {
  const ids = new Set(rows.map(({ sourceId }) => sourceId));
  const predecessors = new Map<string | undefined, Replaced[]>();
  for (const row of rows) addTo(predecessors, row.ended?.by, row);
  const ordered = new Set(rows.filter(({ ended }) => !ids.has(ended?.by)));
  for (const { sourceId } of ordered) {
    for (const row of predecessors.get(sourceId) ?? []) ordered.add(row);
  }
  return new Set([...ordered, ...rows]);
}
