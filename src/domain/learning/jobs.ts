/** A job is pending until the log holds its receipt. There is no queue to lose or to repair. */
import type { Circumstances, Decider, Draft } from "../commands/decision.ts";
import { nothingToWrite } from "../commands/decision.ts";
import { isSilenced, revisionsOf } from "../conversation.ts";
import { subjectsOf } from "../erasure.ts";
import { type BodyOf, type Envelope, type Event, is, isErased } from "../events.ts";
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

export type Failure = BodyOf<"job.failed"> & { readonly at: string };

const ERASED_FAILURE = { by: "unknown", reason: "The reason was erased with what it may quote." };

/** Oldest first. */
export const failuresOf = (ledger: Ledger, key: string): Failure[] =>
  ledger
    .withKey(key)
    .filter((event) => is(event, "job.failed"))
    .toSorted((a, b) => a.seq - b.seq)
    .map(({ at, body }) => ({ ...(body ?? ERASED_FAILURE), at }));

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

/** One job, as it was put to a step. */
export interface Call {
  readonly job: Job;
  /** The step's id. */
  readonly by: string;
  /** The messages and memories that the step was shown besides the job's subject. */
  readonly shown: readonly Event[];
}

/** What a ledger finds it by. */
export const refOf = ({ type, id, key = id }: Event): string =>
  type === "message.observed" ? key : id;

export const isAnyErased = (ledger: Ledger, refs: readonly string[]): boolean =>
  refs.some((ref) => subjectsOf(ledger, ref).every(isErased));

/** A reason may quote the step's input, so it is erased with that. Replies whether it was written. */
export const recordFailure =
  ({ job: { kind, key, subject }, by, shown }: Call, reason: string): Decider<boolean> =>
  (ledger, { newId }) => {
    const from = [subject, ...shown.map(refOf)];
    if (isAnyErased(ledger, from) || receiptOf(ledger, key)) return nothingToWrite(false);
    const body = { by, reason };
    return {
      events: [{ type: "job.failed", id: newId(), origin: "engine", key, job: kind, from, body }],
      reply: () => true,
    };
  };
