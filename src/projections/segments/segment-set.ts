import { decode } from "../../domain/codec.ts";
import type { Event } from "../../domain/events.ts";
import type { Head } from "../../domain/head.ts";
import type { ReadRange, Store } from "../../domain/ports/store.ts";
import { Checkpoint, gapsIn, holds, newestGap } from "../checkpoint.ts";
import type { Contents, Part, ProjectionId, Stretch } from "../checkpoint.ts";
import { checksumOf, DamagedSegment } from "./container.ts";
import { type Segment, type SegmentFormat, tallyOf } from "./segment.ts";

/** Segments this small are always worth merging, and those this large never are. */
const SMALL_BYTES = 32 * 2 ** 10;
const LARGE_BYTES = 8 * 2 ** 20;

export interface SegmentBuilder<S> {
  /** How much of the log goes into one durable step. */
  readonly page: Pick<ReadRange, "limit" | "maxLength">;
  build(events: readonly Event[], signal: AbortSignal): S | Promise<S>;
  /** For a store that keeps part of a new segment outside its blob. */
  readonly divide?: ((segment: S) => { segment: S } & Pick<Contents, "vectors">) | undefined;
}

/** The durable segments of one index of one stream: how they are built, merged and scrubbed. */
export class SegmentSet<S extends Segment> {
  readonly #id: ProjectionId;
  readonly #format: SegmentFormat<S>;
  /** Blobs that could not be read. Their stretches count as missing, and are built again. */
  readonly #lost = new Set<string | undefined>();
  #last: Checkpoint | undefined;

  constructor(store: Store, stream: string, name: string, format: SegmentFormat<S>) {
    this.#id = { store, stream, name, version: format.version };
    this.#format = format;
  }

  async checkpoint(): Promise<Checkpoint> {
    this.#last = await Checkpoint.read(this.#id, this.#last);
    return this.#last;
  }

  soundParts({ parts }: Checkpoint): Part[] {
    return parts.filter(({ blob }) => !this.#lost.has(blob));
  }

  /** Resolves to nothing if the blob is damaged, or was replaced since its checkpoint was read. */
  async load({ blob = "" }: Part): Promise<S | undefined> {
    const { store, stream, name } = this.#id;
    const bytes = await store.blobs.get(stream, name, blob);
    try {
      if (bytes) return this.#format.decode(bytes);
    } catch (error) {
      if (!(error instanceof DamagedSegment)) throw error;
    }
    const { parts } = await this.checkpoint();
    if (parts.some((part) => part.blob === blob)) this.#lost.add(blob);
    return undefined;
  }

  async step(builder: SegmentBuilder<S>, signal: AbortSignal): Promise<Head | undefined> {
    const checkpoint = await this.checkpoint();
    if (await this.#mend(checkpoint)) return undefined;

    const pair = mergeablePair(checkpoint.parts, this.#id.store.blobs.batchBytes ?? LARGE_BYTES);
    const gap = newestGap(checkpoint);
    if (pair) await this.#merge(checkpoint, pair, new Set());
    else if (gap) await this.#fill(checkpoint, gap, builder, signal);
    else return checkpoint.head;
    return undefined;
  }

  /** Resolves once this stretch is indexed, ahead of whatever else is waiting. */
  async cover(stretch: Stretch, builder: SegmentBuilder<S>, signal: AbortSignal): Promise<void> {
    for (;;) {
      const checkpoint = await this.checkpoint();
      if (await this.#mend(checkpoint)) continue;
      const gap = gapsIn(checkpoint.parts, stretch).at(-1);
      if (!gap) return;
      await this.#fill(checkpoint, gap, builder, signal);
    }
  }

  /** Resolves once no segment holds anything of an erased event. */
  async scrub(): Promise<void> {
    while (await this.#mend(await this.checkpoint()));
  }

  /** Takes one step towards holding only what it should. Resolves to false if it already does. */
  async #mend(checkpoint: Checkpoint): Promise<boolean> {
    const { store, stream, name } = this.#id;
    const lost = checkpoint.parts.filter(({ blob }) => this.#lost.has(blob));
    if (checkpoint.isForeign) await store.blobs.drop(stream, name);
    else if (lost.length > 0) {
      if (await this.#replace(checkpoint, lost, [], false)) this.#lost.clear();
    } else if (checkpoint.needsScrub) await this.#scrubNextPart(checkpoint);
    else return false;
    return true;
  }

  async #scrubNextPart(checkpoint: Checkpoint): Promise<void> {
    const erased = await checkpoint.erasedSince();
    const isDone = (part: Part) => part.blob?.startsWith(`${checkpoint.head.erasure}-`);
    const part = checkpoint.parts.find((p) => !isDone(p) && erased.some((seq) => holds(p, seq)));
    if (part) await this.#merge(checkpoint, [part], new Set(erased));
    else await checkpoint.advance(checkpoint.parts);
  }

  async #merge(checkpoint: Checkpoint, parts: readonly Part[], without: ReadonlySet<number>) {
    const segments: S[] = [];
    for (const part of parts) {
      const segment = await this.load(part);
      if (!segment) return;
      segments.push(segment);
    }
    const stretch = { after: parts[0]?.after ?? 0, through: parts.at(-1)?.through ?? 0 };
    const merged = this.#format.merge(segments, without);
    await this.#replace(checkpoint, parts, [[stretch, merged]], without.size === 0);
  }

  async #fill(
    checkpoint: Checkpoint,
    gap: Stretch,
    builder: SegmentBuilder<S>,
    signal: AbortSignal,
  ) {
    const { store, stream } = this.#id;
    const newest = await store.log.read(stream, { ...gap, ...builder.page, newestFirst: true });
    const events = newest.toReversed().map(decode);
    const whole = await builder.build(events, signal);
    signal.throwIfAborted();
    const { segment, ...apart } = builder.divide?.(whole) ?? { segment: whole };
    const after = events[0] ? events[0].seq - 1 : gap.after;
    await this.#replace(checkpoint, [], [[{ after, through: gap.through }, segment]], true, apart);
  }

  #replace(
    checkpoint: Checkpoint,
    old: readonly Part[],
    fresh: readonly (readonly [Stretch, S])[],
    isScrubbed: boolean,
    apart: Contents = {},
  ): Promise<boolean> {
    const put = new Map<string, Uint8Array>();
    const parts = fresh.map(([stretch, segment]): Part => {
      const bytes = this.#format.encode(segment);
      // The name changes with the contents, and begins with the last erasure that it has seen.
      const blob = [
        checkpoint.head.erasure,
        stretch.after,
        stretch.through,
        checksumOf(bytes),
      ].join("-");
      put.set(blob, bytes);
      return { ...stretch, blob, bytes: bytes.length, ...tallyOf(segment) };
    });
    const kept = checkpoint.parts.filter((part) => !old.includes(part));
    const remove = old.flatMap(({ blob }) => blob ?? []);
    return checkpoint.advance([...kept, ...parts], { ...apart, put, remove, isScrubbed });
  }
}

/** Neighbours of like size, so that each row is rewritten only a logarithmic number of times. */
function mergeablePair(parts: readonly Part[], maxBytes: number): [Part, Part] | undefined {
  for (const [index, newer] of parts.entries()) {
    const older = parts[index - 1];
    if (older?.through !== newer.after || older.bytes + newer.bytes > maxBytes) continue;
    const [small, large] = [Math.min(older.bytes, newer.bytes), Math.max(older.bytes, newer.bytes)];
    if (large <= SMALL_BYTES || large <= 2 * small) return [older, newer];
  }
  return undefined;
}
