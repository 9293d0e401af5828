import { resolve } from "node:path";
import type { BoundKnowledge } from "../../../domain/ports/knowledge-runtime.ts";
import { defined } from "../../../domain/values.ts";
import { readManifest } from "../files/manifest.ts";
import { type Corpus, loadCorpus } from "./corpus.ts";
import { type Documents, loadDocuments } from "./documents.ts";
import { Manifest, type RetrievalDefaults } from "./manifest.ts";

/** A Knowledge package that has been loaded and found sound. */
export interface KnowledgePackage {
  readonly bound: BoundKnowledge;
  /** The manifest's `corpus.content_hash`, which a runtime must attest to. */
  readonly corpus?: string | undefined;
  readonly defaults: RetrievalDefaults;
  /** In context mode. */
  readonly documents?: Documents | undefined;
  /** In vector mode. */
  readonly contents?: Corpus | undefined;
}

/** Reads the Knowledge package `@owner/name` from its folder, or rejects with `package_invalid`. */
export async function loadKnowledge(folder: string, name: string): Promise<KnowledgePackage> {
  const root = resolve(folder);
  const { manifest } = await readManifest(root, name, "knowledge", Manifest);
  const { version, description, knowledge } = manifest;
  const { mode, retrieval } = knowledge;
  const bound = defined({ name, version, mode, description, root, retrieval });
  const defaults = retrieval ?? {};
  if (knowledge.mode === "context")
    return {
      bound: { ...bound, documents: knowledge.documents },
      defaults,
      documents: await loadDocuments(root, knowledge),
    };
  const { id, provider, model, dimensions, metric, normalized } = knowledge.embedding;
  return {
    bound: { ...bound, embedding: { id, provider, model, dimensions, metric, normalized } },
    corpus: knowledge.corpus.content_hash,
    defaults,
    contents: await loadCorpus(root, knowledge),
  };
}
