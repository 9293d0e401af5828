import { digestOf } from "./digest.ts";
import { AnnalsError } from "./errors.ts";
import { type Envelope, type Event, isKnown, isLive } from "./events.ts";
import { latestRevision } from "./ledger.ts";

/** What a projection or a coverage report counts. */
export interface Tally {
  readonly messages: number;
  readonly memories: number;
}

/** The end of a stream, and the little that a writer must know without reading it. */
export interface Head extends Tally {
  readonly seq: number;
  readonly hash: string;
  /** Where the stream ended after its latest erasure, or 0. */
  readonly erasure: number;
  /** No memory in the stream ranks higher. */
  readonly topRank: number;
  /** Whether the stream holds its scope's keys. */
  readonly named: boolean;
  /** The latest consolidation pass, by time and then id. */
  readonly profile?: { readonly id: string; readonly revision: number } | undefined;
  /** The newest version of each type of event in the stream. */
  readonly versions: Readonly<Record<string, number>>;
}

export const emptyHead = (stream: string): Head => ({
  seq: 0,
  hash: digestOf(stream),
  erasure: 0,
  topRank: 0,
  named: false,
  versions: {},
  messages: 0,
  memories: 0,
});

/** System prompts and tool output are kept with their conversation, and are not recalled. */
export const isSpoken = ({ role }: Envelope): boolean => role === "user" || role === "assistant";

/** Which tally an event with a body belongs to. An edit is not another message. */
export function talliedAs(envelope: Envelope): keyof Tally | undefined {
  if (envelope.type === "memory.saved") return "memories";
  if (envelope.type === "message.observed" && isSpoken(envelope) && !envelope.revision) {
    return "messages";
  }
  return undefined;
}

export function afterEvent(head: Head, event: Event, hash: string): Head {
  const tally = event.body && talliedAs(event);
  const isNewest = event.version > (head.versions[event.type] ?? 0);
  const pass = { id: event.id, revision: event.revision ?? 0 };
  const isLatestPass =
    event.type === "profile.consolidated" && latestRevision([head.profile ?? pass, pass]) === pass;
  return {
    ...head,
    seq: event.seq,
    hash,
    topRank: isLive(event, "memory.saved") ? Math.max(head.topRank, event.body.rank) : head.topRank,
    named: head.named || isLive(event, "scope.named"),
    versions: isNewest ? { ...head.versions, [event.type]: event.version } : head.versions,
    ...(isLatestPass && { profile: pass }),
    ...(tally && { [tally]: head[tally] + 1 }),
  };
}

/** The bodies that one command erases, summed up so that none need be held in memory. */
export class Erasure {
  readonly seqs: number[] = [];
  readonly tally = { messages: 0, memories: 0 };
  /** What the caller is told, which includes messages that were never searchable. */
  readonly counts = { memories: 0, messages: 0 };
  unnames = false;
  /** A message is one, however often it was edited and however many merged stores observed it. */
  readonly #messageKeys = new Set<string | undefined>();

  constructor(events: Iterable<Event> = []) {
    for (const event of events) this.add(event);
  }

  add(event: Event): void {
    if (event.body === null && !event.isDamaged) return;
    this.seqs.push(event.seq);
    const tally = talliedAs(event);
    if (tally) this.tally[tally]++;
    if (event.type === "memory.saved") this.counts.memories++;
    if (event.type === "message.observed")
      this.counts.messages = this.#messageKeys.add(event.key).size;
    if (event.type === "scope.named") this.unnames = true;
  }
}

export const afterErasure = (head: Head, { tally }: Erasure): Head => ({
  ...head,
  erasure: head.seq,
  messages: head.messages - tally.messages,
  memories: head.memories - tally.memories,
});

/** A writer that cannot read an event cannot know what it forbids. */
export function assertWritable({ versions }: Head): void {
  for (const [type, version] of Object.entries(versions)) {
    if (isKnown({ type, version })) continue;
    throw new AnnalsError(
      "store_too_new",
      `This scope holds an event (${type}, version ${version}) from a newer Annals, ` +
        "so it can be read but not written. Upgrade Annals.",
    );
  }
}
