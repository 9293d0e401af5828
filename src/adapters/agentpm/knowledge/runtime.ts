/** The built-in KnowledgeRuntime, which serves packages from their own folders. */
import { AnnalsError, messageOf } from "../../../domain/errors.ts";
import type {
  BoundKnowledge,
  EmbeddingSpace,
  KnowledgeRuntime,
  Retrieved,
  RetrieveRequest,
} from "../../../domain/ports/knowledge-runtime.ts";
import { defined } from "../../../domain/values.ts";
import { isKnowledgeCode, type KnowledgeCode, knowledgeError } from "./errors.ts";
import { type KnowledgePackage, loadKnowledge } from "./package.ts";
import { queryByVector, searchable, settingsOf, vectorProblem } from "./search.ts";

export type QueryEmbedder = (text: string) => Promise<readonly number[]>;

export interface LocalKnowledgeOptions {
  /** Finds what embeds queries in a package's space. Without one, that package is not ready. */
  readonly embed?: ((space: EmbeddingSpace) => Promise<QueryEmbedder | undefined>) | undefined;
  /** For a host that has loaded its packages already, so that no corpus is held twice. */
  readonly load?: ((root: string, name: string) => Promise<KnowledgePackage>) | undefined;
}

interface Served {
  readonly knowledge: KnowledgePackage;
  readonly embedder?: QueryEmbedder;
}

const labelOf = (name: string, version: string) => `${name}@${version}`;

export function localKnowledge(options: LocalKnowledgeOptions = {}): KnowledgeRuntime {
  let packages = new Map<string, Served | AnnalsError>();
  return {
    async initialize(bound) {
      const opened = new Map<string, Served | AnnalsError>();
      const attestations = [];
      for (const one of bound) {
        const label = labelOf(one.name, one.version);
        if (opened.has(label)) continue;
        const served = await open(one, options).catch(coded("knowledge_unavailable"));
        opened.set(label, served);
        const state =
          served instanceof AnnalsError
            ? { ready: false, reason: served.message }
            : defined({ ready: true, corpus: served.knowledge.corpus });
        attestations.push({ package: one.name, version: one.version, ...state });
      }
      packages = opened;
      const canEmbed = [...opened.values()].some((served) => "embedder" in served);
      return {
        modes: canEmbed ? ["context_document", "vector_query"] : ["context_document"],
        features: ["citations"],
        packages: attestations,
      };
    },

    async retrieve(request) {
      const label = labelOf(request.package, request.version);
      const served = packages.get(label);
      if (served instanceof AnnalsError) throw served;
      if (!served)
        throw knowledgeError(
          "knowledge_unavailable",
          `${label} is not served here. Name it, with its root, when initializing this runtime.`,
        );
      if (request.mode === "context_document") return readDocument(served, request);
      if (request.mode === "vector_query") return search(served, request);
      const message = "The mode must be context_document or vector_query.";
      throw knowledgeError("knowledge_unavailable", message, { code: "invalid_input" });
    },
  };
}

/** Keeps the Knowledge code of an error that has one. */
const coded =
  (fallback: KnowledgeCode, lead = "") =>
  (cause: unknown): AnnalsError =>
    cause instanceof AnnalsError && isKnowledgeCode(cause.details.wireCode)
      ? cause
      : knowledgeError(fallback, `${lead}${messageOf(cause)}`, { cause });

async function open(
  { name, version, mode, root }: BoundKnowledge,
  { embed, load = loadKnowledge }: LocalKnowledgeOptions,
): Promise<Served> {
  if (!root)
    throw knowledgeError("missing_package_root", `${name} came with no root. Give its folder.`);
  const knowledge = await load(root, name);
  const found = knowledge.bound;
  if (found.version !== version || found.mode !== mode)
    throw knowledgeError(
      "knowledge_unavailable",
      `${root} holds ${name} ${found.version} in ${found.mode} mode, not ${version} in ${mode} mode. Install the package again.`,
    );
  if (mode === "context") return { knowledge };

  const { space } = searchable(knowledge);
  const needs = `${name} needs queries embedded by ${space.provider} ${space.model} (${space.dimensions} dimensions, normalized)`;
  const embedder = await embed?.(space).catch((cause: unknown) => {
    throw coded("embedding_provider_unavailable", `${needs}. `)(cause);
  });
  if (embedder) return { knowledge, embedder };
  throw knowledgeError(
    "embedding_provider_unavailable",
    `${needs}, and no embedding provider does that. Add one to knowledge.embedding_matches in agentpm.harness.json.`,
  );
}

async function readDocument({ knowledge }: Served, request: RetrieveRequest): Promise<Retrieved> {
  const { documents, bound } = knowledge;
  if (!documents)
    throw knowledgeError("undeclared_document", `${bound.name} serves no documents. Query it.`);
  if (request.document) return { content: await documents.read(request.document) };
  const message = `Name a document of ${bound.name}: ${documents.paths.join(", ")}.`;
  throw knowledgeError("missing_document", message);
}

async function search(served: Served, request: RetrieveRequest): Promise<Retrieved> {
  const { knowledge, embedder } = served;
  const { space } = searchable(knowledge);
  const { query } = request;
  if (typeof query !== "string" || query.trim() === "")
    throw knowledgeError("missing_query", "The query is empty. Give some text to search for.");
  // Before the embedding, which may cost money.
  settingsOf(knowledge, request);
  let vector: readonly number[];
  try {
    vector = await embedder!(query);
  } catch (cause) {
    throw coded("embedding_provider_failed", "The query could not be embedded. ")(cause);
  }
  const problem = vectorProblem(vector, space.dimensions);
  if (!problem) return queryByVector(knowledge, vector, request);
  throw knowledgeError(
    "malformed_embedding_response",
    `The vector from ${space.provider} ${space.model} ${problem}. Check the embedding provider.`,
  );
}
