import type { RepairReport, RestoreProgress, RestoreReport } from "../../../index.ts";
import { caution, fields, good, type Line } from "../terminal/lines.ts";
import type { Step } from "../terminal/progress.ts";
import { problemLines } from "./audit.ts";
import { count, notes, numeral, shortId, tally } from "./words.ts";

const STAGES = { verifying: "Verifying", merging: "Merging", indexing: "Checking" };

export const stepOfRestore = ({ stage, events, totalEvents }: RestoreProgress): Step => ({
  label: STAGES[stage],
  fraction: stage === "merging" && totalEvents ? events / totalEvents : undefined,
  detail: count(events, "event"),
});

export function restoreLines(report: RestoreReport): Line[] {
  const { scopes, events, conversations, unchanged, forgotten, erased, problems } = report;
  if (events === 0 && problems.length > 0) return problemLines(problems);
  if (events === 0) return ["Nothing to restore: the store holds all that the backup does."];
  return [
    [good("Restored "), `${count(events, "event")} from a backup of ${count(scopes, "scope")}.`],
    ...fields([
      ["Added", `${tally(report)}, and ${count(conversations, "conversation")}`],
      ["Here already", unchanged > 0 ? numeral(unchanged) : ""],
      ["Left out", forgotten > 0 ? `${numeral(forgotten)}, forgotten here` : ""],
      ["Erased", erased.memories + erased.messages > 0 ? `${tally(erased)}, forgotten there` : ""],
    ]),
    ...problemLines(problems),
  ];
}

export function repairLines({ repaired, original, problems }: RepairReport): Line[] {
  const lines = repaired.map(({ stream, events, lost, erased }): Line => [
    (lost > 0 ? caution : good)("Repaired "),
    notes(
      `stream ${shortId(stream)}`,
      count(events, "event"),
      lost > 0 && `${numeral(lost)} lost`,
      erased.memories + erased.messages > 0 && `${tally(erased)} erased`,
    ),
  ]);
  const ending = original
    ? `The damaged store is kept as ${original}. Forgetting does not reach it, so delete it when you are done.`
    : "No log is damaged, so nothing was changed.";
  return [...lines, ending, ...problemLines(problems)];
}
