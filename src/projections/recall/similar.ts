import { isLive } from "../../domain/events.ts";
import { Memories, type SavedMemory } from "../../domain/memory.ts";
import { chunksOf } from "../../domain/values.ts";
import type { LogView } from "../log-view.ts";
import type { ScopeProjections } from "../scope-projections.ts";
import { ROW } from "../segments/segment.ts";
import { evidenceOf } from "./evidence.ts";
import { queryOfWords } from "./query.ts";
import { Ranking } from "./ranking.ts";

export const MAX_SIMILAR = 8;
/**
 * How many rows each kind of evidence proposes. Retired versions and other authors' memories can
 * fill the first, and then it looks further. A memory below the last is not similar.
 */
const DEPTHS = [48, 512];
const RECENT = 24;

export interface Likeness {
  readonly text: string;
  /** The memory that has this text. Its stored vector is used, and only earlier ones are found. */
  readonly like?: number;
  readonly now: number;
  readonly isEligible: (memories: Memories, memory: SavedMemory) => boolean;
}

/** The memories most like a text, by words and by meaning, most alike first. */
export async function similarMemories(
  { memoryWords, vectors }: ScopeProjections,
  view: LogView,
  { text, like, now, isEligible }: Likeness,
): Promise<{ memory: SavedMemory; similarity: number | undefined }[]> {
  const similarities = like === undefined ? undefined : await vectors?.searchLike(like);
  const snapshot = await memoryWords.snapshot(view.head);
  const { kinds } = snapshot.catalog;
  const isEarlier = (seq: number) => kinds[seq] === ROW.memory && seq < (like ?? Infinity);
  const evidence = await evidenceOf(queryOfWords(text), snapshot, similarities);
  const ranking = new Ranking(evidence, isEarlier);

  const seen = new Set<number>();
  const found = new Set<SavedMemory>();
  const consider = async (seqs: readonly number[]) => {
    for (const batch of chunksOf(seqs, MAX_SIMILAR)) {
      if (found.size >= MAX_SIMILAR) return;
      const events = await view.at(batch);
      const eligible = await view.ask((ledger) => {
        const memories = new Memories(ledger, now);
        return events
          .filter((event) => isLive(event, "memory.saved"))
          .flatMap((memory) => withItsStandIn(memories, memory))
          .filter((memory) => memory.seq < (like ?? Infinity) && isEligible(memories, memory));
      });
      for (const seq of batch) seen.add(seq);
      for (const memory of eligible) found.add(memory);
    }
  };

  for (const depth of DEPTHS) {
    const { ranked, isExhaustive } = ranking.next(depth);
    await consider(ranked.map(({ seq }) => seq));
    if (found.size >= MAX_SIMILAR || isExhaustive) break;
  }
  // "I moved to Bergen" shares no word with "I live in Oslo", so without meaning, recency serves.
  if (like !== undefined && !similarities && found.size < MAX_SIMILAR) {
    await consider(latestBefore(like, (seq) => isEarlier(seq) && !seen.has(seq)));
  }

  return [...found].slice(0, MAX_SIMILAR).map((memory) => {
    const cosine = similarities?.cosineOf(memory.seq) ?? NaN;
    return { memory, similarity: Number.isNaN(cosine) ? undefined : Math.min(cosine, 1) };
  });
}

/** A retired copy that matches leads to the one that stands for it, however that is worded. */
const withItsStandIn = (memories: Memories, memory: SavedMemory): SavedMemory[] =>
  [memories.family(memory).representative(memory), memory].filter((copy) =>
    isLive(copy, "memory.saved"),
  );

function latestBefore(end: number, isWanted: (seq: number) => boolean): number[] {
  const seqs: number[] = [];
  for (let seq = end - 1; seq > 0 && seqs.length < RECENT; seq--) if (isWanted(seq)) seqs.push(seq);
  return seqs;
}
