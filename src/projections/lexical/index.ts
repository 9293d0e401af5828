import type { Head, Tally } from "../../domain/head.ts";
import type { Store } from "../../domain/ports/store.ts";
import { type Checkpoint, gapsIn, type Part, type Projection } from "../checkpoint.ts";
import { Lineage } from "../lineage.ts";
import { PAGE } from "../log-view.ts";
import { SegmentSet } from "../segments/segment-set.ts";
import { sumTallies } from "../segments/segment.ts";
import { inTurn } from "../in-turn.ts";
import { postingsIn } from "./bm25.ts";
import { Catalog } from "./catalog.ts";
import { buildLexicalSegment, lexicalFormat, type LexicalSegment } from "./segment.ts";
import { type Held, Tail } from "./tail.ts";

export const LEXICAL = "lexical";

export interface LexicalSnapshot {
  /** In order of `seq`. */
  readonly segments: readonly LexicalSegment[];
  readonly catalog: Catalog;
  readonly indexed: Tally;
}

/** Finds a scope's messages and memories by their words. */
export class LexicalIndex implements Projection {
  readonly name = LEXICAL;
  readonly #lineage: Lineage;
  readonly #tail: Tail;
  readonly #set: SegmentSet<LexicalSegment>;
  readonly #batchBytes: number;
  readonly #inTurn = inTurn();
  #durable = new Map<string | undefined, Held>();
  #last: { checkpoint: Checkpoint; held: Held[]; snapshot: LexicalSnapshot } | undefined;

  constructor(store: Store, stream: string) {
    this.#batchBytes = store.blobs.batchBytes ?? Infinity;
    this.#lineage = new Lineage(store.log, stream);
    this.#tail = new Tail(store.log, stream);
    this.#set = new SegmentSet(store, stream, LEXICAL, lexicalFormat);
  }

  step(signal: AbortSignal): Promise<Head | undefined> {
    return this.#set.step({ page: PAGE, build: buildLexicalSegment }, signal);
  }

  /** What the host has written since `seq` is found at once, however much that is. */
  keepFindable(seq: number): void {
    this.#tail.include(seq);
  }

  /** How much a search would cover now. Unlike `snapshot`, this loads no durable segment. */
  indexed(): Promise<Tally> {
    return this.#inTurn(async () => {
      const checkpoint = await this.#checkpoint();
      const parts = this.#set.soundParts(checkpoint);
      return sumTallies([...parts, ...(await this.#tail.beyond(parts, checkpoint.head))]);
    });
  }

  /** The newest batch alone, while the older ones are not loaded and it holds all of `terms`. */
  newestBatch(terms: readonly string[]): Promise<LexicalSnapshot | undefined> {
    return this.#inTurn(async () => {
      if (this.#last) return undefined;
      const checkpoint = await this.#checkpoint();
      const parts = this.#set.soundParts(checkpoint);
      let bytes = 0;
      const last = parts.findLastIndex((part) => (bytes += part.bytes) >= this.#batchBytes / 4);
      const durable = last > 0 && (await this.#loadDurable(parts.slice(last)));
      if (!durable) return undefined;
      const held = inOrder(durable, await this.#tail.beyond(parts, checkpoint.head));
      const snapshot = snapshotOf(held, this.#catalogOf(checkpoint, held));
      return terms.every((term) => postingsIn(snapshot, term).length > 0) ? snapshot : undefined;
    });
  }

  snapshot(): Promise<LexicalSnapshot> {
    return this.#inTurn(async () => {
      for (;;) {
        const checkpoint = await this.#checkpoint();
        if (this.#last?.checkpoint === checkpoint) return this.#last.snapshot;
        const durable = await this.#loadDurable(this.#set.soundParts(checkpoint));
        if (!durable) continue;
        const held = inOrder(durable, await this.#tail.beyond(durable, checkpoint.head));
        const snapshot = snapshotOf(held, this.#catalogOf(checkpoint, held));
        this.#last = { checkpoint, held, snapshot };
        return snapshot;
      }
    });
  }

  async #checkpoint(): Promise<Checkpoint> {
    const checkpoint = await this.#set.checkpoint();
    if (!(await this.#lineage.continuesAt(checkpoint.head))) {
      this.#tail.clear();
      this.#last = undefined;
    }
    return checkpoint;
  }

  async #loadDurable(parts: readonly Part[]): Promise<Held[] | undefined> {
    const loaded = await Promise.all(
      parts.map(async (part) => {
        const segment = this.#durable.get(part.blob)?.segment ?? (await this.#set.load(part));
        return segment && { ...part, segment };
      }),
    );
    const durable = loaded.filter((part) => part !== undefined);
    this.#durable = new Map(durable.map((part) => [part.blob, part]));
    return durable.length === parts.length ? durable : undefined;
  }

  /** The usual change is a few more rows at the end, which the last catalog can take. */
  #catalogOf(checkpoint: Checkpoint, held: readonly Held[]): Catalog {
    const last = this.#last;
    const before = { after: 0, through: last?.checkpoint.head.seq ?? 0 };
    const isExtension =
      last !== undefined &&
      !last.checkpoint.needsScrub &&
      last.checkpoint.head.erasure === checkpoint.head.erasure &&
      JSON.stringify(gapsIn(last.held, before)) === JSON.stringify(gapsIn(held, before));
    const catalog = isExtension ? last.snapshot.catalog : new Catalog();
    catalog.reserve(checkpoint.head.seq);
    for (const { segment } of held) catalog.extend(segment);
    return catalog;
  }
}

const inOrder = (durable: readonly Held[], tail: readonly Held[]): Held[] =>
  [...durable, ...tail].toSorted((a, b) => a.after - b.after);

const snapshotOf = (held: readonly Held[], catalog: Catalog): LexicalSnapshot => ({
  segments: held.map(({ segment }) => segment),
  catalog,
  indexed: sumTallies(held),
});
