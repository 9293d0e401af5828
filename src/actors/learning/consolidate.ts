import { type Event, is } from "../../domain/events.ts";
import { jobOn } from "../../domain/learning/jobs.ts";
import { latestPass, linesOf, MAX_LINE_LENGTH, ownLine } from "../../domain/learning/profile.ts";
import {
  type Consolidation,
  recordConsolidation,
  selectForProfile,
} from "../../domain/learning/profile.ts";
import { readLines } from "../../domain/learning/replies.ts";
import { claimOf } from "../../domain/learning/verdicts.ts";
import type { Summariser } from "../../domain/ports/learning.ts";
import { typeTag } from "../../domain/tags.ts";
import { DAY_MS, startOf } from "../../domain/time.ts";
import { unique } from "../../domain/values.ts";
import type { LogView } from "../../projections/log-view.ts";
import type { Workbench } from "./workbench.ts";

/** How many of the newest memories a full pass considers, besides those in the profile. */
const MAX_CONSIDERED = 2000;
const CHANGES = ["memory.saved", "memory.linked", "memory.withdrawn", "subjects.forgotten"];

/**
 * Brings the profile up to date, if memories have changed or `isAskedFor`. A pass looks only at what
 * is new since the last, except once a day and after a merge. Resolves to why it failed, if it did.
 */
export async function consolidate(
  bench: Workbench,
  summariser: Summariser,
  signal: AbortSignal,
  isAskedFor = false,
) {
  for (;;) {
    const view = await bench.view();
    const considered = await memoriesToConsider(bench, view, isAskedFor);
    if (!considered) return undefined;
    const { lines, selected } = await bench.ask(view, (memories, ledger) => {
      const current = linesOf(ledger, view.head, memories);
      const listed = (latestPass(ledger, view.head)?.lines ?? []).flatMap(
        (id) => ledger.byId(id, "memory.saved") ?? [],
      );
      const touched = considered.flatMap(({ id, links = [] }) => [
        id,
        ...links.flatMap((l) => [l.newer, l.older]),
      ]);
      const members = touched.flatMap((id) => ledger.byId(id, "memory.saved") ?? []);
      // Settling a contradiction frees its other side, so whole families are considered.
      const kin = unique(
        [...listed, ...members].flatMap((member) => memories.family(member).members),
      );
      return {
        lines: current,
        selected: selectForProfile(memories, [...current.flatMap((l) => l.cites), ...kin]),
      };
    });

    const cited = new Set(lines.flatMap(({ cites }) => cites));
    let written: Consolidation["written"] = lines.filter(
      ({ id, cites }) => id !== cites[0]?.id && cites.every((memory) => selected.includes(memory)),
    );
    let failure: string | undefined;
    if (selected.some((memory) => isAskedFor || !cited.has(memory))) {
      const claims = selected.map((memory) => ({ ...claimOf(memory), text: ownLine(memory).text }));
      const work = async (attempt: AbortSignal) =>
        readLines(await summariser.profile(claims, { signal: attempt }), claims.length);
      const result = await bench.attempt(work, signal);
      if ("failure" in result) failure = result.failure;
      else {
        written = result.value
          .filter(({ text, cites }) => cites.length > 0 && text.length <= MAX_LINE_LENGTH)
          .map(({ text, cites }) => ({
            text,
            cites: unique(cites).map((index) => selected[index]!),
          }));
      }
    }

    // Even when the summariser fails, new memories get their own lines, and the failure is recorded.
    const pass = await bench.submit(
      recordConsolidation({ summariser: summariser.id, seen: view.head, selected, written }),
    );
    if (pass === undefined) continue;
    if (failure !== undefined) await bench.fail(jobOn("consolidate", pass), summariser.id, failure);
    return failure;
  }
}

async function memoriesToConsider(
  bench: Workbench,
  view: LogView,
  isAskedFor: boolean,
): Promise<Event[] | undefined> {
  const { head } = view;
  const pass = await view.ask((ledger) => latestPass(ledger, head));
  if (!pass && head.memories === 0) return undefined;

  const { log } = bench.services.store;
  const [then] = pass?.seen ? await log.lookUp(bench.stream, { seqs: [pass.seen.seq] }) : [];
  const after = then && then.hash === pass?.seen?.hash ? then.seq : 0;
  const newest = (type: string, since: number) =>
    view.page({ tag: typeTag(type), after: since, limit: MAX_CONSIDERED, newestFirst: true });
  const changes: Event[] = [];
  for (const type of CHANGES) changes.push(...(await newest(type, after)));
  if (changes.length === 0 && !isAskedFor) return undefined;

  const isOld =
    pass !== undefined && bench.services.clock.now().getTime() - startOf(pass.at) > DAY_MS;
  const hasRoomNow = changes.some((event) => is(event, "subjects.forgotten"));
  return after > 0 && (isAskedFor || isOld || hasRoomNow) ? newest("memory.saved", 0) : changes;
}
