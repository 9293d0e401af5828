import { ROW } from "../segments/segment.ts";
import type { LexicalSegment } from "./segment.ts";

/**
 * What ranking needs to know of every row, in arrays indexed by `seq`. It depends on which events
 * are indexed and not on how they fell into segments, so a rebuilt index ranks the same.
 */
export class Catalog {
  kinds = new Uint8Array(0);
  lengths = new Uint32Array(0);
  cues = new Uint8Array(0);
  times = new Float64Array(0);
  /** The turns on either side in the same conversation, or 0. */
  previous = new Uint32Array(0);
  next = new Uint32Array(0);
  /** Conversations are numbered from 1; a memory has none. */
  conversations = new Uint32Array(0);
  readonly conversationLengths = [0];
  rows = 0;
  totalLength = 0;
  /** The highest `seq` that it holds. */
  last = 0;
  readonly #latestTurns = new Map<number, number>();

  /** Takes the segment's rows that are newer than all it holds. */
  extend(segment: LexicalSegment): void {
    const { seqs } = segment;
    if ((seqs.at(-1) ?? 0) <= this.last) return;
    this.reserve(seqs.at(-1)!);
    for (let row = 0; row < seqs.length; row++) {
      const seq = seqs[row]!;
      if (seq <= this.last) continue;
      this.kinds[seq] = segment.kinds[row]!;
      this.lengths[seq] = segment.lengths[row]!;
      this.cues[seq] = segment.cues[row]!;
      this.times[seq] = segment.times[row]!;
      this.rows++;
      this.totalLength += segment.lengths[row]!;
      this.last = seq;
      if (segment.kinds[row] !== ROW.memory) this.#addTurn(seq, segment.conversations[row]!);
    }
  }

  /** Makes room for every `seq` up to this one. */
  reserve(seq: number): void {
    if (seq < this.kinds.length) return;
    const capacity = Math.ceil(seq * 1.25) + 64;
    const grown = <T extends { set(from: T): void }>(
      old: T,
      Type: new (length: number) => T,
    ): T => {
      const array = new Type(capacity);
      array.set(old);
      return array;
    };
    this.kinds = grown(this.kinds, Uint8Array);
    this.lengths = grown(this.lengths, Uint32Array);
    this.cues = grown(this.cues, Uint8Array);
    this.times = grown(this.times, Float64Array);
    this.previous = grown(this.previous, Uint32Array);
    this.next = grown(this.next, Uint32Array);
    this.conversations = grown(this.conversations, Uint32Array);
  }

  #addTurn(seq: number, conversationHash: number): void {
    const previous = this.#latestTurns.get(conversationHash) ?? 0;
    const conversation = previous
      ? this.conversations[previous]!
      : this.conversationLengths.push(0) - 1;
    if (previous) this.next[previous] = seq;
    this.previous[seq] = previous;
    this.conversations[seq] = conversation;
    this.conversationLengths[conversation]! += this.lengths[seq]!;
    this.#latestTurns.set(conversationHash, seq);
  }
}
