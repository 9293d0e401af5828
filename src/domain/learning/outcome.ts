import { findMessage, type ObservedMessage, revisionsOf } from "../conversation.ts";
import { AnnalsError } from "../errors.ts";
import { is, isLive } from "../events.ts";
import { messageAlias } from "../keys.ts";
import { latestRevision, type Ledger } from "../ledger.ts";
import { Memories, type Memory } from "../memory.ts";
import { quoted } from "../text.ts";
import { unique } from "../values.ts";
import type { Refusal } from "./distil.ts";
import { failuresOf, isUnfinished, type Job, jobFor, type JobKind, receiptOf } from "./jobs.ts";

/** What came of some messages. */
export interface Outcome {
  saved: Memory[];
  /** What those replaced, and what an edit of the messages withdrew. */
  retired: Memory[];
  /** The ids of the memories that the messages asked to forget. */
  erased: string[];
  /** Requests to forget that removed nothing. */
  declined: { messageId: string; code: Refusal; reason: string }[];
  failed: { messageId: string; job: JobKind; reason: string }[];
}

/** A job that has yet to succeed, with the reason for each time that it has failed. */
export interface Unfinished {
  readonly messageId: string;
  readonly job: Job;
  readonly failures: readonly string[];
}

const REASONS: Readonly<Record<Refusal, string>> = {
  no_match: "No memory matches what it asks to forget, so nothing was removed.",
  unclear: "It is not clear which memory it asks to forget, so nothing was removed.",
  turned_off: "Forgetting by asking is turned off, so nothing was removed.",
};

const isRefusal = (outcome = ""): outcome is Refusal => Object.hasOwn(REASONS, outcome);

/** The latest message with this id, in the conversation or else in any. Nothing, if it was erased. */
function messageWithId(
  ledger: Ledger,
  id: string,
  conversation?: string,
): ObservedMessage | undefined {
  if (conversation === undefined) {
    const [latest] = ledger.tagged(messageAlias(id)).toSorted((a, b) => b.seq - a.seq);
    if (latest?.key) return latestRevision(revisionsOf(ledger, latest.key));
  } else {
    const { message, erasedKey } = findMessage(ledger, conversation, id);
    if (message || erasedKey) return message;
  }
  throw new AnnalsError("not_found", `No message in this scope has the id ${quoted(id)}.`);
}

export function outcomeOf(
  ledger: Ledger,
  now: number,
  messageIds: readonly string[],
  conversation?: string,
): Omit<Outcome, "failed"> & { unfinished: Unfinished[] } {
  const memories = new Memories(ledger, now);
  const messages = unique(messageIds).flatMap(
    (id) => messageWithId(ledger, id, conversation) ?? [],
  );
  const derived = messages.flatMap(({ key = "" }) => derivedInOrder(ledger, key));
  const distilled = unique(derived.filter((event) => isLive(event, "memory.saved")));
  const withdrawn = distilled.filter((memory) => memories.family(memory).isWithdrawn(memory));
  const saved = distilled.filter((memory) => !withdrawn.includes(memory));
  const replaced = saved
    .flatMap((memory) => memories.family(memory).retiredBy(memory))
    // A repeat of something that was corrected long ago is linked to it, and did not retire it.
    .filter(
      ({ kind, older }) => kind !== "duplicate" || !memories.family(older).wasCorrected(older),
    )
    .map(({ older }) => older)
    .filter((memory) => isLive(memory, "memory.saved"));

  return {
    saved: saved.map((memory) => memories.view(memory)),
    retired: unique([...withdrawn, ...replaced]).map((memory) => memories.view(memory)),
    erased: derived.flatMap((event) =>
      is(event, "subjects.forgotten") ? (event.targets ?? []) : [],
    ),
    declined: messages.flatMap((message) => refusalOf(ledger, message)),
    unfinished: messages.flatMap((message) => unfinishedJobs(ledger, message)),
  };
}

const derivedInOrder = (ledger: Ledger, key: string) =>
  ledger.derivedFrom(key).toSorted((a, b) => a.seq - b.seq);

function refusalOf(ledger: Ledger, message: ObservedMessage): Outcome["declined"] {
  const job = jobFor(message);
  const code = job && receiptOf(ledger, job.key)?.outcome;
  return isRefusal(code) ? [{ messageId: message.body.id, code, reason: REASONS[code] }] : [];
}

/** The message's own job, and those of the memories that came from it. */
const unfinishedJobs = (ledger: Ledger, message: ObservedMessage): Unfinished[] =>
  [message, ...derivedInOrder(ledger, message.key ?? "")].flatMap((event) => {
    const job = jobFor(event);
    if (!job || !isUnfinished(ledger, event)) return [];
    const failures = failuresOf(ledger, job.key).map(({ reason }) => reason);
    return [{ messageId: message.body.id, job, failures }];
  });
