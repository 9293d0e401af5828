import { decode } from "../../domain/codec.ts";
import type { Head, Tally } from "../../domain/head.ts";
import type { EventLog } from "../../domain/ports/store.ts";
import { gapsIn, type Stretch } from "../checkpoint.ts";
import { PAGE } from "../log-view.ts";
import { tallyOf } from "../segments/segment.ts";
import { buildLexicalSegment, lexicalFormat, type LexicalSegment } from "./segment.ts";

/** A reader indexes this much of the log's end itself, sooner than miss it. */
const TAIL_EVENTS = 1024;
const MAX_SEGMENTS = 8;

export interface Held extends Stretch, Tally {
  readonly segment: LexicalSegment;
}

/** Indexes, in memory, the newest stretches of a log that no durable segment holds yet. */
export class Tail {
  readonly #log: EventLog;
  readonly #stream: string;
  #held: Held[] = [];
  #erasure = 0;
  #writtenAfter = Infinity;

  constructor(log: EventLog, stream: string) {
    this.#log = log;
    this.#stream = stream;
  }

  /** What follows `seq` counts as new until it is durable, however much that is. */
  include(seq: number): void {
    this.#writtenAfter = Math.min(this.#writtenAfter, seq);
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
        const page = await this.#log.read(this.#stream, { ...gap, after: from, ...PAGE });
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

/** A search visits every segment, so a tail of many small ones is joined where it is unbroken. */
function compacted(tail: Held[]): Held[] {
  const start = Math.max(
    0,
    tail.findLastIndex((next, index) => tail[index - 1]?.through !== next.after),
  );
  const run = tail.slice(start);
  const [first, last] = [run[0], run.at(-1)];
  if (!first || !last || run.length <= MAX_SEGMENTS) return tail;
  const segments = run.map(({ segment }) => segment);
  const merged = lexicalFormat.merge(segments, new Set());
  return [...tail.slice(0, start), held({ after: first.after, through: last.through }, merged)];
}
