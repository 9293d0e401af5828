import process from "node:process";
import type { ConnectionOptions } from "node:tls";
import * as Predicate from "effect/Predicate";
import * as Schema from "effect/Schema";
import type { FindEmbedder } from "../adapters/agentpm/knowledge/embedding.ts";
import { backendAt, externalKnowledge } from "../adapters/agentpm/knowledge/external/index.ts";
import { AnnalsError } from "../domain/errors.ts";
import type { EmbeddingProvider, KnowledgeRuntime } from "../domain/ports/knowledge-runtime.ts";
import { isPlainObject } from "../domain/values.ts";
import { isSameModel } from "../domain/wire/embedding.ts";
import { checked } from "../inputs.ts";

export interface ServerKnowledgeOptions {
  /** Embeds the queries. It must offer each package's model. */
  readonly embeddings: EmbeddingProvider;
  /** For Postgres: options of Node's `tls.connect`. Giving them turns TLS on. */
  readonly tls?: ConnectionOptions | undefined;
}

export interface ServerKnowledge extends KnowledgeRuntime {
  /** Closing a workspace does not call it. */
  close(): Promise<void>;
}

const isProvider = (value: unknown): value is EmbeddingProvider =>
  ["initialize", "embed"].every(
    (name) => Predicate.hasProperty(value, name) && typeof value[name] === "function",
  );

const Options = Schema.Struct({
  embeddings: Schema.declare(isProvider, { expected: "an object with initialize and embed" }),
  tls: Schema.optional(
    Schema.declare((value): value is ConnectionOptions => isPlainObject(value), {
      expected: "options for tls.connect",
    }),
  ),
});

/**
 * Serves the vector packages that `annals knowledge load` put in Postgres or Pinecone. It only
 * reads. Pinecone's key comes from `PINECONE_API_KEY`.
 *
 * @example
 * const search = await serverKnowledge("postgres://reader@db.internal/app", { embeddings });
 * const workspace = await openWorkspace({ providers: { knowledge: { search } } });
 */
export async function serverKnowledge(
  url: string,
  options: ServerKnowledgeOptions,
): Promise<ServerKnowledge> {
  const { embeddings, tls } = checked(Options, options, "options");
  const backend = await backendAt(checked(Schema.String, url, "url"), { env: process.env, tls });
  return { ...externalKnowledge(backend, embedderIn(embeddings)), close: () => backend.close() };
}

const embedderIn =
  (provider: EmbeddingProvider): FindEmbedder =>
  async (wanted) => {
    const { embedding_spaces: offered } = await provider.initialize();
    const same = offered.filter((space) => isSameModel(space, wanted));
    const space = same.find((one) => one.provider === wanted.provider) ?? same[0];
    if (space) return (text) => provider.embed({ ...space, text });
    const models = offered.map(({ model, dimensions }) => `${model} (${dimensions} dimensions)`);
    throw new AnnalsError(
      "embedder_unavailable",
      `The embedding provider offers ${models.join(", ") || "no model"}. Give one that has the package's.`,
    );
  };
