import type { Head, Tally } from "../../domain/head.ts";
import type { Store } from "../../domain/ports/store.ts";
import { type Checkpoint, gapsIn, joined, type Projection, type Stretch } from "../checkpoint.ts";
import { inTurn } from "../in-turn.ts";
import { type SegmentBuilder, SegmentSet } from "../segments/segment-set.ts";
import { sumTallies } from "../segments/segment.ts";
import type { Encoder } from "./encoder.ts";
import { type Similarities, VectorMatrix } from "./matrix.ts";
import { buildVectorSegment, vectorFormat, type VectorSegment, widthOf } from "./segment.ts";

/** Embedding is slow, so steps are small: little is lost when one is interrupted. */
const PAGE = { limit: 128, maxLength: 48 * 2 ** 10 } as const;

/** Finds a scope's messages and memories by their meaning, in one embedder's space. */
export class VectorIndex implements Projection {
  readonly name: string;
  readonly #encoder: Encoder;
  readonly #set: SegmentSet<VectorSegment>;
  readonly #inTurn = inTurn();
  /** Of two builds at once, one would lose its commit and be embedded again. */
  readonly #building = inTurn();
  readonly #builder: SegmentBuilder<VectorSegment> = {
    page: PAGE,
    build: (events, signal) =>
      buildVectorSegment(events, (texts) => this.#encoder.documents(texts, signal)),
  };
  #matrix: VectorMatrix | undefined;
  /** What the matrix holds. A merge moves rows between segments, and need not be loaded again. */
  #loaded: readonly Stretch[] = [];
  #erasure = 0;
  #checkpoint: Checkpoint | undefined;

  constructor(store: Store, stream: string, encoder: Encoder) {
    this.name = encoder.space;
    this.#encoder = encoder;
    this.#set = new SegmentSet(store, stream, this.name, vectorFormat);
  }

  step(signal: AbortSignal): Promise<Head | undefined> {
    return this.#building(() => this.#set.step(this.#builder, signal));
  }

  /** Embeds this stretch next. */
  cover(stretch: Stretch, signal: AbortSignal): Promise<void> {
    return this.#building(() => this.#set.cover(stretch, this.#builder, signal));
  }

  async indexed(): Promise<Tally> {
    return sumTallies(this.#set.soundParts(await this.#set.checkpoint()));
  }

  /** Resolves to nothing, without waking the embedder, while there are no vectors to compare. */
  async search(query: string): Promise<Similarities | undefined> {
    const { messages, memories } = await this.indexed();
    if (messages + memories === 0) return undefined;
    const [vector] = await Promise.all([
      this.#encoder.query(query),
      this.#inTurn(() => this.#load()),
    ]);
    return this.#inTurn(async () =>
      this.#matrix?.compare(vector, (this.#checkpoint?.head.seq ?? 0) + 1),
    );
  }

  /** By the stored vector of an event. Resolves to nothing if it has none yet. */
  searchLike(seq: number): Promise<Similarities | undefined> {
    return this.#inTurn(async () => {
      await this.#load();
      const vector = this.#matrix?.vectorOf(seq);
      return vector && this.#matrix?.compare(vector, (this.#checkpoint?.head.seq ?? 0) + 1);
    });
  }

  async #load(): Promise<void> {
    for (;;) {
      const checkpoint = await this.#set.checkpoint();
      if (checkpoint === this.#checkpoint || (await this.#loadFrom(checkpoint))) return;
    }
  }

  async #loadFrom(checkpoint: Checkpoint): Promise<boolean> {
    if (checkpoint.erasure !== this.#erasure) {
      [this.#matrix, this.#loaded, this.#erasure] = [undefined, [], checkpoint.erasure];
    }
    const parts = this.#set.soundParts(checkpoint);
    for (const part of parts) {
      const missing = gapsIn(this.#loaded, part);
      if (missing.length === 0) continue;
      const segment = await this.#set.load(part);
      if (!segment) return false;
      for (const { after, through } of missing) {
        const start = segment.seqs.findIndex((seq) => seq > after);
        const end = segment.seqs.findLastIndex((seq) => seq <= through) + 1;
        if (start < 0 || start >= end) continue;
        (this.#matrix ??= new VectorMatrix(widthOf(segment))).add(segment, start, end);
      }
      this.#loaded = joined([...this.#loaded, part]);
    }
    this.#checkpoint = checkpoint;
    return true;
  }
}
