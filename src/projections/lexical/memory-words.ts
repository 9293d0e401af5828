import type { Head } from "../../domain/head.ts";
import type { EventLog, Store } from "../../domain/ports/store.ts";
import { typeTag } from "../../domain/tags.ts";
import { inTurn } from "../in-turn.ts";
import { Lineage } from "../lineage.ts";
import { SegmentSet } from "../segments/segment-set.ts";
import { ROW, sumTallies, tallyOf } from "../segments/segment.ts";
import { Catalog } from "./catalog.ts";
import { LEXICAL, type LexicalSnapshot } from "./index.ts";
import { lexicalFormat, type LexicalSegment } from "./segment.ts";
import { type Held, Tail } from "./tail.ts";

/** Reading and indexing one memory costs about as much as loading this many rows of a segment. */
const ROWS_PER_MEMORY = 16;

interface Words {
  readonly erasure: number;
  readonly stored: readonly Held[];
  readonly tail: Tail;
  readonly catalog: Catalog;
}

/**
 * The words of a scope's memories alone, gathered in memory on first use. A verdict is given once,
 * so the judge needs every memory, and should neither wait for an import's messages nor load them.
 */
export class MemoryWords {
  readonly #log: EventLog;
  readonly #stream: string;
  readonly #lexical: SegmentSet<LexicalSegment> | undefined;
  readonly #lineage: Lineage;
  readonly #inTurn = inTurn();
  #words: Words | undefined;

  /** With the `store`, its lexical segments that are rich in memories save reading those again. */
  constructor(log: EventLog, stream: string, store?: Store) {
    this.#log = log;
    this.#stream = stream;
    this.#lineage = new Lineage(log, stream);
    this.#lexical = store && new SegmentSet(store, stream, LEXICAL, lexicalFormat);
  }

  snapshot(head: Head): Promise<LexicalSnapshot> {
    return this.#inTurn(async () => {
      if (!(await this.#lineage.continuesAt(head))) this.#words = undefined;
      if (this.#words?.erasure !== head.erasure) this.#words = await this.#begin(head);
      const { stored, tail, catalog } = this.#words;
      const held = [...stored, ...(await tail.beyond(stored, head))].toSorted(
        (a, b) => a.after - b.after,
      );
      const segments = held.map(({ segment }) => segment);
      for (const segment of segments) catalog.extend(segment);
      return { segments, catalog, indexed: sumTallies(held) };
    });
  }

  async #begin(head: Head): Promise<Words> {
    const tail = new Tail(this.#log, this.#stream, typeTag("memory.saved"));
    tail.include(0);
    const stored = this.#lexical ? await storedMemories(this.#lexical, head) : [];
    return { erasure: head.erasure, stored, tail, catalog: new Catalog() };
  }
}

async function storedMemories(lexical: SegmentSet<LexicalSegment>, head: Head): Promise<Held[]> {
  const checkpoint = await lexical.checkpoint();
  if (checkpoint.erasure !== head.erasure) return [];
  const held: Held[] = [];
  for (const part of checkpoint.parts) {
    const { after, through, messages, memories } = part;
    if (through > head.seq || messages >= memories * ROWS_PER_MEMORY) continue;
    const whole = await lexical.load(part);
    if (!whole) continue;
    const others = new Set(whole.seqs.filter((_, row) => whole.kinds[row] !== ROW.memory));
    const segment = others.size > 0 ? lexicalFormat.merge([whole], others) : whole;
    held.push({ after, through, ...tallyOf(segment), segment });
  }
  return held;
}
