import type { RecentTables } from "../../domain/ports/recent-database.ts";
import type { Nearness } from "../../domain/ports/recent.ts";
import type { Store } from "../../domain/ports/store.ts";
import { gapsIn, joined, type Stretch } from "../checkpoint.ts";
import { SegmentSet } from "../segments/segment-set.ts";
import { paddedWidth, quantiseQuery, vectorFormat, widthOf } from "../vector/segment.ts";
import type { VectorSegment } from "../vector/segment.ts";

const overlap = (a: Stretch, b: Stretch): Stretch[] => {
  const [after, through] = [Math.max(a.after, b.after), Math.min(a.through, b.through)];
  return after < through ? [{ after, through }] : [];
};

/** Copies one stream's vectors from its segments, which are built later than the events they hold. */
export class VectorCopy {
  readonly #tables: RecentTables;
  readonly #stream: string;
  readonly #segments: SegmentSet<VectorSegment>;
  #copied: readonly Stretch[] = [];
  /** More than one, if an embedder changed its width and kept its id. The index reports that. */
  readonly #widths = new Set<number>();

  constructor(store: Store, tables: RecentTables, stream: string, space: string) {
    this.#tables = tables;
    this.#stream = stream;
    this.#segments = new SegmentSet(store, stream, space, vectorFormat);
  }

  /** Notes that the tables have let go of all outside this stretch. */
  keepWithin(held: Stretch): void {
    this.#copied = this.#copied.flatMap((stretch) => overlap(stretch, held));
  }

  /** Resolves to whether the stretch now has all its vectors. */
  async fill(held: Stretch): Promise<boolean> {
    if (gapsIn(this.#copied, held).length === 0) return true;
    const parts = this.#segments.soundParts(await this.#segments.checkpoint());
    for (const part of parts.toReversed()) {
      const missing = gapsIn(this.#copied, held).flatMap((gap) => overlap(gap, part));
      const segment = missing.length > 0 && (await this.#segments.load(part));
      if (segment) for (const stretch of missing) await this.#copy(segment, stretch);
    }
    return gapsIn(this.#copied, held).length === 0;
  }

  /** Over the newest unbroken stretch that has been copied. */
  async nearness(query: Float32Array): Promise<Nearness | undefined> {
    const stretch = this.#copied.at(-1);
    const fits = [...this.#widths].every((width) => width === paddedWidth(query.length));
    if (!stretch || !fits) return undefined;
    const rows = await this.#tables.nearest(this.#stream, quantiseQuery(query));
    return { ...stretch, rows: rows.filter(({ seq }) => seq > stretch.after) };
  }

  async #copy(segment: VectorSegment, stretch: Stretch): Promise<void> {
    const { seqs, scales, codes } = segment;
    const start = seqs.findIndex((seq) => seq > stretch.after);
    const end = seqs.findLastIndex((seq) => seq <= stretch.through) + 1;
    if (start >= 0 && start < end) {
      const width = widthOf(segment);
      this.#widths.add(width);
      await this.#tables.addVectors(this.#stream, {
        seqs: seqs.slice(start, end),
        scales: scales.slice(start, end),
        codes: codes.slice(start * width, end * width),
      });
    }
    this.#copied = joined([...this.#copied, stretch]);
  }
}
