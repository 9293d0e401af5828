/** Exact search of a vector package. */
import type { EmbeddingSpace, Retrieved } from "../../../domain/ports/knowledge-runtime.ts";
import { NORM_TOLERANCE } from "../../../domain/wire/embedding.ts";
import {
  answerOf,
  bestOf,
  type QueryOptions,
  type Scored,
  scoreOf,
  type Settings,
  settingsOf,
} from "./answers.ts";
import type { Corpus } from "./corpus.ts";
import { knowledgeError } from "./errors.ts";
import type { KnowledgePackage } from "./package.ts";

export const noVectors = (name: string) =>
  knowledgeError(
    "missing_embedding_metadata",
    `${name} has documents and no vectors. Ask it for a document.`,
  );

/** Throws unless a dot product is this package's similarity. */
export function searchable({ bound, contents }: KnowledgePackage) {
  if (!bound.embedding || !contents) throw noVectors(bound.name);
  const { provider, model, dimensions, normalized, metric } = bound.embedding;
  if (metric !== "cosine" || !normalized)
    throw knowledgeError(
      "local_vector_query_failed",
      `Search needs normalized cosine vectors, and ${bound.name} has metric ${metric} with normalized ${normalized}. Route it to another runtime.`,
      { code: "unsupported" },
    );
  const space: EmbeddingSpace = { provider, model, dimensions, normalized };
  return { space, contents };
}

/** Completes "The vector …", unless nothing is wrong with it. */
export function vectorProblem(vector: unknown, dimensions: number): string | undefined {
  const isList = Array.isArray(vector) || vector instanceof Float32Array;
  if (!isList) return "is not a list of numbers";
  const values = Array.from(vector as ArrayLike<number>);
  if (values.length !== dimensions) return `has ${values.length} values, not ${dimensions}`;
  if (!values.every(Number.isFinite)) return "has a value that is not a finite number";
  const norm = Math.sqrt(values.reduce((sum, value) => sum + value * value, 0));
  return Math.abs(norm - 1) > NORM_TOLERANCE
    ? `has a norm of ${norm.toFixed(3)}, not 1`
    : undefined;
}

/** Searches with a vector that is already in the package's embedding space. */
export function queryByVector(
  knowledge: KnowledgePackage,
  vector: readonly number[] | Float32Array,
  options: QueryOptions = {},
): Retrieved {
  const { space, contents } = searchable(knowledge);
  const settings = settingsOf(knowledge.defaults, options);
  const problem = vectorProblem(vector, space.dimensions);
  if (problem)
    throw knowledgeError(
      "embedding_space_mismatch",
      `The query vector ${problem}. ${knowledge.bound.name} takes unit vectors of ${space.dimensions} values, from ${space.provider} ${space.model}.`,
    );
  return answerOf(hitsIn(contents, Float32Array.from(vector), settings), settings);
}

export function hitsIn(contents: Corpus, query: Float32Array, { topK, threshold }: Settings) {
  const { vectors, count } = contents;
  let best: Scored[] = [];
  let floor = threshold;
  for (let row = 0; row < count; row++) {
    const score = scoreOf(query, vectors, row * query.length);
    if (score < floor || best.push({ row, score }) < 2 * topK) continue;
    best = bestOf(best, topK);
    floor = best[topK - 1]!.score;
  }
  return bestOf(best, topK).map(({ row, score }) => {
    const chunk = contents.chunk(row);
    return { score, chunk, source: contents.source(chunk.source_id) };
  });
}
