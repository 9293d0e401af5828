/** The shape of a Knowledge package's agent.json. */
import * as Schema from "effect/Schema";
import {
  Array as List,
  Boolean as Flag,
  Literal,
  Struct,
  Union,
  optionalKey as optional,
} from "effect/Schema";
import { AnyObject, Count } from "../../../domain/wire/shapes.ts";
import { commonFields, Hash, Path, Positive, Text } from "../files/manifest.ts";

const inBothModes = {
  content_type: optional(Text),
  language: optional(Text),
  chunking: optional(AnyObject),
  provenance: optional(
    Struct({
      sources_manifest_path: optional(Path),
      generated_at: optional(Text),
      builder: optional(Struct({ name: Text, version: optional(Text) })),
    }),
  ),
  retrieval: optional(
    Struct({
      strategy: optional(Text),
      default_top_k: optional(Positive),
      default_score_threshold: optional(Schema.Finite),
      return_citations: optional(Flag),
    }),
  ),
};

const Documents = List(
  Struct({
    path: Path,
    content_type: optional(Text),
    role: optional(Text),
    description: optional(Text),
    bytes: optional(Count),
    sha256: optional(Hash),
  }),
);

const ContextKnowledge = Struct({
  mode: Literal("context"),
  ...inBothModes,
  documents: Documents,
  context: Struct({ document_count: Count, total_bytes: Count, content_hash: Hash }),
});

const VectorKnowledge = Struct({
  mode: Literal("vector"),
  ...inBothModes,
  // AgentPM's own schema allows them here, though only context mode serves them.
  documents: optional(Documents),
  corpus: Struct({
    chunks_path: Path,
    sources_path: Path,
    chunk_count: optional(Count),
    source_count: optional(Count),
    content_hash: optional(Hash),
  }),
  embedding: Struct({
    id: Text,
    provider: Text,
    model: Text,
    dimensions: Positive,
    metric: Text,
    normalized: Flag,
    vectors_path: Path,
    vector_count: optional(Count),
    vectors_hash: optional(Hash),
  }),
  indexes: optional(
    List(
      Struct({
        id: Text,
        type: Literal("agentpm-local"),
        path: Path,
        embedding_id: Text,
        generated_by: optional(Text),
      }),
    ),
  ),
});

export const Manifest = Struct({
  kind: Literal("knowledge"),
  ...commonFields,
  knowledge: Union([ContextKnowledge, VectorKnowledge]).annotate({
    expected: 'a "mode" of context or vector',
  }),
});

export type ContextKnowledge = typeof ContextKnowledge.Type;
export type VectorKnowledge = typeof VectorKnowledge.Type;
export type RetrievalDefaults = NonNullable<VectorKnowledge["retrieval"]>;
