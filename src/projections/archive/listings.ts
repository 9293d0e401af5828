/** What a register answers by itself: which rows a list shows, and how often each entity is named. */
import { compareText } from "../../domain/text.ts";
import { DEFAULT_PAGE_SIZE, type Page, seqOfCursor } from "../browse/page.ts";
import type { Entity, ListOptions } from "../browse/reader.ts";
import type { Entry } from "./entry.ts";
import { labelMatcher } from "./outline.ts";
import type { Pace } from "../pace.ts";
import type { Register } from "./register.ts";

const COST = { match: 0.2, count: 0.5 };

export async function listOf(
  register: Register,
  { status = "current", filter, limit = DEFAULT_PAGE_SIZE, cursor }: ListOptions,
  now: number,
  pace: Pace,
): Promise<Page<Entry>> {
  const isLabelled = labelMatcher(filter);
  const items: Entry[] = [];
  for (let left = register.countThrough(seqOfCursor(cursor) ?? Infinity); left > 0; left--) {
    if (pace.isDueAfter(COST.match)) await pace.breathe();
    const entry = register.entries[left - 1]!;
    const { labels } = entry;
    if (!labels || !isLabelled(labels) || (status !== "all" && entry.status(now) !== status))
      continue;
    if (items.length === limit) return { items, cursor: String(entry.seq) };
    items.push(entry);
  }
  return { items };
}

export async function entitiesOf(
  { entries }: Register,
  now: number,
  pace: Pace,
): Promise<Entity[]> {
  const entities = new Map<string, Entity>();
  await pace.each(entries, COST.count, (entry) => {
    if (entry.status(now) !== "current") return;
    for (const name of entry.labels?.entities ?? []) {
      const known = entities.get(name);
      if (known) known.memories++;
      else entities.set(name, { name, memories: 1 });
    }
  });
  return pace.sorted(
    [...entities.values()],
    (a, b) => b.memories - a.memories || compareText(a.name, b.name),
  );
}
