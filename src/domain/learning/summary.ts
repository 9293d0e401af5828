import { type Decider, nothingToWrite } from "../commands/decision.ts";
import { descriptionOf, isSilenced, type ObservedMessage, revisionsOf } from "../conversation.ts";
import { type Event, is, isLive, type Live } from "../events.ts";
import { isSpoken } from "../head.ts";
import { latestRevision, type Ledger } from "../ledger.ts";
import type { Memories } from "../memory.ts";
import type { Turn } from "../ports/learning.ts";
import { defined } from "../values.ts";
import { withoutSecrets } from "../wording/secrets.ts";
import { type Job, jobOn, receipt, receiptOf } from "./jobs.ts";

/** A summary is of at most this many of a conversation's latest messages. */
const WINDOW = 48;
/** It is written again when the conversation has doubled, or has grown by this many. */
const GROWTH = 12;
const MAX_TURN_LENGTH = 1500;

export const turnOf = ({ role, body }: ObservedMessage): Turn =>
  defined({
    role: role === "assistant" ? "assistant" : "user",
    author: body.author,
    text: withoutSecrets(body.content).slice(0, MAX_TURN_LENGTH).toWellFormed(),
  } as const);

/**
 * The messages that a step may be shown. A reply tends to repeat what it answers, so it goes when
 * that has been forgotten.
 */
export function fitToShow(ledger: Ledger, messages: readonly Event[]): ObservedMessage[] {
  const isForgotten = (event?: Event) =>
    !!event && (!event.body || isSilenced(ledger, event.key ?? ""));
  return messages
    .filter(
      (event, index) =>
        !isForgotten(event) && !(event.role === "assistant" && isForgotten(messages[index - 1])),
    )
    .filter((event) => isLive(event, "message.observed"))
    .filter((message) => isSpoken(message) && message.learn !== false)
    .filter(({ id, key = "" }) => latestRevision(revisionsOf(ledger, key))?.id === id);
}

const latestSummary = (
  ledger: Ledger,
  conversationKey: string,
): Live<"conversation.summarised"> | undefined =>
  latestRevision(
    ledger.derivedFrom(conversationKey).filter((event) => isLive(event, "conversation.summarised")),
  );

/** Nothing, once a message that it rests on has been edited, or outdated since it was written. */
export function summaryOf(
  ledger: Ledger,
  conversationKey: string,
  memories: Memories,
): string | undefined {
  const summary = latestSummary(ledger, conversationKey);
  const hasChanged = (key: string) =>
    memories.outdates(key) ||
    revisionsOf(ledger, key).some(({ seq, revision }) => revision && seq > summary!.seq);
  return !summary || summary.from?.slice(1).some(hasChanged)
    ? undefined
    : summary.body.text || undefined;
}

export interface SummaryTask {
  readonly job: Job;
  readonly title: string | undefined;
  readonly messages: readonly ObservedMessage[];
}

/** Nothing, if the conversation's summary will do as it is. */
export function summaryTask(
  ledger: Ledger,
  conversationKey: string,
  memories: Memories,
  isAskedFor: boolean,
): SummaryTask | undefined {
  const description = descriptionOf(ledger, conversationKey);
  const summary = latestSummary(ledger, conversationKey);
  const recent = ledger
    .children(conversationKey, WINDOW)
    .filter((event) => is(event, "message.observed"));
  const fresh = recent.filter(({ seq }) => seq > (summary?.seq ?? 0)).length;
  const hasGrown = fresh >= Math.min(GROWTH, Math.max(2, recent.length - fresh));
  if (!description || !(hasGrown || isAskedFor)) return undefined;

  const messages = fitToShow(ledger, recent).filter(({ key = "" }) => !memories.outdates(key));
  const job = jobOn(
    "summarise",
    conversationKey,
    messages.map(({ id }) => id),
  );
  if (messages.length === 0 || receiptOf(ledger, job.key)) return undefined;
  return { job, title: description.body.title && withoutSecrets(description.body.title), messages };
}

export const recordSummary =
  ({ job, messages }: SummaryTask, summariser: string, text: string): Decider<void> =>
  (ledger, circumstances) => {
    const keys = messages.map(({ key = "" }) => key);
    const isStale = keys.some(
      (key) => revisionsOf(ledger, key).length === 0 || isSilenced(ledger, key),
    );
    if (isStale || receiptOf(ledger, job.key)) return nothingToWrite(undefined);
    const summary = {
      type: "conversation.summarised",
      id: circumstances.newId(),
      origin: "engine",
      revision: (latestSummary(ledger, job.subject)?.revision ?? 0) + 1,
      from: [job.subject, ...keys],
      body: { text, summariser },
    } as const;
    return { events: [summary, receipt(job, circumstances)], reply: () => undefined };
  };
