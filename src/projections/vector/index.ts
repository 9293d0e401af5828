import type { Declare } from "../../domain/egress.ts";
import type { Head, Tally } from "../../domain/head.ts";
import type { Exclusively } from "../../domain/ports/leases.ts";
import type { Nearness, Recent } from "../../domain/ports/recent.ts";
import type { Store } from "../../domain/ports/store.ts";
import {
  type Checkpoint,
  gapsIn,
  joined,
  newestGap,
  type Projection,
  type Stretch,
} from "../checkpoint.ts";
import { inTurn } from "../in-turn.ts";
import { Lineage } from "../lineage.ts";
import { LogView } from "../log-view.ts";
import { type SegmentBuilder, SegmentSet } from "../segments/segment-set.ts";
import { sumTallies } from "../segments/segment.ts";
import type { Encoder } from "./encoder.ts";
import { VectorMatrix } from "./matrix.ts";
import { vectorFormat, type VectorSegment, widthOf, withVectorsApart } from "./segment.ts";
import { ScopeEncoder } from "./scope-encoder.ts";
import { ListedSimilarities, overlaid, type Similarities } from "./similarities.ts";
import { StoredVectors } from "./stored.ts";

/** Embedding is slow, so steps are small: little is lost when one is interrupted. */
const PAGE = { limit: 128, maxLength: 48 * 2 ** 10 } as const;
/** Segments of this size in all load in a few tens of milliseconds. */
const QUICK_LOAD_BYTES = 2 * 2 ** 20;

export interface VectorMeans {
  readonly store: Store;
  readonly recent: Recent | undefined;
  readonly exclusively: Exclusively | undefined;
  readonly declare: Declare;
}

/** Finds a scope's messages and memories by their meaning, in one embedder's space. */
export class VectorIndex implements Projection {
  readonly name: string;
  readonly #stream: string;
  readonly #encoder: ScopeEncoder;
  readonly #recent: Recent | undefined;
  readonly #set: SegmentSet<VectorSegment>;
  readonly #lineage: Lineage;
  readonly #inTurn = inTurn();
  /** Of two builds at once, one would lose its commit and be embedded again. */
  readonly #building = inTurn();
  readonly #builder: SegmentBuilder<VectorSegment>;
  readonly #exclusively: Exclusively | undefined;
  /** With these, no matrix is loaded. */
  readonly #stored: StoredVectors | undefined;
  #matrix: VectorMatrix | undefined;
  /** What the matrix holds. A merge moves rows between segments, and need not be loaded again. */
  #loaded: readonly Stretch[] = [];
  #erasure = 0;
  /** The latest checkpoint that was read, and the latest that was loaded whole. */
  #latest: Checkpoint | undefined;
  #whole: Checkpoint | undefined;
  #isWarming = false;

  constructor(
    stream: string,
    encoder: Encoder,
    { store, recent, exclusively, declare }: VectorMeans,
  ) {
    this.name = encoder.space;
    this.#stream = stream;
    this.#encoder = new ScopeEncoder(encoder, declare, () => LogView.open(store.log, stream));
    this.#lineage = new Lineage(store.log, stream);
    this.#recent = recent;
    this.#set = new SegmentSet(store, stream, this.name, vectorFormat);
    this.#exclusively = exclusively;
    this.#stored = store.vectors && new StoredVectors(store.vectors, stream, this.name);
    this.#builder = {
      page: PAGE,
      build: (events, signal) => this.#encoder.segment(events, signal),
      divide: store.vectors && withVectorsApart,
    };
  }

  async step(signal: AbortSignal): Promise<Head | undefined> {
    const step = () => this.#building(() => this.#set.step(this.#builder, signal));
    if (!this.#exclusively || !newestGap(await this.#checkpoint())) return step();
    await this.#exclusively(this.#stream, this.name, step);
    return undefined;
  }

  /** Embeds this stretch next. */
  cover(stretch: Stretch, signal: AbortSignal): Promise<void> {
    return this.#building(() => this.#set.cover(stretch, this.#builder, signal));
  }

  async indexed(): Promise<Tally> {
    return sumTallies(this.#set.soundParts(await this.#checkpoint()));
  }

  /** Whether a search would have little to load. If not, the loading starts in the background. */
  warmUp(): boolean {
    if (this.#latest && this.#bytesToLoad(this.#latest) <= QUICK_LOAD_BYTES) return true;
    if (this.#isWarming) return false;
    this.#isWarming = true;
    void this.#inTurn(() => this.#load())
      // The search that needs them meets the same fault, and reports it.
      .catch(() => undefined)
      .finally(() => (this.#isWarming = false));
    return false;
  }

  /** Resolves to nothing, without asking for the query or waking the embedder, while there are no vectors to compare. */
  async search(queryText: () => Promise<string>): Promise<Similarities | undefined> {
    const { messages, memories } = await this.indexed();
    if (messages + memories === 0) return undefined;
    const query = await queryText();
    if (this.#stored) return this.#stored.compare(await this.#encoder.query(query));
    const recent = this.#recent?.status().state === "ready" ? this.#recent : undefined;
    const [vector] = await Promise.all([
      this.#encoder.query(query),
      // What to load is not known until the recent window has said what it covers.
      recent ? undefined : this.#inTurn(() => this.#load()),
    ]);
    const nearness = await recent?.nearness(this.#stream, this.name, vector);
    return this.#inTurn(async () => {
      if (recent) await this.#load(nearness);
      const older = this.#matrix?.compare(vector);
      const newer = nearness && listed(nearness);
      return older && newer ? overlaid(older, newer) : (older ?? newer);
    });
  }

  /** By the stored vector of an event. Resolves to nothing if it has none yet. */
  async searchLike(seq: number): Promise<Similarities | undefined> {
    if (this.#stored) {
      const vector = await this.#stored.vectorOf(seq);
      return vector && this.#stored.compare(vector);
    }
    return this.#inTurn(async () => {
      await this.#checkpoint();
      await this.#load();
      const vector = this.#matrix?.vectorOf(seq);
      return vector && this.#matrix?.compare(vector);
    });
  }

  async #checkpoint(): Promise<Checkpoint> {
    return (this.#latest = await this.#set.checkpoint());
  }

  #bytesToLoad(checkpoint: Checkpoint): number {
    const loaded = checkpoint.erasure === this.#erasure ? this.#loaded : [];
    return this.#set
      .soundParts(checkpoint)
      .reduce((sum, part) => sum + (gapsIn(loaded, part).length > 0 ? part.bytes : 0), 0);
  }

  /** As of the latest checkpoint that was read. Segments that hold nothing new outside `except` are left where they are. */
  async #load(except?: Stretch): Promise<void> {
    let checkpoint = this.#latest ?? (await this.#checkpoint());
    while (checkpoint !== this.#whole && !(await this.#loadFrom(checkpoint, except))) {
      checkpoint = await this.#checkpoint();
    }
  }

  async #loadFrom(checkpoint: Checkpoint, except: Stretch | undefined): Promise<boolean> {
    const continues = await this.#lineage.continuesAt(checkpoint.head);
    if (!continues || checkpoint.erasure !== this.#erasure) {
      [this.#matrix, this.#loaded, this.#erasure] = [undefined, [], checkpoint.erasure];
    }
    const parts = this.#set.soundParts(checkpoint);
    for (const part of parts) {
      if (except && gapsIn([...this.#loaded, except], part).length === 0) continue;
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
    this.#whole = except ? undefined : checkpoint;
    return true;
  }
}

function listed({ after, through, rows }: Nearness): Similarities {
  const similarities = new ListedSimilarities(after, through);
  for (const { seq, passage, cosine } of rows) similarities.add(seq, passage, cosine);
  return similarities;
}
