import { recallableText } from "../../domain/conversation.ts";
import { type Event, isLive } from "../../domain/events.ts";
import { isSpoken, talliedAs, type Tally } from "../../domain/head.ts";
import type { Column } from "../columns.ts";

/** What a row stands for. Coverage counts messages and memories, and not their `extra` rows. */
export const ROW = { none: 0, message: 1, memory: 2, extra: 3 } as const;

/** Immutable rows about events, in order of `seq`. */
export interface Segment {
  readonly seqs: Uint32Array;
  readonly kinds: Uint8Array;
}

export interface SegmentFormat<S extends Segment> {
  readonly version: number;
  encode(segment: S): Uint8Array;
  decode(bytes: Uint8Array): S;
  /** Joins segments of consecutive stretches, leaving no trace of the events in `without`. */
  merge(segments: readonly S[], without: ReadonlySet<number>): S;
}

/** The text of an event that recall may return. */
export function indexedText(event: Event): string | undefined {
  if (isLive(event, "memory.saved")) return event.body.text;
  if (isLive(event, "message.observed") && isSpoken(event)) return recallableText(event);
  return undefined;
}

export const rowKindOf = (event: Event): number =>
  ({ messages: ROW.message, memories: ROW.memory, none: ROW.extra })[talliedAs(event) ?? "none"];

export function tallyOf({ kinds }: Segment): Tally {
  const tally = { messages: 0, memories: 0 };
  for (const kind of kinds) {
    if (kind === ROW.message) tally.messages++;
    else if (kind === ROW.memory) tally.memories++;
  }
  return tally;
}

export const sumTallies = (tallies: readonly Tally[]): Tally => ({
  messages: tallies.reduce((sum, { messages }) => sum + messages, 0),
  memories: tallies.reduce((sum, { memories }) => sum + memories, 0),
});

/** Returns a function that joins one column of the segments, keeping the rows not in `without`. */
export function columnJoiner<S extends Segment>(
  segments: readonly S[],
  without: ReadonlySet<number>,
) {
  const runs: { segment: S; start: number; end: number }[] = [];
  for (const segment of segments) {
    let start = 0;
    for (const [row, seq] of without.size > 0 ? segment.seqs.entries() : []) {
      if (!without.has(seq)) continue;
      runs.push({ segment, start, end: row });
      start = row + 1;
    }
    runs.push({ segment, start, end: segment.seqs.length });
  }
  const rows = runs.reduce((sum, { start, end }) => sum + end - start, 0);

  return <C extends Column>(
    Type: new (length: number) => C,
    pick: (s: S) => Column,
    width = 1,
  ): C => {
    const joined = new Type(rows * width);
    let offset = 0;
    for (const { segment, start, end } of runs) {
      joined.set(pick(segment).subarray(start * width, end * width), offset);
      offset += (end - start) * width;
    }
    return joined;
  };
}
