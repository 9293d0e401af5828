import crc32 from "crc-32";
import { type Event, isLive } from "../../domain/events.ts";
import { compareText } from "../../domain/text.ts";
import { startOf } from "../../domain/time.ts";
import { pack, unpack } from "../segments/container.ts";
import { columnJoiner, indexedText, rowKindOf } from "../segments/segment.ts";
import type { Segment, SegmentFormat } from "../segments/segment.ts";
import { cuesOf } from "../text/cues.ts";
import { isStopTerm, termsOf } from "../text/words.ts";
import { facetsOf, speakerTermsOf } from "./facets.ts";

/** An inverted index of one stretch of the log, with one row for each message and memory. */
export interface LexicalSegment extends Segment {
  /** Terms, without stop words. */
  readonly lengths: Uint32Array;
  readonly cues: Uint8Array;
  /** When it was said. */
  readonly times: Float64Array;
  /** A hash of a message's conversation. */
  readonly conversations: Uint32Array;
  /** A hash of a message's key, or of that of the first message that a memory came from, or 0. */
  readonly origins: Uint32Array;
  /** All terms in sorted order, joined. Term `i` runs from `termStarts[i]` to `termStarts[i + 1]`. */
  readonly terms: string;
  readonly termStarts: Uint32Array;
  readonly postingStarts: Uint32Array;
  readonly postingSeqs: Uint32Array;
  readonly postingCounts: Uint8Array;
}

/** The events that hold a term, in order, and how often each does. */
export interface Postings {
  readonly seqs: Uint32Array;
  readonly counts: Uint8Array;
}

const termCount = (segment: LexicalSegment): number => segment.termStarts.length - 1;

const termAt = ({ terms, termStarts }: LexicalSegment, index: number): string =>
  terms.slice(termStarts[index], termStarts[index + 1]);

export function postingsOf(segment: LexicalSegment, term: string): Postings | undefined {
  let [low, high] = [0, termCount(segment)];
  while (low < high) {
    const middle = (low + high) >>> 1;
    if (termAt(segment, middle) < term) low = middle + 1;
    else high = middle;
  }
  if (low === termCount(segment) || termAt(segment, low) !== term) return undefined;
  const [start, end] = [segment.postingStarts[low], segment.postingStarts[low + 1]];
  return {
    seqs: segment.postingSeqs.subarray(start, end),
    counts: segment.postingCounts.subarray(start, end),
  };
}

/** Collects postings term by term, in sorted order. */
class PostingsWriter {
  readonly #terms: string[] = [];
  readonly #termStarts = [0];
  readonly #postingStarts = [0];
  readonly #seqs: Uint32Array;
  readonly #counts: Uint8Array;
  #length = 0;

  constructor(capacity: number) {
    this.#seqs = new Uint32Array(capacity);
    this.#counts = new Uint8Array(capacity);
  }

  add(seq: number, count: number): void {
    this.#seqs[this.#length] = seq;
    this.#counts[this.#length++] = Math.min(count, 255);
  }

  /** A term left with no postings is not written: it may be a word that was erased. */
  endTerm(term: string): void {
    if (this.#length === this.#postingStarts.at(-1)) return;
    this.#terms.push(term);
    this.#termStarts.push(this.#termStarts.at(-1)! + term.length);
    this.#postingStarts.push(this.#length);
  }

  finish() {
    return {
      terms: this.#terms.join(""),
      termStarts: Uint32Array.from(this.#termStarts),
      postingStarts: Uint32Array.from(this.#postingStarts),
      postingSeqs: this.#seqs.subarray(0, this.#length),
      postingCounts: this.#counts.subarray(0, this.#length),
    };
  }
}

function describe(event: Event) {
  const text = indexedText(event);
  if (text === undefined) return undefined;
  if (isLive(event, "memory.saved")) {
    const { body } = event;
    const time = body.occurredAt ?? body.saidAt ?? event.at;
    return {
      event,
      text: [text, ...(body.entities ?? []).filter((name) => !text.includes(name))].join("\n"),
      labels: body,
      time,
      conversation: 0,
      origin: event.from?.[0],
    };
  }
  if (!isLive(event, "message.observed")) return undefined;
  const { body } = event;
  const conversation = crc32.str(body.conversation);
  return { event, text, labels: body, time: body.at, conversation, origin: event.key };
}

export function buildLexicalSegment(events: readonly Event[]): LexicalSegment {
  const rows = events.flatMap((event) => describe(event) ?? []);
  const lengths = new Uint32Array(rows.length);
  /** For each term: seq, count, seq, count… */
  const postings = new Map<string, number[]>();
  let total = 0;
  for (const [row, { event, text, labels }] of rows.entries()) {
    const words = termsOf(text);
    for (const word of words) if (!isStopTerm(word)) lengths[row]!++;
    for (const term of words.concat(facetsOf(labels), speakerTermsOf(labels.author))) {
      let list = postings.get(term);
      if (!list) postings.set(term, (list = []));
      if (list[list.length - 2] === event.seq) list[list.length - 1]!++;
      else {
        list.push(event.seq, 1);
        total++;
      }
    }
  }

  const writer = new PostingsWriter(total);
  for (const [term, list] of [...postings].toSorted((a, b) => compareText(a[0], b[0]))) {
    for (let i = 0; i < list.length; i += 2) writer.add(list[i]!, list[i + 1]!);
    writer.endTerm(term);
  }
  return {
    seqs: Uint32Array.from(rows, ({ event }) => event.seq),
    kinds: Uint8Array.from(rows, ({ event }) => rowKindOf(event)),
    lengths,
    cues: Uint8Array.from(rows, ({ text, event }) => cuesOf(text, event.role)),
    times: Float64Array.from(rows, ({ time }) => startOf(time)),
    conversations: Uint32Array.from(rows, ({ conversation }) => conversation),
    origins: Uint32Array.from(rows, ({ origin = "" }) => crc32.str(origin)),
    ...writer.finish(),
  };
}

function merge(segments: readonly LexicalSegment[], without: ReadonlySet<number>): LexicalSegment {
  const writer = new PostingsWriter(segments.reduce((sum, s) => sum + s.postingSeqs.length, 0));
  const cursors = segments.map((segment) => ({ segment, index: 0, term: termAt(segment, 0) }));
  for (;;) {
    let term: string | undefined;
    for (const cursor of cursors) {
      const isOpen = cursor.index < termCount(cursor.segment);
      if (isOpen && (term === undefined || cursor.term < term)) term = cursor.term;
    }
    if (term === undefined) break;
    for (const cursor of cursors) {
      const { segment, index } = cursor;
      if (index === termCount(segment) || cursor.term !== term) continue;
      const { postingStarts, postingSeqs, postingCounts } = segment;
      for (let i = postingStarts[index]!; i < postingStarts[index + 1]!; i++) {
        const seq = postingSeqs[i]!;
        if (without.size === 0 || !without.has(seq)) writer.add(seq, postingCounts[i]!);
      }
      cursor.term = termAt(segment, ++cursor.index);
    }
    writer.endTerm(term);
  }

  const join = columnJoiner(segments, without);
  return {
    seqs: join(Uint32Array, (s) => s.seqs),
    kinds: join(Uint8Array, (s) => s.kinds),
    lengths: join(Uint32Array, (s) => s.lengths),
    cues: join(Uint8Array, (s) => s.cues),
    times: join(Float64Array, (s) => s.times),
    conversations: join(Uint32Array, (s) => s.conversations),
    origins: join(Uint32Array, (s) => s.origins),
    ...writer.finish(),
  };
}

export const lexicalFormat: SegmentFormat<LexicalSegment> = {
  version: 2,
  merge,
  encode: (s) =>
    pack([
      s.seqs,
      s.kinds,
      s.lengths,
      s.cues,
      s.times,
      s.conversations,
      s.origins,
      new TextEncoder().encode(s.terms),
      s.termStarts,
      s.postingStarts,
      s.postingSeqs,
      s.postingCounts,
    ]),
  decode(bytes) {
    const next = unpack(bytes);
    return {
      seqs: next(Uint32Array),
      kinds: next(Uint8Array),
      lengths: next(Uint32Array),
      cues: next(Uint8Array),
      times: next(Float64Array),
      conversations: next(Uint32Array),
      origins: next(Uint32Array),
      terms: new TextDecoder().decode(next(Uint8Array)),
      termStarts: next(Uint32Array),
      postingStarts: next(Uint32Array),
      postingSeqs: next(Uint32Array),
      postingCounts: next(Uint8Array),
    };
  },
};
