import { withRoom } from "../columns.ts";
import { ROW } from "../segments/segment.ts";
import type { LexicalSegment } from "./segment.ts";

/** A window holds this many turns before a row, the row, and `REACH` turns after it. */
export const BEFORE = 4;
export const REACH = 2;
export const WINDOW = BEFORE + 1 + REACH;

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
  /** The rows that are not memories. */
  turns = 0;
  totalLength = 0;
  /** The highest `seq` that it holds. */
  last = 0;
  #origins = new Uint32Array(0);
  readonly #sources = new Map<number, number>();
  readonly #latestTurns = new Map<number, number>();

  get meanLength(): number {
    return Math.max(1, this.totalLength / this.rows);
  }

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
      this.#origins[seq] = segment.origins[row]!;
      this.rows++;
      this.totalLength += segment.lengths[row]!;
      this.last = seq;
      if (segment.kinds[row] !== ROW.memory) this.#addTurn(seq, segment.conversations[row]!);
    }
  }

  /** Makes room for every `seq` up to this one. */
  reserve(seq: number): void {
    this.kinds = withRoom(this.kinds, seq + 1);
    this.lengths = withRoom(this.lengths, seq + 1);
    this.cues = withRoom(this.cues, seq + 1);
    this.times = withRoom(this.times, seq + 1);
    this.previous = withRoom(this.previous, seq + 1);
    this.next = withRoom(this.next, seq + 1);
    this.conversations = withRoom(this.conversations, seq + 1);
    this.#origins = withRoom(this.#origins, seq + 1);
  }

  /** The window of each row, end to end, with 0 where its conversation has no turn. */
  windowsOf(seqs: readonly number[]): Uint32Array {
    const windows = new Uint32Array(seqs.length * WINDOW);
    for (const [row, seq] of seqs.entries()) {
      const own = row * WINDOW + BEFORE;
      windows[own] = seq;
      for (let at = own; at > own - BEFORE; at--) windows[at - 1] = this.previous[windows[at]!]!;
      for (let at = own; at < own + REACH; at++) windows[at + 1] = this.next[windows[at]!]!;
    }
    return windows;
  }

  /** The message that a memory came from, or 0. It is looked for when first asked, which few are. */
  sourceOf(memory: number): number {
    const origin = this.#origins[memory];
    if (!origin) return 0;
    let source = this.#sources.get(memory) ?? memory;
    while (source > 0 && this.kinds[source] === ROW.memory) {
      source = Math.max(0, this.#origins.lastIndexOf(origin, source - 1));
    }
    this.#sources.set(memory, source);
    return source;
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
    this.turns++;
  }
}
