import { subjectsOf } from "../erasure.ts";
import { type Event, isLive, type Live } from "../events.ts";
import type { Head } from "../head.ts";
import type { Ledger } from "../ledger.ts";
import { typeTag } from "../tags.ts";
import { failuresOf, isUnfinished, type JobKind, jobFor, receiptOf } from "./jobs.ts";

/** No more than this many of the latest failures are looked at. */
const MAX_FAILURES = 1000;

export interface OpenFailure {
  readonly kind: JobKind;
  readonly key: string;
  /** The message, memory, conversation or pass that the job works on. */
  readonly subject: Event;
  /** Oldest first. */
  readonly failures: readonly Live<"job.failed">[];
}

/** The jobs that failed and have not been made good since, latest first. */
export function openFailures(ledger: Ledger, head: Head): OpenFailure[] {
  const recent = ledger
    .tagged(typeTag("job.failed"), MAX_FAILURES)
    .filter((event) => isLive(event, "job.failed"))
    .toSorted((a, b) => b.seq - a.seq);
  return [...new Map(recent.map((failure) => [failure.key, failure])).values()].flatMap(
    ({ key = "", job, from: [ref = ""] = [], seq }) => {
      const isOpen = (subject: Event) => {
        if (job === "consolidate") return subject.id === head.profile?.id;
        if (job !== "summarise")
          return jobFor(subject)?.key === key && isUnfinished(ledger, subject);
        const isSummarised = ledger
          .derivedFrom(ref)
          .some((e) => isLive(e, "conversation.summarised") && e.seq > seq);
        return !isSummarised && !receiptOf(ledger, key);
      };
      const subject = subjectsOf(ledger, ref).find(isOpen);
      return subject
        ? [{ kind: job as JobKind, key, subject, failures: failuresOf(ledger, key) }]
        : [];
    },
  );
}
