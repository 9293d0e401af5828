/** Exact search of a vector package. */
import type {
  EmbeddingSpace,
  Retrieved,
  RetrievedChunk,
  RetrieveRequest,
} from "../../../domain/ports/knowledge-runtime.ts";
import { defined } from "../../../domain/values.ts";
import type { Corpus } from "./corpus.ts";
import { knowledgeError } from "./errors.ts";
import type { KnowledgePackage } from "./package.ts";

const DEFAULT_TOP_K = 5;
const NORM_TOLERANCE = 0.01;

export type QueryOptions = Pick<RetrieveRequest, "top_k" | "score_threshold" | "return_citations">;

/** Throws unless a dot product is this package's similarity. */
export function searchable({ bound, contents }: KnowledgePackage) {
  if (!bound.embedding || !contents)
    throw knowledgeError(
      "missing_embedding_metadata",
      `${bound.name} has documents and no vectors. Ask it for a document.`,
    );
  const { provider, model, dimensions, normalized, metric } = bound.embedding;
  if (metric !== "cosine" || !normalized)
    throw knowledgeError(
      "local_vector_query_failed",
      `Local search needs normalized cosine vectors, and ${bound.name} has metric ${metric} with normalized ${normalized}. Route it to another runtime.`,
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

/** The request's, else the manifest's, else AgentPM's. */
export function settingsOf({ defaults }: KnowledgePackage, options: QueryOptions) {
  const topK = options.top_k ?? defaults.default_top_k ?? DEFAULT_TOP_K;
  const threshold = options.score_threshold ?? defaults.default_score_threshold;
  const withCitations = options.return_citations ?? defaults.return_citations ?? true;
  const refuse = (message: string) => knowledgeError("local_vector_query_failed", message);
  if (!Number.isInteger(topK) || topK < 1) throw refuse("top_k must be a whole number, 1 or more.");
  if (threshold !== undefined && !Number.isFinite(threshold))
    throw refuse("score_threshold must be a finite number.");
  return { topK, threshold: threshold ?? -Infinity, withCitations };
}

/** Searches with a vector that is already in the package's embedding space. */
export function queryByVector(
  knowledge: KnowledgePackage,
  vector: readonly number[] | Float32Array,
  options: QueryOptions = {},
): Retrieved {
  const { space, contents } = searchable(knowledge);
  const { topK, threshold, withCitations } = settingsOf(knowledge, options);
  const problem = vectorProblem(vector, space.dimensions);
  if (problem)
    throw knowledgeError(
      "embedding_space_mismatch",
      `The query vector ${problem}. ${knowledge.bound.name} takes unit vectors of ${space.dimensions} values, from ${space.provider} ${space.model}.`,
    );
  const results = bestRows(contents, Float32Array.from(vector), topK, threshold).map(
    ({ row, score }, index) => resultOf(contents, row, index + 1, score),
  );
  if (!withCitations) return { results };
  const citations = results.map(({ chunk_id, source_id, source_title, source_uri }) =>
    defined({ chunk_id, source_id, title: source_title, uri: source_uri }),
  );
  return { results, citations };
}

function bestRows({ vectors, count }: Corpus, query: Float32Array, topK: number, least: number) {
  let best: { row: number; score: number }[] = [];
  const top = () => best.toSorted((a, b) => b.score - a.score || a.row - b.row).slice(0, topK);
  // Both sides are f32, or a stored 0.7 would fall short of a threshold of 0.7.
  let floor = Math.fround(least);
  const { length } = query;
  for (let row = 0, start = 0; row < count; row++, start += length) {
    let sum = 0;
    for (let index = 0; index < length; index++) sum += query[index]! * vectors[start + index]!;
    const score = Math.fround(sum);
    if (score < floor || best.push({ row, score }) < 2 * topK) continue;
    best = top();
    floor = best[topK - 1]!.score;
  }
  return top();
}

function resultOf(contents: Corpus, row: number, rank: number, score: number): RetrievedChunk {
  const chunk = contents.chunk(row);
  const source = contents.source(chunk.source_id);
  return defined({
    rank,
    score,
    chunk_id: chunk.id,
    source_id: source.id,
    source_title: source.title,
    source_uri: source.uri,
    text: chunk.text,
    chunk_metadata: chunk.metadata,
    source_metadata: source,
  });
}
