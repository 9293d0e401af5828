import { isLive } from "../../domain/events.ts";
import { Memories, type SavedMemory } from "../../domain/memory.ts";
import { chunksOf } from "../../domain/values.ts";
import type { LogView } from "../log-view.ts";
import type { ScopeProjections } from "../scope-projections.ts";
import { ROW } from "../segments/segment.ts";
import { queryOfWords } from "./query.ts";
import { Ranking } from "./ranking.ts";

export const MAX_SIMILAR = 8;
/** How many rows each kind of evidence proposes. A memory further down is not similar. */
const DEPTH = 48;

export interface Likeness {
  readonly text: string;
  /** The memory that has this text. Its stored vector is used, and only earlier ones are found. */
  readonly like?: number;
  readonly now: number;
  readonly isEligible: (memories: Memories, memory: SavedMemory) => boolean;
}

/** The memories most like a text, by words and by meaning, most alike first. */
export async function similarMemories(
  { lexical, vectors }: ScopeProjections,
  view: LogView,
  { text, like, now, isEligible }: Likeness,
): Promise<{ memory: SavedMemory; similarity: number | undefined }[]> {
  const similarities = like === undefined ? undefined : await vectors?.searchLike(like);
  const snapshot = await lexical.snapshot();
  const { kinds } = snapshot.catalog;
  const ranking = new Ranking(queryOfWords(text), snapshot, similarities);
  const { ranked } = ranking.candidates(
    DEPTH,
    (seq) => kinds[seq] === ROW.memory && seq < (like ?? Infinity),
  );

  const found: SavedMemory[] = [];
  for (const batch of chunksOf(ranked, MAX_SIMILAR)) {
    const events = await view.at(batch.map(({ seq }) => seq));
    const eligible = await view.ask((ledger) => {
      const memories = new Memories(ledger, now);
      return events
        .filter((event) => isLive(event, "memory.saved"))
        .filter((memory) => isEligible(memories, memory));
    });
    if (found.push(...eligible) >= MAX_SIMILAR) break;
  }
  return found.slice(0, MAX_SIMILAR).map((memory) => {
    const cosine = similarities?.cosines[memory.seq] ?? NaN;
    return { memory, similarity: Number.isNaN(cosine) ? undefined : Math.min(cosine, 1) };
  });
}
