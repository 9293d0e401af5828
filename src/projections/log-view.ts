import { decode, decodeDespiteDamage, type StoredEvent } from "../domain/codec.ts";
import { type Event, isErased } from "../domain/events.ts";
import { emptyHead, type Head } from "../domain/head.ts";
import { Ledger, type Wanted } from "../domain/ledger.ts";
import type { LogReader, ReadRange } from "../domain/ports/store.ts";
import { startOf } from "../domain/time.ts";

/** How much of a log is held in memory at once while it is scanned. */
export const PAGE = { limit: 512, maxLength: 2 ** 20 } as const;

export type ScanRange = Pick<ReadRange, "after" | "through" | "tag" | "newestFirst">;

interface ViewOptions {
  /** What was recorded after this time is left out. */
  readonly knownAt?: number | undefined;
  /** And so is what follows this event. Only the head's `seq` then speaks of the past. */
  readonly through?: number | undefined;
  /** A damaged body is no error, so that it can be erased. */
  readonly forErasure?: boolean;
}

/**
 * One stream as it stood at one head, folded on demand. A read opens its own,
 * so no process can serve a state that another has since changed.
 */
export class LogView {
  readonly head: Head;
  readonly ledger: Ledger;
  readonly #log: LogReader;
  readonly #stream: string;
  readonly #knownAt: number | undefined;
  readonly #decodeStored: typeof decode;
  readonly #bySeq = new Map<number, Event>();
  readonly #erased = new Set<number>();

  private constructor(
    log: LogReader,
    stream: string,
    head: Head,
    { knownAt, forErasure }: ViewOptions,
  ) {
    this.head = head;
    this.ledger = new Ledger({ whole: head.seq === 0, types: Object.keys(head.versions) });
    this.#log = log;
    this.#stream = stream;
    this.#knownAt = knownAt;
    this.#decodeStored = forErasure ? decodeDespiteDamage : decode;
  }

  static async open(log: LogReader, stream: string, options: ViewOptions = {}): Promise<LogView> {
    const head = (await log.head(stream)) ?? emptyHead(stream);
    const { through = head.seq } = options;
    return new LogView(log, stream, through < head.seq ? { ...head, seq: through } : head, options);
  }

  /** Asks a pure question, loading what it needs until the answer is that of the whole log. */
  async ask<T>(question: (ledger: Ledger) => T): Promise<T> {
    for (;;) {
      let outcome: { answer: T } | { refusal: unknown };
      try {
        outcome = { answer: question(this.ledger) };
      } catch (refusal) {
        outcome = { refusal };
      }
      const wanted = this.ledger.takeWanted();
      if (wanted.size > 0) await this.#load(wanted);
      else if ("answer" in outcome) return outcome.answer;
      else throw outcome.refusal;
    }
  }

  /** Folds in the events at these positions, and returns them in the same order. */
  async at(seqs: readonly number[]): Promise<Event[]> {
    const missing = seqs.filter((seq) => !this.#bySeq.has(seq));
    if (missing.length > 0) this.#fold(await this.#log.lookUp(this.#stream, { seqs: missing }));
    return seqs.flatMap((seq) => this.#bySeq.get(seq) ?? []);
  }

  /** Folds in one page of events, and returns them. */
  async page(range: ReadRange): Promise<Event[]> {
    return this.#fold(await this.#read(range));
  }

  /** Goes through stored events without folding or keeping them. */
  async *scanStored(range: ScanRange = {}): AsyncGenerator<StoredEvent[]> {
    for (let rest = range; ;) {
      const page = await this.#read({ ...rest, ...PAGE });
      const last = page.at(-1);
      if (!last) return;
      yield page;
      rest = rest.newestFirst ? { ...rest, through: last.seq - 1 } : { ...rest, after: last.seq };
    }
  }

  async *scan(range: ScanRange = {}): AsyncGenerator<Event[]> {
    for await (const page of this.scanStored(range)) yield page.map((event) => this.#decode(event));
  }

  /** Treats these bodies as erased, ahead of the commit that erases them. */
  assumeErased(seqs: readonly number[]): void {
    for (const seq of seqs) this.#erased.add(seq);
    this.ledger.erase(this.#erased);
  }

  #read(range: ReadRange): Promise<StoredEvent[]> {
    const through = Math.min(range.through ?? Infinity, this.head.seq);
    return this.#log.read(this.#stream, { ...range, through });
  }

  async #load(wanted: Wanted): Promise<void> {
    let tags: string[] = [];
    for (const [tag, newest] of wanted) {
      if (newest === Infinity) tags.push(tag);
      else {
        await this.page({ tag, limit: newest, newestFirst: true });
        this.ledger.markLoaded(tag, newest);
      }
    }
    // A memory is never wanted without its family. Fetching that now saves asking once per version.
    while (tags.length > 0) {
      const events = this.#fold(await this.#log.lookUp(this.#stream, { tags }));
      for (const tag of tags) this.ledger.markLoaded(tag);
      tags = [...new Set(events.flatMap(kinOf))].filter((tag) => !this.ledger.has(tag));
    }
  }

  #fold(stored: readonly StoredEvent[]): Event[] {
    return stored.flatMap((record) => {
      if (record.seq > this.head.seq) return [];
      const known = this.#bySeq.get(record.seq);
      if (known) return [known];
      const event = this.#decode(record);
      // Forgetting reaches into the past, so an erasure counts whenever it was made.
      const isLater = this.#knownAt !== undefined && startOf(event.at) > this.#knownAt;
      if (isLater && !isErased(event)) return [];
      const held = this.ledger.add(event);
      this.#bySeq.set(record.seq, held);
      return [held];
    });
  }

  #decode(stored: StoredEvent): Event {
    return this.#decodeStored(this.#erased.has(stored.seq) ? { ...stored, body: null } : stored);
  }
}

const kinOf = ({ type, id, key, links = [] }: Event): string[] => [
  ...(type === "memory.saved" ? [id, key ?? id] : []),
  ...links.flatMap(({ newer, older }) => [newer, older]),
];
