/** Checks the counts and hashes that a build left in the manifest and in each index. */
import { posix } from "node:path";
import * as Schema from "effect/Schema";
import { Literal, Struct, optionalKey } from "effect/Schema";
import { Count } from "../../../domain/wire/shapes.ts";
import { readJsonFile } from "../files.ts";
import { aggregateOf, checkRecorded, hashOfBytes } from "../files/hashes.ts";
import { Hash, MANIFEST_PATH } from "../files/manifest.ts";
import type { VectorKnowledge } from "./manifest.ts";

const IndexMetadata = Struct({
  type: Literal("agentpm-local"),
  format_version: Literal(1),
  algorithm: optionalKey(Schema.String),
  agentpm_version: optionalKey(Schema.String),
  built_at: optionalKey(Schema.String),
  embedding_id: Schema.String,
  dimensions: Count,
  metric: Schema.String,
  normalized: Schema.Boolean,
  chunks_path: Schema.String,
  sources_path: Schema.String,
  vectors_path: Schema.String,
  chunk_count: Count,
  source_count: Count,
  vector_count: Count,
  source_chunks_hash: Hash,
  source_sources_hash: Hash,
  source_vectors_hash: Hash,
  source_corpus_hash: Hash,
});

/** Of the bytes themselves, since a manifest may leave them out. */
export interface Hashes {
  readonly corpus: string;
  readonly vectors: string;
}

export async function checkBuild(
  root: string,
  { corpus, embedding, indexes = [] }: VectorKnowledge,
  bytes: Readonly<Record<"chunks" | "sources" | "vectors", Uint8Array>>,
  counts: Readonly<Record<"chunks" | "sources", number>>,
): Promise<Hashes> {
  const { chunks_path, sources_path } = corpus;
  const { vectors_path } = embedding;
  const bothFiles = `${chunks_path} and ${sources_path}`;
  const vectorsHash = hashOfBytes(bytes.vectors);
  const corpusHash = aggregateOf([
    ["chunks", bytes.chunks],
    ["sources", bytes.sources],
  ]);

  const check = <T>(field: PropertyKey[], recorded: T | undefined, actual: T, subject: string) =>
    checkRecorded(
      { root, path: MANIFEST_PATH },
      ["knowledge", ...field],
      recorded,
      actual,
      subject,
    );
  check(["corpus", "chunk_count"], corpus.chunk_count, counts.chunks, chunks_path);
  check(["corpus", "source_count"], corpus.source_count, counts.sources, sources_path);
  check(["corpus", "content_hash"], corpus.content_hash, corpusHash, bothFiles);
  check(["embedding", "vector_count"], embedding.vector_count, counts.chunks, chunks_path);
  check(["embedding", "vectors_hash"], embedding.vectors_hash, vectorsHash, vectors_path);
  const hashes = { corpus: corpusHash, vectors: vectorsHash };
  if (indexes.length === 0) return hashes;

  /** Each field's true value, and where that comes from. */
  const truth = {
    embedding_id: [embedding.id, MANIFEST_PATH],
    dimensions: [embedding.dimensions, MANIFEST_PATH],
    metric: [embedding.metric, MANIFEST_PATH],
    normalized: [embedding.normalized, MANIFEST_PATH],
    chunks_path: [chunks_path, MANIFEST_PATH],
    sources_path: [sources_path, MANIFEST_PATH],
    vectors_path: [vectors_path, MANIFEST_PATH],
    chunk_count: [counts.chunks, chunks_path],
    source_count: [counts.sources, sources_path],
    vector_count: [counts.chunks, chunks_path],
    source_chunks_hash: [hashOfBytes(bytes.chunks), chunks_path],
    source_sources_hash: [hashOfBytes(bytes.sources), sources_path],
    source_vectors_hash: [vectorsHash, vectors_path],
    source_corpus_hash: [corpusHash, bothFiles],
  } as const;
  for (const [position, index] of indexes.entries()) {
    check(["indexes", position, "embedding_id"], index.embedding_id, embedding.id, "embedding.id");
    const path = posix.join(index.path, "metadata.json");
    const metadata = await readJsonFile(root, path, IndexMetadata);
    for (const field of Object.keys(truth) as (keyof typeof truth)[]) {
      const [actual, subject] = truth[field];
      checkRecorded({ root, path }, [field], metadata[field], actual, subject);
    }
  }
  return hashes;
}
