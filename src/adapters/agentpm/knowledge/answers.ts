/** How any search is set up, scored, ranked and answered, so that every backend agrees. */
import type { Retrieved, RetrieveRequest } from "../../../domain/ports/knowledge-runtime.ts";
import { defined } from "../../../domain/values.ts";
import type { Chunk, Source } from "./corpus.ts";
import { knowledgeError } from "./errors.ts";
import type { RetrievalDefaults } from "./manifest.ts";

const DEFAULT_TOP_K = 5;

export type QueryOptions = Pick<RetrieveRequest, "top_k" | "score_threshold" | "return_citations">;

export interface Settings {
  readonly topK: number;
  readonly threshold: number;
  readonly withCitations: boolean;
}

export interface Scored {
  readonly row: number;
  readonly score: number;
}

export interface Hit {
  readonly score: number;
  readonly chunk: Chunk;
  readonly source: Source;
}

/** The request's, else the manifest's, else AgentPM's. */
export function settingsOf(defaults: RetrievalDefaults, options: QueryOptions): Settings {
  const topK = options.top_k ?? defaults.default_top_k ?? DEFAULT_TOP_K;
  const threshold = options.score_threshold ?? defaults.default_score_threshold;
  const withCitations = options.return_citations ?? defaults.return_citations ?? true;
  const refuse = (message: string) => knowledgeError("local_vector_query_failed", message);
  if (!Number.isInteger(topK) || topK < 1) throw refuse("top_k must be a whole number, 1 or more.");
  if (threshold !== undefined && !Number.isFinite(threshold))
    throw refuse("score_threshold must be a finite number.");
  // Scores are f32 too, or a stored 0.7 would fall short of a threshold of 0.7.
  return { topK, threshold: Math.fround(threshold ?? -Infinity), withCitations };
}

/** The dot product with the vector that begins at `start`. */
export function scoreOf(query: Float32Array, vectors: Float32Array, start = 0): number {
  const { length } = query;
  let sum = 0;
  for (let index = 0; index < length; index++) sum += query[index]! * vectors[start + index]!;
  return Math.fround(sum);
}

export const bestOf = <T extends Scored>(scored: readonly T[], topK: number): T[] =>
  scored.toSorted((a, b) => b.score - a.score || a.row - b.row).slice(0, topK);

export function answerOf(hits: readonly Hit[], { withCitations }: Settings): Retrieved {
  const results = hits.map(({ score, chunk, source }, index) =>
    defined({
      rank: index + 1,
      score,
      chunk_id: chunk.id,
      source_id: source.id,
      source_title: source.title,
      source_uri: source.uri,
      text: chunk.text,
      chunk_metadata: chunk.metadata,
      source_metadata: source,
    }),
  );
  if (!withCitations) return { results };
  const citations = results.map(({ chunk_id, source_id, source_title, source_uri }) =>
    defined({ chunk_id, source_id, title: source_title, uri: source_uri }),
  );
  return { results, citations };
}
