/** Turns a query into a checked vector of a package's space. */
import type { EmbeddingSpace } from "../../../domain/ports/knowledge-runtime.ts";
import { coded, knowledgeError } from "./errors.ts";
import { vectorProblem } from "./search.ts";

type QueryEmbedder = (text: string) => Promise<readonly number[]>;

export type FindEmbedder = (space: EmbeddingSpace) => Promise<QueryEmbedder | undefined>;

export async function embedderFor(name: string, space: EmbeddingSpace, find?: FindEmbedder) {
  const model = `${space.provider} ${space.model}`;
  const needs = `${name} needs queries embedded by ${model} (${space.dimensions} dimensions, normalized)`;
  const embedder = await find?.(space).catch((cause: unknown) => {
    throw coded(cause, "embedding_provider_unavailable", `${needs}. `);
  });
  if (!embedder)
    throw knowledgeError(
      "embedding_provider_unavailable",
      `${needs}, and no embedding provider does that. Add one to knowledge.embedding_matches in agentpm.harness.json.`,
    );

  return async (query: string): Promise<Float32Array> => {
    let vector: readonly number[];
    try {
      vector = await embedder(query);
    } catch (cause) {
      throw coded(cause, "embedding_provider_failed", "The query could not be embedded. ");
    }
    const problem = vectorProblem(vector, space.dimensions);
    if (!problem) return Float32Array.from(vector);
    throw knowledgeError(
      "malformed_embedding_response",
      `The vector from ${model} ${problem}. Check the embedding provider.`,
    );
  };
}
