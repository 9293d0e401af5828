/** AgentPM's KnowledgeRuntime and EmbeddingProvider, in the spelling of their wire. They fail as a MemoryRuntime does. */
import type { Attestation, JsonObject } from "./memory-runtime.ts";

export interface EmbeddingSpace {
  readonly provider: string;
  readonly model: string;
  readonly dimensions: number;
  readonly normalized: boolean;
}

export interface EmbeddingProvider {
  initialize(): Promise<{ embedding_spaces: readonly EmbeddingSpace[] }>;
  embed(request: EmbeddingSpace & { readonly text: string }): Promise<readonly number[]>;
}

export type KnowledgeMode = "vector_query" | "context_document";

export interface KnowledgeRuntime {
  initialize(packages: readonly BoundKnowledge[]): Promise<KnowledgeCapabilities>;
  retrieve(request: RetrieveRequest): Promise<Retrieved>;
}

export interface BoundKnowledge {
  /** As `@owner/name`. */
  readonly name: string;
  readonly version: string;
  readonly mode: "context" | "vector";
  readonly description: string;
  readonly root?: string | undefined;
  readonly documents?: readonly JsonObject[] | undefined;
  readonly embedding?: (EmbeddingSpace & { id: string; metric: string }) | undefined;
  readonly retrieval?: JsonObject | undefined;
}

export interface KnowledgeCapabilities {
  readonly modes: readonly KnowledgeMode[];
  readonly features: readonly string[];
  readonly packages: readonly (Attestation & { readonly corpus?: string | undefined })[];
}

export interface RetrieveRequest {
  readonly package: string;
  readonly version: string;
  readonly mode: KnowledgeMode;
  readonly document?: string | undefined;
  readonly query?: string | undefined;
  readonly top_k?: number | undefined;
  readonly score_threshold?: number | undefined;
  readonly return_citations?: boolean | undefined;
}

export interface Retrieved {
  /** A document's text. */
  readonly content?: string | undefined;
  readonly results?: readonly RetrievedChunk[] | undefined;
  readonly citations?: readonly Citation[] | undefined;
}

export interface RetrievedChunk {
  /** From 1. */
  readonly rank: number;
  readonly score: number;
  readonly chunk_id: string;
  readonly source_id: string;
  readonly source_title?: string | undefined;
  readonly source_uri?: string | undefined;
  readonly text?: string | undefined;
  readonly chunk_metadata?: JsonObject | undefined;
  readonly source_metadata?: JsonObject | undefined;
}

export interface Citation {
  readonly chunk_id: string;
  readonly source_id: string;
  readonly title?: string | undefined;
  readonly uri?: string | undefined;
}
