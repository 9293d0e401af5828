import type { FailedJob, Jobs } from "../../../index.ts";
import { bad, caution, good, type Line, type Span } from "../terminal/lines.ts";
import { CATCH_UP } from "./coverage.ts";
import { entryLines } from "./entries.ts";
import { count, dayOf, notes, numeral, shortId, sourceName } from "./words.ts";

export const RETRY = 'Run "annals jobs --retry", with the same model options, once that is mended.';

export function jobsSpan({ pending, failed, reason }: Jobs): Span {
  const text = notes(`${numeral(pending)} pending`, `${numeral(failed.length)} failed`, reason);
  if (failed.length > 0) return bad(text);
  return (pending > 0 ? caution : good)(text);
}

export const failedJobLines = (failed: readonly FailedJob[]): Line[] =>
  entryLines(
    failed.map((failure) => ({
      label: failure.job,
      text: failure.reason,
      notes: notes(
        subjectOf(failure),
        failure.by,
        `failed ${count(failure.times, "time")}, last on ${dayOf(failure.at)}`,
      ),
    })),
  );

function subjectOf({ conversation, messageId, memoryId }: FailedJob): string {
  if (memoryId !== undefined) return `memory ${shortId(memoryId)}`;
  if (conversation === undefined) return "the profile";
  if (messageId === undefined) return `conversation ${shortId(conversation)}`;
  return `message ${sourceName({ conversation, messageId })}`;
}

/** What has not been learned, why, and the way out, or nothing if every job is done. */
export function unfinishedOf({ pending, failed, reason }: Jobs): string | undefined {
  const [latest] = failed;
  const sentences = [
    latest && `${count(failed.length, "job")} failed. ${latest.reason} ${RETRY}`,
    pending > 0 && `${count(pending, "job")} yet to run. ${reason ?? CATCH_UP}`,
  ];
  return sentences.filter(Boolean).join("\n") || undefined;
}
