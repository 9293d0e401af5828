import type { Head } from "../../domain/head.ts";
import type { LogReader } from "../../domain/ports/store.ts";
import { compareText } from "../../domain/text.ts";
import { startOf } from "../../domain/time.ts";
import type { Stretch } from "../checkpoint.ts";
import { readReceipts } from "./receipt.ts";

/** A stream's next event, going backwards from its head. */
interface Cursor {
  readonly stream: string;
  readonly seq: number;
  readonly time: number;
}

const byAge = (a: Cursor, b: Cursor): number => a.time - b.time || compareText(a.stream, b.stream);

/**
 * Tells which events are the newest of a store. Streams have no order between them, so their ends
 * are merged by the time of recording. That depends on the log alone: a rebuild picks the same ones.
 */
export class Timeline {
  readonly #log: LogReader;
  readonly #breathe: () => Promise<void>;
  /** By stream and `seq`: of the events that were last picked, and the next of each stream. */
  readonly #times = new Map<string, Map<number, number>>();

  constructor(log: LogReader, breathe: () => Promise<void>) {
    this.#log = log;
    this.#breathe = breathe;
  }

  /** Each stream's share of the newest `count` events, which may be empty. */
  async newest(heads: ReadonlyMap<string, Head>, count: number): Promise<Map<string, Stretch>> {
    const shares = new Map<string, Stretch>();
    const cursors: Cursor[] = [];
    for (const [stream, { seq }] of heads) {
      shares.set(stream, { after: seq, through: seq });
      if (seq > 0) cursors.push({ stream, seq, time: await this.#timeOf(stream, seq, 1) });
    }
    cursors.sort(byAge);

    for (let left = count; left > 0 && cursors.length > 0; left--) {
      const { stream, seq } = cursors.pop()!;
      const share = { ...shares.get(stream)!, after: seq - 1 };
      shares.set(stream, share);
      if (share.after === 0) continue;
      // Reading as many again as were taken wastes at most half, however the streams interleave.
      const readAhead = Math.min(left, share.through - share.after);
      const time = await this.#timeOf(stream, share.after, readAhead);
      const next = { stream, seq: share.after, time };
      cursors.splice(cursors.findLastIndex((other) => byAge(other, next) < 0) + 1, 0, next);
    }

    for (const [stream, times] of this.#times) {
      const oldest = shares.get(stream)?.after ?? Infinity;
      for (const seq of times.keys()) if (seq < oldest) times.delete(seq);
    }
    return shares;
  }

  /** For a stream whose log may have been replaced. */
  forget(stream: string): void {
    this.#times.delete(stream);
  }

  async #timeOf(stream: string, seq: number, readAhead: number): Promise<number> {
    const times = this.#times.get(stream) ?? new Map<number, number>();
    if (!times.has(seq)) {
      await this.#breathe();
      const stretch = { after: Math.max(0, seq - readAhead), through: seq };
      for (const receipt of await readReceipts(this.#log, stream, stretch)) {
        times.set(receipt.seq, startOf(receipt.at));
      }
      this.#times.set(stream, times);
    }
    return times.get(seq)!;
  }
}
