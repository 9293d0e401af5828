import type { ImportedMemory } from "../../../domain/ports/importer.ts";
import { defined } from "../../../domain/values.ts";
import type { OwnedItem, Owner } from "../format.ts";
import { epochOrTimeOf, idOf, isAbsent, isArray, isObject } from "../json/values.ts";
import { type JsonObject, labelOf, textOf } from "../json/values.ts";
import { problem } from "../problems.ts";

const historyStates = new Set(["paused", "archived"]);

/** mem0 has the text in `memory`, and OpenMemory in `content`, beside a `state`. */
export const isRow = (record: JsonObject): boolean =>
  ("memory" in record && ("id" in record || !isAbsent(ownerOf(record).id))) ||
  ("id" in record && "content" in record && "state" in record);

/** The Python library writes `user_id` where the TypeScript one writes `userId`. */
const field = (row: JsonObject, name: string): unknown =>
  row[name] ?? row[name.replace(/_(.)/, (_, letter: string) => letter.toUpperCase())];

/** A row with no user belongs to its agent or run, which may have served anyone. */
function ownerOf(row: JsonObject): Owner {
  const [user, agent, run] = ["user_id", "agent_id", "run_id"].map((name) =>
    idOf(field(row, name)),
  );
  const id = user || (agent && `agent:${agent}`) || (run && `run:${run}`) || undefined;
  return { product: "mem0", id };
}

const sourceIdOf = (value: unknown) => (idOf(value) ? `mem0:${idOf(value).trim()}` : undefined);

/** The row's memory, if it has one, and its problems. */
export function readRow(row: JsonObject, file: string): OwnedItem[] {
  const owner = ownerOf(row);
  const items: OwnedItem[] = [];
  const report = (fault: string) => {
    const predicate = `has a memory (${idOf(row.id) || "with no id"}) ${fault}.`;
    items.push({ ...problem("invalid_item", file, predicate), owner });
    return items;
  };
  const time = (name: string) => {
    const value = field(row, name);
    const at = epochOrTimeOf(value);
    if (!at && value) report(`whose ${name} is not an ISO 8601 time, and was ignored`);
    return at;
  };

  const state = labelOf(row.state) || "active";
  if (state === "deleted") return [];
  if (state !== "active" && !historyStates.has(state)) {
    return report(`in the unknown state ${JSON.stringify(state)}, which was left out`);
  }
  const text = textOf(row.memory ?? row.content).trim();
  if (!text) return report("with no text, which was left out");

  const [createdAt, updatedAt] = [time("created_at"), time("updated_at")];
  const by = sourceIdOf(field(row, "replaced_by"));
  const isHistory = by !== undefined || historyStates.has(state);
  const expiry = time("expiration_date");
  // A bare date includes its whole day.
  const expiresOnDay = /^\s*\d{4}-\d\d-\d\d\s*$/.test(textOf(field(row, "expiration_date")));
  const memory: ImportedMemory = defined({
    type: "memory" as const,
    text,
    sourceId: sourceIdOf(row.id),
    // mem0 rewrites a row in place. The last change to one that is history was its retirement.
    saidAt: isHistory ? (createdAt ?? updatedAt) : (updatedAt ?? createdAt),
    validTo: expiresOnDay ? expiry?.slice(0, "yyyy-mm-dd".length) : expiry,
    ended: isHistory ? defined({ at: time("archived_at") ?? updatedAt, by }) : undefined,
    metadata: metadataOf(row),
  });
  return [...items, { ...memory, owner }];
}

/** Filters match by equality, so a nested value is kept as its JSON. */
function metadataOf(row: JsonObject): ImportedMemory["metadata"] {
  const labels = {
    agent_id: field(row, "agent_id"),
    run_id: field(row, "run_id"),
    categories: isArray(row.categories) ? row.categories.map(textOf).join(", ") : undefined,
    ...(isObject(row.metadata) ? row.metadata : {}),
  };
  const entries = Object.entries(labels).flatMap(([name, value]) => {
    const flat = flatten(value);
    return flat === "" ? [] : [[textOf(name), flat] as const];
  });
  return entries.length > 0 ? Object.fromEntries(entries) : undefined;
}

function flatten(value: unknown): string | number | boolean {
  if (typeof value === "boolean" || (typeof value === "number" && Number.isFinite(value)))
    return value;
  if (isAbsent(value) || typeof value === "string") return textOf(value);
  try {
    return JSON.stringify(value);
  } catch {
    // It recurses, and overflows the stack on absurd nesting.
    return "";
  }
}
