/** Knowledge, embeddings and models, each behind a process. */
import type { EmbeddingProvider, KnowledgeRuntime } from "../../domain/ports/knowledge-runtime.ts";
import type { Model } from "../../domain/ports/learning.ts";
import type { ProcessLaunch, StartProcess } from "../../domain/ports/process.ts";
import { embeddingSpacesIn, knowledgeCapabilitiesIn } from "../../domain/wire/capabilities.ts";
import { embedRequestIn, vectorIn } from "../../domain/wire/embedding.ts";
import {
  knowledgePackagesIn,
  retrievedIn,
  retrieveRequestIn,
} from "../../domain/wire/knowledge.ts";
import { generateRequestIn, replyIn } from "../../domain/wire/model.ts";
import { checkEcho } from "../../domain/wire/shapes.ts";
import { judged, toSend } from "./answers.ts";
import { Supervisor } from "./supervisor.ts";

export interface Closable {
  /** Resolves once the process, and all that it started, is gone. */
  close(): Promise<void>;
}

/** What the handshake says of each space or package, besides what it is. */
export const routedTo = ({ registryId }: ProcessLaunch) => ({
  runtime: registryId,
  source: "agent_binding",
  state: "available",
});

export function remoteKnowledge(
  launch: ProcessLaunch,
  start: StartProcess,
): KnowledgeRuntime & Closable {
  const provider = new Supervisor("knowledge", launch, start, knowledgeCapabilitiesIn);
  return {
    async initialize(bound) {
      const packages = toSend(knowledgePackagesIn, bound);
      return provider.open({
        packages: packages.map((each) => ({ ...each, ...routedTo(launch) })),
      });
    },
    async retrieve(given) {
      const request = toSend(retrieveRequestIn, given);
      const result = await provider.request("retrieve", { request });
      return judged(provider, () => {
        const { version, mode } = request;
        checkEcho("result", result, { ok: true, package: request.package, version, mode });
        return retrievedIn(result);
      });
    },
    close: () => provider.close(),
  };
}

export function remoteEmbeddings(
  launch: ProcessLaunch,
  start: StartProcess,
): EmbeddingProvider & Closable {
  const provider = new Supervisor("embedding", launch, start, embeddingSpacesIn);
  return {
    initialize: () => provider.open(),
    async embed(given) {
      const request = toSend(embedRequestIn, given);
      provider.ensureStarted();
      const result = await provider.request("embed", request);
      return judged(provider, () => vectorIn(result, request));
    },
    close: () => provider.close(),
  };
}

export interface ModelProvider extends Model {
  initialize(): Promise<void>;
}

export function remoteModel(launch: ProcessLaunch, start: StartProcess): ModelProvider & Closable {
  const provider = new Supervisor("model", launch, start, () => ({}));
  return {
    id: launch.registryId,
    async initialize() {
      await provider.open();
    },
    async generate({ signal, ...given }) {
      const request = toSend(generateRequestIn, given);
      provider.ensureStarted();
      const result = await provider.request("generate", { request }, signal);
      return judged(provider, () => replyIn(result));
    },
    close: () => provider.close(),
  };
}
