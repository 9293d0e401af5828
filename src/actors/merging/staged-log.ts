import type { StoredEvent } from "../../domain/codec.ts";
import type { Head } from "../../domain/head.ts";
import {
  type Append,
  type EventLog,
  type LogReader,
  type LookUp,
  type ReadRange,
  stagingStream,
} from "../../domain/ports/store.ts";

/** Another process wrote to the stream, or cleared what was staged for it. */
export class Overtaken extends Error {}

/**
 * A stream as it would be with more events. Those are kept in a staging stream, where nothing else
 * reads them, until one graft makes them all visible. So a merge of any size is atomic, and is
 * never held in memory.
 */
export class StagedLog implements LogReader {
  readonly #log: EventLog;
  readonly #stream: string;
  readonly #staging: string;
  readonly #base: Head;
  /** Bodies in the stream itself, which go at the graft. */
  readonly #erased = new Set<number>();
  #head: Head;

  /** From an empty `base`, it is a replacement for the stream. */
  constructor(log: EventLog, stream: string, base: Head, token: string) {
    this.#log = log;
    this.#stream = stream;
    this.#staging = stagingStream(stream, token);
    this.#base = base;
    this.#head = base;
  }

  get stagedEvents(): number {
    return this.#head.seq - this.#base.seq;
  }

  async head(): Promise<Head> {
    return this.#head;
  }

  async read(_stream: string, range: ReadRange): Promise<StoredEvent[]> {
    const { seq: base } = this.#base;
    const { after = 0, through = this.#head.seq } = range;
    const own = () =>
      this.#log
        .read(this.#stream, { ...range, through: Math.min(through, base) })
        .then(this.#asOwn);
    const staged = () =>
      this.#log
        .read(this.#staging, {
          ...range,
          after: Math.max(0, after - base),
          through: Math.max(0, through - base),
        })
        .then(this.#asStaged);
    const [first, second] = range.newestFirst ? [staged, own] : [own, staged];
    const events = await first();
    // A page that was cut for its size must not jump to the other side.
    const isDone = events.length > 0 && range.maxLength !== undefined;
    return isDone ? events : [...events, ...(await second())].slice(0, range.limit);
  }

  async lookUp(_stream: string, { seqs = [], tags }: LookUp): Promise<StoredEvent[]> {
    const { seq: base } = this.#base;
    const own = base === 0 ? [] : await this.#log.lookUp(this.#stream, { seqs, tags });
    const staged = await this.#log.lookUp(this.#staging, {
      seqs: seqs.map((seq) => seq - base).filter((seq) => seq > 0),
      tags,
    });
    return [...this.#asOwn(own), ...this.#asStaged(staged)];
  }

  async stage({ after, head, events, erase }: Append): Promise<void> {
    const { seq: base } = this.#base;
    const isWritten = await this.#log.append([
      {
        stream: this.#staging,
        after: after - base,
        head: { ...head, seq: head.seq - base },
        events: events.map((event) => ({ ...event, seq: event.seq - base })),
        erase: erase.filter((seq) => seq > base).map((seq) => seq - base),
      },
    ]);
    if (!isWritten) throw new Overtaken();
    for (const seq of erase) if (seq <= base) this.#erased.add(seq);
    this.#head = head;
  }

  /** `after` is where the stream must still end, if that can be told. */
  async graft({
    after,
    replaces,
  }: {
    after: number | undefined;
    replaces: boolean;
  }): Promise<void> {
    const hasErased = replaces || this.#head.erasure !== this.#base.erasure;
    const head = hasErased ? { ...this.#head, erasure: this.#head.seq } : this.#head;
    const graft = {
      stream: this.#stream,
      staging: this.#staging,
      after,
      replaces,
      head,
      erase: [...this.#erased],
    };
    if (!(await this.#log.graft(graft))) throw new Overtaken();
  }

  readonly #asOwn = (events: readonly StoredEvent[]): StoredEvent[] =>
    events
      .filter(({ seq }) => seq <= this.#base.seq)
      .map((event) => (this.#erased.has(event.seq) ? { ...event, body: null } : event));

  readonly #asStaged = (events: readonly StoredEvent[]): StoredEvent[] =>
    events.map((event) => ({ ...event, seq: event.seq + this.#base.seq }));
}
