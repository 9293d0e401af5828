import { jobOn } from "../../domain/learning/jobs.ts";
import { isHard, latestPass, linesOf, MAX_LINE_LENGTH } from "../../domain/learning/profile.ts";
import { type Consolidation, ownLine, recordConsolidation } from "../../domain/learning/profile.ts";
import { readLines } from "../../domain/learning/replies.ts";
import { claimOf } from "../../domain/learning/verdicts.ts";
import type { SavedMemory } from "../../domain/memory.ts";
import type { Summariser } from "../../domain/ports/learning.ts";
import { unique } from "../../domain/values.ts";
import { selectAmong, shortlist } from "./shortlist.ts";
import { tellingTerms } from "./terms.ts";
import type { Workbench } from "./workbench.ts";

type Written = Consolidation["written"];

/**
 * Brings the profile up to date, if memories have changed or `isAskedFor`. Resolves to why the
 * summariser failed, if it did.
 */
export async function consolidate(
  bench: Workbench,
  summariser: Summariser,
  signal: AbortSignal,
  isAskedFor = false,
): Promise<string | undefined> {
  for (;;) {
    signal.throwIfAborted();
    const view = await bench.view();
    const newcomers = await shortlist(bench, view, isAskedFor);
    if (!newcomers) return undefined;
    const { lines, selected } = await bench.ask(view, (memories, ledger) => {
      // Even those whose lines have dropped out, since their successors take their places.
      const listed = (latestPass(ledger, view.head)?.lines ?? []).flatMap((id) => [
        id,
        ...(ledger.byId(id, "profile.written")?.from ?? []),
      ]);
      return {
        lines: linesOf(ledger, view.head, memories),
        selected: selectAmong(memories, ledger, [...listed, ...newcomers]),
      };
    });

    // No other line is shown, so the record of the memories that were sent covers the lines too.
    const current = lines.filter(({ cites }) => cites.every((memory) => selected.includes(memory)));
    const kept = current.filter(({ id, cites }) => id !== cites[0]?.id);
    const cited = new Set(lines.flatMap(({ cites }) => cites));
    const work = async (attempt: AbortSignal) => {
      const destination = summariser.profileDestination ?? summariser.destination;
      await bench.declare("profile", { destination }, selected);
      return writeLines(summariser, selected, isAskedFor ? [] : current, attempt);
    };
    const result = selected.some((memory) => isAskedFor || !cited.has(memory))
      ? await bench.attempt(work, signal)
      : { value: kept };

    // Even when the summariser fails, new memories get their own lines, and the failure is recorded.
    const written = "value" in result ? result.value : kept;
    const pass = await bench.submit(
      recordConsolidation({ summariser: summariser.id, seen: view.head, selected, written }),
    );
    if (pass === undefined) continue;
    if ("value" in result) return undefined;
    const call = { job: jobOn("consolidate", pass), by: summariser.id, shown: selected };
    await bench.fail(call, result.failure);
    return result.failure;
  }
}

async function writeLines(
  summariser: Summariser,
  selected: readonly SavedMemory[],
  shown: Written,
  signal: AbortSignal,
): Promise<Written> {
  const claims = selected.map((memory) => ({ ...claimOf(memory), text: ownLine(memory).text }));
  const current = shown.map(({ text, cites }) => ({
    text,
    cites: cites.map((memory) => selected.indexOf(memory)),
  }));
  return readLines(await summariser.profile(claims, { current, signal }), claims.length)
    .map(({ text, cites }) => ({ text, cites: unique(cites).map((index) => selected[index]!) }))
    .filter(({ text, cites }) => cites.length > 0 && text.length <= MAX_LINE_LENGTH)
    .filter((line) => !swallowsHardMemory(line));
}

/** A merged line that cites an allergy and has no word of it would hide it. */
function swallowsHardMemory({ text, cites }: Written[number]): boolean {
  const terms = tellingTerms(text);
  const isMentioned = ({ body }: SavedMemory) =>
    tellingTerms(body.text).some((term) => terms.includes(term));
  return cites.length > 1 && !cites.filter(isHard).every(isMentioned);
}
