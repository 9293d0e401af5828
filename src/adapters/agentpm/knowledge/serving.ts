/** The handshake and the requests of a KnowledgeRuntime, wherever its packages are searched. */
import { AnnalsError } from "../../../domain/errors.ts";
import type {
  BoundKnowledge,
  KnowledgeMode,
  KnowledgeRuntime,
  Retrieved,
  RetrieveRequest,
} from "../../../domain/ports/knowledge-runtime.ts";
import { defined } from "../../../domain/values.ts";
import { answerOf, type Hit, type Settings, settingsOf } from "./answers.ts";
import type { Documents } from "./documents.ts";
import { coded, knowledgeError } from "./errors.ts";
import type { RetrievalDefaults } from "./manifest.ts";
import { type KnowledgePackage, loadKnowledge } from "./package.ts";
import { noVectors } from "./search.ts";

type Served = { readonly documents: Documents } | Searched;

interface Searched {
  /** The hash to attest. */
  readonly corpus: string | undefined;
  readonly defaults: RetrievalDefaults;
  embed(query: string): Promise<Float32Array>;
  search(query: Float32Array, settings: Settings): Promise<readonly Hit[]>;
}

export interface Serving {
  /** Rejects with the reason that a package is not ready. */
  open(knowledge: KnowledgePackage): Promise<Served>;
  readonly servesDocuments: boolean;
  readonly load?: typeof loadKnowledge | undefined;
}

const labelOf = (name: string, version: string) => `${name}@${version}`;

export function runtimeOf(serving: Serving): KnowledgeRuntime {
  let packages = new Map<string, Served | AnnalsError>();
  return {
    async initialize(bound) {
      const opened = new Map<string, Served | AnnalsError>();
      const attestations = [];
      for (const one of bound) {
        const label = labelOf(one.name, one.version);
        if (opened.has(label)) continue;
        const served = await open(one, serving).catch((cause: unknown) =>
          coded(cause, "knowledge_unavailable"),
        );
        opened.set(label, served);
        const state =
          served instanceof AnnalsError
            ? { ready: false, reason: served.message }
            : defined({ ready: true, corpus: "corpus" in served ? served.corpus : undefined });
        attestations.push({ package: one.name, version: one.version, ...state });
      }
      packages = opened;
      const modes: KnowledgeMode[] = serving.servesDocuments ? ["context_document"] : [];
      if ([...opened.values()].some((served) => "search" in served)) modes.push("vector_query");
      return { modes, features: ["citations"], packages: attestations };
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

async function open({ name, version, mode, root }: BoundKnowledge, serving: Serving) {
  if (!root)
    throw knowledgeError("missing_package_root", `${name} came with no root. Give its folder.`);
  const knowledge = await (serving.load ?? loadKnowledge)(root, name);
  const found = knowledge.bound;
  if (found.version === version && found.mode === mode) return serving.open(knowledge);
  throw knowledgeError(
    "knowledge_unavailable",
    `${root} holds ${name} ${found.version} in ${found.mode} mode, not ${version} in ${mode} mode. Install the package again.`,
  );
}

async function readDocument(served: Served, request: RetrieveRequest): Promise<Retrieved> {
  const { package: name, document } = request;
  if (!("documents" in served))
    throw knowledgeError("undeclared_document", `${name} serves no documents. Query it.`);
  if (document) return { content: await served.documents.read(document) };
  const message = `Name a document of ${name}: ${served.documents.paths.join(", ")}.`;
  throw knowledgeError("missing_document", message);
}

async function search(served: Served, request: RetrieveRequest): Promise<Retrieved> {
  if (!("search" in served)) throw noVectors(request.package);
  const { query } = request;
  if (typeof query !== "string" || query.trim() === "")
    throw knowledgeError("missing_query", "The query is empty. Give some text to search for.");
  // Before the embedding, which may cost money.
  const settings = settingsOf(served.defaults, request);
  return answerOf(await served.search(await served.embed(query), settings), settings);
}
