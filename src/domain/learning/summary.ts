import { type Decider, nothingToWrite } from "../commands/decision.ts";
import { descriptionOf, type ObservedMessage, revisionsOf } from "../conversation.ts";
import { type Event, is, isLive, type Live } from "../events.ts";
import { latestRevision, type Ledger } from "../ledger.ts";
import type { Memories } from "../memory.ts";
import { withoutSecrets } from "../wording/secrets.ts";
import { type Job, jobOn, receipt, receiptOf } from "./jobs.ts";
import { firstSayings, fitToShow, isStillShown } from "./turns.ts";

/** A summary is of at most this many of a conversation's latest messages. */
const WINDOW = 48;
/** It is written again when the conversation has doubled, or has grown by this many. */
const GROWTH = 12;

type Summary = Live<"conversation.summarised">;

/** Its key names the very revisions that it reads, and becomes the summary's key. */
const summaryJob = (conversationKey: string, messages: readonly (Event | undefined)[]): Job =>
  jobOn(
    "summarise",
    conversationKey,
    messages.map((message) => message?.id),
  );

const summariesOf = (ledger: Ledger, conversationKey: string) =>
  ledger.derivedFrom(conversationKey).filter((event) => is(event, "conversation.summarised"));

const latestSummary = (ledger: Ledger, conversationKey: string): Summary | undefined =>
  latestRevision(
    summariesOf(ledger, conversationKey).filter((event) =>
      isLive(event, "conversation.summarised"),
    ),
  );

/** Whether none of its messages has since been edited or outdated. */
function holds(ledger: Ledger, { key, from = [] }: Summary, memories: Memories): boolean {
  const [conversationKey = "", ...messageKeys] = from;
  const messages = messageKeys.map((each) => latestRevision(revisionsOf(ledger, each)));
  return (
    summaryJob(conversationKey, messages).key === key &&
    !messageKeys.some((each) => memories.outdates(each))
  );
}

export function summaryOf(
  ledger: Ledger,
  conversationKey: string,
  memories: Memories,
): string | undefined {
  const summary = latestSummary(ledger, conversationKey);
  return summary && holds(ledger, summary, memories) ? summary.body.text || undefined : undefined;
}

/** The conversations whose summaries an event may have made due. */
export function conversationsTouched(ledger: Ledger, event: Event, memories: Memories): string[] {
  if (is(event, "message.observed")) return event.parent ? [event.parent] : [];
  // A summary that comes from another store may be of messages that have changed in this one.
  if (is(event, "conversation.summarised")) return event.from?.slice(0, 1) ?? [];
  return (event.links ?? [])
    .filter(({ kind }) => kind !== "contradiction")
    .flatMap(({ older }) => ledger.byId(older, "memory.saved") ?? [])
    .flatMap((memory) => memories.family(memory).members)
    .flatMap(({ from = [] }) => from.filter((key) => memories.outdates(key)))
    .flatMap((key) => revisionsOf(ledger, key)[0]?.parent ?? []);
}

export interface SummaryTask {
  readonly job: Job;
  readonly title: string | undefined;
  readonly messages: readonly ObservedMessage[];
}

/** How many more messages call for a new summary. */
export function roomToGrow(ledger: Ledger, conversationKey: string): number {
  const summarised = latestSummary(ledger, conversationKey)?.seq ?? 0;
  const recent = firstSayings(ledger.children(conversationKey, WINDOW));
  const fresh = recent.filter(({ seq }) => seq > summarised).length;
  return Math.min(GROWTH, Math.max(2, recent.length - fresh)) - fresh;
}

/** Nothing, if the conversation's summary will do as it is. */
export function summaryTask(
  ledger: Ledger,
  conversationKey: string,
  memories: Memories,
  isAskedFor: boolean,
): SummaryTask | undefined {
  const description = descriptionOf(ledger, conversationKey);
  if (!description) return undefined;
  const summary = latestSummary(ledger, conversationKey);
  const recent = firstSayings(ledger.children(conversationKey, WINDOW));
  const hasGrown = roomToGrow(ledger, conversationKey) <= 0;
  const isStale = summary !== undefined && !holds(ledger, summary, memories);
  if (!hasGrown && !isStale && !isAskedFor) return undefined;

  const messages = fitToShow(ledger, recent, (key) => memories.outdates(key));
  const job = summaryJob(conversationKey, messages);
  if (messages.length === 0 || receiptOf(ledger, job.key)) return undefined;
  return { job, title: description.body.title && withoutSecrets(description.body.title), messages };
}

/** Drops a summary of messages that were forgotten or edited while it was being written. */
export const recordSummary =
  ({ job, messages }: SummaryTask, summariser: string, text: string): Decider<void> =>
  (ledger, circumstances) => {
    const isCurrent = messages.every((message) => isStillShown(ledger, message));
    if (!isCurrent || receiptOf(ledger, job.key)) return nothingToWrite(undefined);
    const summary = {
      type: "conversation.summarised",
      id: circumstances.newId(),
      origin: "engine",
      key: job.key,
      revision: (latestRevision(summariesOf(ledger, job.subject))?.revision ?? 0) + 1,
      from: [job.subject, ...messages.map(({ key = "" }) => key)],
      body: { text, summariser },
    } as const;
    return { events: [summary, receipt(job, circumstances)], reply: () => undefined };
  };
