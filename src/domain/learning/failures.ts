import { subjectsOf } from "../erasure.ts";
import { type Event, is, isErased } from "../events.ts";
import type { Head } from "../head.ts";
import type { Ledger } from "../ledger.ts";
import { typeTag } from "../tags.ts";
import { type Failure, failuresOf, isUnfinished, type JobKind, jobFor, receiptOf } from "./jobs.ts";

/** No more than this many of the latest failures are looked at. */
const MAX_FAILURES = 1000;

export interface OpenFailure {
  readonly kind: JobKind;
  readonly key: string;
  /** The message, memory, conversation or pass that the job works on. */
  readonly subject: Event;
  /** Oldest first. */
  readonly failures: readonly Failure[];
}

/** The jobs that failed and have not been made good since, latest first. */
export function openFailures(ledger: Ledger, head: Head): OpenFailure[] {
  const isOpen = ({ key = "", job, seq }: Event, subject: Event): boolean => {
    if (job === "consolidate") return subject.id === head.profile?.id;
    if (job !== "summarise") return jobFor(subject)?.key === key && isUnfinished(ledger, subject);
    // Any later attempt on the conversation takes its place.
    const isOvertaken = ledger
      .derivedFrom(subject.key ?? "")
      .some(
        (later) => later.seq > seq && (later.job === job || is(later, "conversation.summarised")),
      );
    return !isErased(subject) && !isOvertaken && !receiptOf(ledger, key);
  };

  const recent = ledger.tagged(typeTag("job.failed"), MAX_FAILURES);
  const latestByJob = new Map(recent.toSorted((a, b) => a.seq - b.seq).map((e) => [e.key, e]));
  return [...latestByJob.values()]
    .toSorted((a, b) => b.seq - a.seq)
    .flatMap((failure) => {
      const { key = "", job, from: [ref = ""] = [] } = failure;
      const subject = subjectsOf(ledger, ref).find((each) => isOpen(failure, each));
      return subject
        ? [{ kind: job as JobKind, key, subject, failures: failuresOf(ledger, key) }]
        : [];
    });
}
