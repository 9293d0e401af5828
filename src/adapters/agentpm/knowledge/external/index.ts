/** Knowledge packages in a vector database. Each backend loads its driver when it is asked for. */
import type { ConnectionOptions } from "node:tls";
import { AnnalsError } from "../../../../domain/errors.ts";
import type { KnowledgeRuntime } from "../../../../domain/ports/knowledge-runtime.ts";
import { Address, serverKindOf } from "../../../servers/address.ts";
import type { Settings } from "../answers.ts";
import { embedderFor, type FindEmbedder } from "../embedding.ts";
import type { KnowledgePackage } from "../package.ts";
import { searchable } from "../search.ts";
import { runtimeOf } from "../serving.ts";
import { type Backend, notLoaded } from "./backend.ts";
import { type Edition, editionOf, entriesOf } from "./edition.ts";
import { hitsFrom } from "./search.ts";

export interface Access {
  readonly env: Readonly<Record<string, string | undefined>>;
  readonly tls?: ConnectionOptions | undefined;
}

const isPinecone = (url: string) => /^pinecone:\/\//i.test(url);

export const isBackend = (url: string): boolean =>
  serverKindOf(url) === "postgres" || isPinecone(url);

/** It connects at its first use. */
export async function backendAt(url: string, { env, tls }: Access): Promise<Backend> {
  if (serverKindOf(url) === "postgres")
    return (await import("../pgvector/index.ts")).pgvectorBackend(new Address(url), tls);
  if (!isPinecone(url))
    throw new AnnalsError(
      "invalid_input",
      "A store for Knowledge is a postgres:// or pinecone:// address. No other kind can hold a package.",
    );
  if (tls) throw new AnnalsError("invalid_input", "tls is for Postgres, and not for Pinecone.");
  return (await import("../pinecone/index.ts")).pineconeBackend(new Address(url), env);
}

export const externalKnowledge = (backend: Backend, find: FindEmbedder): KnowledgeRuntime =>
  runtimeOf({
    servesDocuments: false,
    async open(knowledge) {
      const edition = editionOf(knowledge);
      const problem = await backend.problemWith(edition);
      if (problem) throw notLoaded(backend, edition, problem);
      return {
        corpus: edition.stamp.corpus_hash,
        defaults: knowledge.defaults,
        embed: await embedderFor(knowledge.bound.name, searchable(knowledge).space, find),
        search: searchOf(backend, edition),
      };
    },
  });

/** Made out here, so that it does not keep the corpus in memory. */
const searchOf =
  (backend: Backend, edition: Edition) => (query: Float32Array, settings: Settings) =>
    hitsFrom(backend, edition, query, settings);

/** Resolves once the backend would attest the package. */
export async function loadInto(backend: Backend, knowledge: KnowledgePackage, signal: AbortSignal) {
  const edition = editionOf(knowledge);
  const { contents } = searchable(knowledge);
  const changed = await backend.load(edition, () => entriesOf(contents), signal);
  const { package: name, version, corpus_hash: corpus } = edition.stamp;
  return { package: name, version, corpus, chunks: edition.count, store: backend.name, changed };
}
