/** Which memories a consolidation pass has to look at. */
import { type Event, is } from "../../domain/events.ts";
import { latestPass, selectForProfile } from "../../domain/learning/profile.ts";
import type { Ledger } from "../../domain/ledger.ts";
import type { Memories, SavedMemory } from "../../domain/memory.ts";
import { typeTag } from "../../domain/tags.ts";
import { DAY_MS, startOf } from "../../domain/time.ts";
import { unique } from "../../domain/values.ts";
import type { LogView } from "../../projections/log-view.ts";
import type { Workbench } from "./workbench.ts";

/** How many of the newest memories get another chance at a place. */
const MAX_RECONSIDERED = 2000;
const CHANGES = ["memory.saved", "memory.linked", "memory.withdrawn", "subjects.forgotten"];

/**
 * The ids of the best among the memories that changed since the last pass, or nothing if no pass is
 * due. Recent ones that lost out compete again on a new day, after an erasure and when asked.
 */
export async function shortlist(
  bench: Workbench,
  view: LogView,
  isAskedFor: boolean,
): Promise<string[] | undefined> {
  const pass = await view.ask((ledger) => latestPass(ledger, view.head));
  if (!pass && view.head.memories === 0) return undefined;
  const after = await positionSeen(view, pass);

  let best: string[] = [];
  const consider = async (events: readonly Event[]) => {
    const ids = [...best, ...events.flatMap(memoriesNamed)];
    // A view for each page, so that a long history is never held at once.
    const selected = await bench.ask(await bench.view(), (...state) => selectAmong(...state, ids));
    best = selected.map(({ id }) => id);
  };

  const changed = new Set<string>();
  for (const type of CHANGES) {
    for await (const page of view.scan({ tag: typeTag(type), after })) {
      changed.add(type);
      await consider(page);
    }
  }
  if (changed.size === 0 && !isAskedFor) return undefined;

  const dayOf = (time: number) => Math.floor(time / DAY_MS);
  const isNewDay = pass && dayOf(startOf(pass.at)) !== dayOf(bench.services.clock.now().getTime());
  if (after > 0 && (isAskedFor || isNewDay || changed.has("subjects.forgotten"))) {
    const tag = typeTag("memory.saved");
    await consider(await view.page({ tag, limit: MAX_RECONSIDERED, newestFirst: true }));
  }
  return best;
}

/** Settling a contradiction frees its other side, so whole families are considered. */
export function selectAmong(
  memories: Memories,
  ledger: Ledger,
  ids: readonly string[],
): SavedMemory[] {
  const families = ids
    .flatMap((id) => ledger.byId(id, "memory.saved") ?? [])
    .map((member) => memories.family(member));
  return selectForProfile(
    memories,
    unique(families).flatMap(({ members }) => members),
  );
}

/** How far the pass had read this log, which is nowhere if another store wrote it. */
async function positionSeen(view: LogView, pass: Event | undefined): Promise<number> {
  if (!pass?.seen) return 0;
  const { seq, hash } = pass.seen;
  for await (const [stored] of view.scanStored({ after: seq - 1, through: seq })) {
    if (stored?.hash === hash) return seq;
  }
  return 0;
}

const memoriesNamed = (event: Event): string[] =>
  is(event, "memory.saved")
    ? [event.id]
    : [...(event.links ?? []).map(({ older }) => older), ...withdrawnBy(event)];

const withdrawnBy = (event: Event) => (is(event, "memory.withdrawn") ? (event.targets ?? []) : []);
