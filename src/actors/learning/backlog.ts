import { type Event, isLive } from "../../domain/events.ts";
import { startOf } from "../../domain/time.ts";

/** The memories of one batch are embedded with all that lies between them, so they must be near. */
const MAX_SPAN = 128;

export type Batch =
  | { readonly kind: "judge" | "distil"; readonly seqs: readonly number[] }
  | { readonly kind: "summarise"; readonly conversation: string };

/**
 * The jobs that a scope has been found to need, in the order to do them: what the host wrote, then
 * what was imported, newest conversation first, then summaries.
 *
 * A message may speak of what came before it, so earlier memories and the facts of earlier messages
 * are judged first. With later memories it takes turns, since either kind may never stop coming.
 */
export class Backlog {
  /** Distilled from the host's messages. */
  readonly #facts = new Set<number>();
  readonly #memories = new Set<number>();
  readonly #messages = new Set<number>();
  readonly #importedMemories = new Set<number>();
  readonly #importedMessages = new Map<string, { latest: number; seqs: Set<number> }>();
  /** The queue that holds each job. */
  readonly #queues = new Map<number, Set<number>>();
  readonly #conversations = new Set<string>();
  #isMessagesTurn = false;

  get size(): number {
    return this.#queues.size;
  }

  add(event: Event): void {
    this.#queues.set(event.seq, this.#queueFor(event).add(event.seq));
  }

  remove(seq: number): void {
    this.#queues.get(seq)?.delete(seq);
    this.#queues.delete(seq);
  }

  addConversation(key: string): void {
    this.#conversations.add(key);
  }

  removeConversation(key: string): void {
    this.#conversations.delete(key);
  }

  get isEmpty(): boolean {
    return this.size + this.#conversations.size === 0;
  }

  get hasLiveJobs(): boolean {
    return this.#facts.size + this.#memories.size + this.#messages.size > 0;
  }

  /** Leaves the batch in place until its jobs are removed. */
  next(size: number): Batch | undefined {
    if (this.#facts.size > 0) return toJudge(this.#facts, size);
    const [firstMemory = Infinity] = this.#memories;
    const messages = firstOf(this.#messages, size).filter((seq) => seq < firstMemory);
    const distils = messages.length > 0 && (this.#isMessagesTurn || this.#memories.size === 0);
    this.#isMessagesTurn = !distils && this.#memories.size > 0;
    if (distils) return { kind: "distil", seqs: messages };
    if (this.#memories.size > 0) return toJudge(this.#memories, size);
    if (this.#importedMemories.size > 0) return toJudge(this.#importedMemories, size);
    const imported = this.#newestImported();
    if (imported) return { kind: "distil", seqs: firstOf(imported, size) };
    const [conversation] = this.#conversations;
    return conversation === undefined ? undefined : { kind: "summarise", conversation };
  }

  #queueFor(event: Event): Set<number> {
    const isImported = event.origin === "import";
    if (!isLive(event, "message.observed")) {
      if (isImported) return this.#importedMemories;
      return event.origin === "engine" && event.from ? this.#facts : this.#memories;
    }
    if (!isImported) return this.#messages;
    const { parent = "" } = event;
    const known = this.#importedMessages.get(parent);
    const seqs = known?.seqs ?? new Set<number>();
    const latest = Math.max(known?.latest ?? -Infinity, startOf(event.body.at));
    this.#importedMessages.set(parent, { latest, seqs });
    return seqs;
  }

  #newestImported(): Set<number> | undefined {
    let newest: { latest: number; seqs: Set<number> } | undefined;
    for (const [key, conversation] of this.#importedMessages) {
      if (conversation.seqs.size === 0) this.#importedMessages.delete(key);
      else if (!newest || conversation.latest > newest.latest) newest = conversation;
    }
    return newest?.seqs;
  }
}

function toJudge(queue: ReadonlySet<number>, size: number): Batch {
  const seqs = firstOf(queue, size);
  return { kind: "judge", seqs: seqs.filter((seq) => Math.abs(seq - seqs[0]!) < MAX_SPAN) };
}

function firstOf(seqs: Iterable<number>, count: number): number[] {
  const first: number[] = [];
  for (const seq of seqs) if (first.push(seq) === count) break;
  return first;
}
