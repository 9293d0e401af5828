import { type Event, isLive } from "../../domain/events.ts";
import { startOf } from "../../domain/time.ts";

/** The memories of one batch are embedded with all that lies between them, so they must be near. */
const MAX_SPAN = 128;

export type Batch =
  | { readonly kind: "judge" | "distil"; readonly seqs: readonly number[] }
  | { readonly kind: "summarise"; readonly conversation: string };

/**
 * The jobs that a scope has been found to need, in the order to do them: new memories, live
 * messages as they were said, imported conversations newest first, then summaries.
 */
export class Backlog {
  readonly #memories = new Set<number>();
  readonly #live = new Set<number>();
  readonly #imported = new Map<string, { latest: number; seqs: Set<number> }>();
  readonly #conversations = new Set<string>();

  get size(): number {
    let size = this.#memories.size + this.#live.size;
    for (const { seqs } of this.#imported.values()) size += seqs.size;
    return size;
  }

  add(event: Event): void {
    if (!isLive(event, "message.observed")) this.#memories.add(event.seq);
    else if (event.origin !== "import") this.#live.add(event.seq);
    else {
      const { parent = "" } = event;
      const { latest = -Infinity, seqs = new Set<number>() } = this.#imported.get(parent) ?? {};
      this.#imported.set(parent, {
        latest: Math.max(latest, startOf(event.body.at)),
        seqs: seqs.add(event.seq),
      });
    }
  }

  addConversation(key: string): void {
    this.#conversations.add(key);
  }

  /** Leaves the batch in place until it is `done`. */
  next(size: number): Batch | undefined {
    const [oldest] = this.#memories;
    if (oldest !== undefined) {
      return {
        kind: "judge",
        seqs: firstOf(this.#memories, size).filter((seq) => Math.abs(seq - oldest) < MAX_SPAN),
      };
    }
    const messages = this.#live.size > 0 ? this.#live : this.#newestImported();
    if (messages) return { kind: "distil", seqs: firstOf(messages, size) };
    const [conversation] = this.#conversations;
    return conversation === undefined ? undefined : { kind: "summarise", conversation };
  }

  done(batch: Batch): void {
    if (batch.kind === "summarise") this.#conversations.delete(batch.conversation);
    else {
      const queues = [
        this.#memories,
        this.#live,
        ...Array.from(this.#imported.values(), ({ seqs }) => seqs),
      ];
      const queue = queues.find((seqs) => seqs.has(batch.seqs[0]!));
      for (const seq of batch.seqs) queue?.delete(seq);
    }
  }

  #newestImported(): Set<number> | undefined {
    let newest: { latest: number; seqs: Set<number> } | undefined;
    for (const [key, conversation] of this.#imported) {
      if (conversation.seqs.size === 0) this.#imported.delete(key);
      else if (!newest || conversation.latest > newest.latest) newest = conversation;
    }
    return newest?.seqs;
  }
}

function firstOf(seqs: Iterable<number>, count: number): number[] {
  const first: number[] = [];
  for (const seq of seqs) if (first.push(seq) === count) break;
  return first;
}
