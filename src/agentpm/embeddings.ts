import { AnnalsError } from "../domain/errors.ts";
import type { EmbeddingProvider, EmbeddingSpace } from "../domain/ports/knowledge-runtime.ts";
import { quoted } from "../domain/text.ts";
import type { Registry } from "./registry.ts";

export const spaceName = ({ provider, model, dimensions, normalized }: EmbeddingSpace): string =>
  JSON.stringify({ provider, model, dimensions, normalized });

/** Rejects unless the provider is ready, and offers exactly this space. */
export async function embeddingsFor(
  registry: Registry,
  id: string,
  space: EmbeddingSpace,
): Promise<EmbeddingProvider> {
  const provider = await registry.get("embeddings", id);
  const offered = (await provider.initialize()).embedding_spaces.map(spaceName);
  if (offered.includes(spaceName(space))) return provider;
  throw new AnnalsError(
    "embedder_unavailable",
    `The embedding provider ${quoted(id)} does not offer ${spaceName(space)}. It offers ${offered.join(", ")}.`,
  );
}
