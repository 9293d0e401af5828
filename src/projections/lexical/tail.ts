import { decode } from "../../domain/codec.ts";
import type { Head, Tally } from "../../domain/head.ts";
import type { EventLog } from "../../domain/ports/store.ts";
import { gapsIn, type Stretch } from "../checkpoint.ts";
import { PAGE } from "../log-view.ts";
import { tallyOf } from "../segments/segment.ts";
import { buildLexicalSegment, lexicalFormat, type LexicalSegment } from "./segment.ts";

/** A reader indexes this much of the log's end itself, sooner than miss it. */
const TAIL_EVENTS = 1024;

export interface Held extends Stretch, Tally {
  readonly segment: LexicalSegment;
}

/** Indexes, in memory, the newest stretches of a log that no durable segment holds yet. */
export class Tail {
  readonly #log: EventLog;
  readonly #stream: string;
  readonly #tag: string | undefined;
  #held: Held[] = [];
  #erasure = 0;
  #writtenAfter = Infinity;

  /** With a tag, only the events that carry it. */
  constructor(log: EventLog, stream: string, tag?: string) {
    this.#tag = tag;
    this.#log = log;
    this.#stream = stream;
  }

  /** What follows `seq` counts as new until it is durable, however much that is. */
  include(seq: number): void {
    this.#writtenAfter = Math.min(this.#writtenAfter, seq);
  }

  clear(): void {
    this.#held = [];
  }

  async beyond(durable: readonly Stretch[], head: Head): Promise<Held[]> {
    const isStillNeeded = ({ after, through }: Held) =>
      durable.every((part) => part.through <= after || part.after >= through);
    const tail = this.#erasure === head.erasure ? this.#held.filter(isStillNeeded) : [];

    if (this.#writtenAfter < head.seq) {
      const [firstGap] = gapsIn(durable, { after: this.#writtenAfter, through: head.seq });
      this.#writtenAfter = firstGap?.after ?? head.seq;
    }
    const after = Math.max(0, Math.min(this.#writtenAfter, head.seq - TAIL_EVENTS));
    for (const gap of gapsIn([...durable, ...tail], { after, through: head.seq })) {
      for (let from = gap.after; from < gap.through;) {
        const page = await this.#log.read(this.#stream, {
          ...gap,
          after: from,
          tag: this.#tag,
          ...PAGE,
        });
        const through = page.at(-1)?.seq ?? gap.through;
        tail.push(held({ after: from, through }, buildLexicalSegment(page.map(decode))));
        from = through;
      }
    }
    this.#held = compacted(tail.toSorted((a, b) => a.after - b.after));
    this.#erasure = head.erasure;
    return this.#held;
  }
}

const held = (stretch: Stretch, segment: LexicalSegment): Held => ({
  ...stretch,
  ...tallyOf(segment),
  segment,
});

/** A search visits every segment, so neighbours of like size are joined. */
function compacted(tail: readonly Held[]): Held[] {
  const kept: Held[] = [];
  for (let newer of tail) {
    for (let older = kept.at(-1); older && isWorthJoining(older, newer); older = kept.at(-1)) {
      const segment = lexicalFormat.merge([older.segment, newer.segment], new Set());
      newer = held({ after: older.after, through: newer.through }, segment);
      kept.pop();
    }
    kept.push(newer);
  }
  return kept;
}

const isWorthJoining = (older: Held, newer: Held): boolean =>
  older.through === newer.after && older.segment.seqs.length <= 2 * newer.segment.seqs.length;
