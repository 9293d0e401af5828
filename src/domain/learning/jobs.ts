/** A job is pending until the log holds its receipt. There is no queue to lose or to repair. */
import type { Circumstances, Decider, Draft } from "../commands/decision.ts";
import { nothingToWrite } from "../commands/decision.ts";
import { isSilenced, revisionsOf } from "../conversation.ts";
import { type Envelope, type Event, is, isErased, isLive, type Live } from "../events.ts";
import { keyOf } from "../keys.ts";
import { latestRevision, type Ledger } from "../ledger.ts";

export type JobKind = "distil" | "judge" | "summarise" | "consolidate";

export interface Job {
  readonly kind: JobKind;
  /** The same in every store, so that merged stores do not do it twice. */
  readonly key: string;
  /** The id or key of what it works on. */
  readonly subject: string;
}

export const jobOn = (kind: JobKind, subject: string, occasion: unknown = 0): Job => ({
  kind,
  subject,
  key: keyOf("job", kind, subject, occasion),
});

/** The job that an event calls for. A reinstated or resolved memory is the user's last word. */
export function jobFor({
  type,
  id,
  key,
  role,
  learn,
  revision,
  links = [],
}: Envelope): Job | undefined {
  if (type === "message.observed" && key && role === "user" && learn !== false) {
    return jobOn("distil", key, revision);
  }
  if (type === "memory.saved" && !links.some(({ kind }) => kind === "duplicate"))
    return jobOn("judge", id);
  return undefined;
}

export const receiptOf = (ledger: Ledger, key: string): Event | undefined =>
  ledger.withKey(key).find((event) => is(event, "job.finished"));

export const failuresOf = (ledger: Ledger, key: string): Live<"job.failed">[] =>
  ledger
    .withKey(key)
    .filter((event) => isLive(event, "job.failed"))
    .toSorted((a, b) => a.seq - b.seq);

/** Whether an event's job has yet to succeed, and would still be of use. */
export function isUnfinished(ledger: Ledger, event: Event): boolean {
  const job = jobFor(event);
  if (!job || !event.body || receiptOf(ledger, job.key)) return false;
  if (job.kind === "judge") return !!ledger.byId(event.id, "memory.saved")?.body;
  const isLatest = latestRevision(revisionsOf(ledger, job.subject))?.id === event.id;
  return isLatest && !isSilenced(ledger, job.subject);
}

export const receipt = ({ kind, key }: Job, { newId }: Circumstances, outcome = "done"): Draft => ({
  type: "job.finished",
  id: newId(),
  origin: "engine",
  key,
  job: kind,
  outcome,
  body: null,
});

/** A reason may quote the job's input, so it is erased with that. */
export const recordFailure =
  ({ kind, key, subject }: Job, by: string, reason: string): Decider<void> =>
  (ledger, { newId }) => {
    const isThere = ledger
      .tagged(subject)
      .some((e) => (e.id === subject || e.key === subject) && !isErased(e));
    if (!isThere || receiptOf(ledger, key)) return nothingToWrite(undefined);
    const body = { by, reason };
    return {
      events: [
        {
          type: "job.failed",
          id: newId(),
          origin: "engine",
          key,
          job: kind,
          from: [subject],
          body,
        },
      ],
      reply: () => undefined,
    };
  };
