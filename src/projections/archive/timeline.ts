import type { Filter } from "../../domain/filter.ts";
import type { Memory } from "../../domain/memory.ts";
import { DAY_MS, endOf, isoOf, type Period, periodOf } from "../../domain/time.ts";
import { badCursor, DEFAULT_PAGE_SIZE, type Page, type Paging } from "../browse/page.ts";
import { ALL_TIME, type Entry } from "./entry.ts";
import { labelMatcher } from "./outline.ts";
import type { Pace } from "../pace.ts";

export interface TimelineOptions extends Paging {
  /** Only what was true at some time in this period. Without it, all that is or was true. */
  readonly asOf?: string | undefined;
  /** A year, month or day to start the page at. It includes its whole period. */
  readonly until?: string | undefined;
  readonly filter?: Filter | undefined;
}

/** Memories by when each happened or began, newest first. */
export interface Timeline extends Page<Memory> {
  /** How many match in each month (UTC, as `2024-05`), newest first, whatever the page and `until`. */
  months: { month: string; memories: number }[];
}

export const periodAsked = (asOf: string | undefined): Period =>
  asOf === undefined ? ALL_TIME : periodOf(asOf);

/** A place on the timeline. It means the same whatever is written or erased around it. */
type Place = Pick<Entry, "when" | "seq">;

const newestFirst = (a: Place, b: Place): number => b.when - a.when || b.seq - a.seq;

function placeOfCursor(cursor: string | undefined): Place {
  if (cursor === undefined) return { when: Infinity, seq: 0 };
  const match = /^t(-?\d{1,16})_(\d{1,15})$/.exec(cursor);
  if (!match) throw badCursor(cursor);
  return { when: Number(match[1]), seq: Number(match[2]) };
}

const COST = { entry: 0.3, family: 10, day: 2 };

/** One pass that keeps only the best rows so far, since sorting them all would block a page. */
export async function timelineOf(
  entries: readonly Entry[],
  { asOf, until, filter, limit = DEFAULT_PAGE_SIZE, cursor }: TimelineOptions,
  pace: Pace,
): Promise<Page<Entry> & Pick<Timeline, "months">> {
  const first = placeOfCursor(cursor);
  const end = until === undefined ? Infinity : endOf(until);
  const period = periodAsked(asOf);
  const isLabelled = labelMatcher(filter);
  const days = new Map<number, number>();
  let best: Entry[] = [];
  let worstKept: Entry | undefined;

  for (let index = entries.length - 1; index >= 0; index--) {
    const entry = entries[index]!;
    const { labels, standing, when } = entry;
    if (pace.isDueAfter(asOf && standing ? COST.family : COST.entry)) await pace.breathe();
    if (!labels || !isLabelled(labels)) continue;
    if (!entry.wasTrue(period)) continue;
    const day = Math.floor(when / DAY_MS);
    days.set(day, (days.get(day) ?? 0) + 1);

    if (when >= end || newestFirst(entry, first) < 0) continue;
    if (worstKept && newestFirst(entry, worstKept) > 0) continue;
    if (best.push(entry) <= 2 * (limit + 1)) continue;
    best = best.toSorted(newestFirst).slice(0, limit + 1);
    worstKept = best.at(-1);
  }

  best = best.toSorted(newestFirst);
  const next = best[limit];
  return {
    items: best.slice(0, limit),
    ...(next && { cursor: `t${next.when}_${next.seq}` }),
    months: await monthsOf(days, pace),
  };
}

async function monthsOf(
  days: ReadonlyMap<number, number>,
  pace: Pace,
): Promise<Timeline["months"]> {
  const months = new Map<string, number>();
  await pace.each(
    await pace.sorted([...days], ([a], [b]) => b - a),
    COST.day,
    ([day, memories]) => {
      const month = isoOf(day * DAY_MS).replace(/-\d\dT.*/, "");
      months.set(month, (months.get(month) ?? 0) + memories);
    },
  );
  return Array.from(months, ([month, memories]) => ({ month, memories }));
}
