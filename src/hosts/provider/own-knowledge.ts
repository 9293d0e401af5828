/** What `annals provider knowledge` serves from: the packages' folders, or a vector database. */
import type { FindEmbedder } from "../../adapters/agentpm/knowledge/embedding.ts";
import type { Backend } from "../../adapters/agentpm/knowledge/external/backend.ts";
import {
  type Access,
  backendAt,
  externalKnowledge,
  isBackend,
} from "../../adapters/agentpm/knowledge/external/index.ts";
import { localKnowledge } from "../../adapters/agentpm/knowledge/index.ts";
import { isFolder } from "../../adapters/servers/address.ts";
import { AnnalsError } from "../../domain/errors.ts";
import type { KnowledgeRuntime } from "../../domain/ports/knowledge-runtime.ts";
import { isSameModel } from "../../domain/wire/embedding.ts";
import type { OnDeviceEmbeddings } from "./on-device.ts";
import type { MayClose } from "./serve.ts";

interface Options extends Access {
  readonly store: string;
  /** From ANNALS_STORE, which may be meant for memory: the Harness passes on every variable. */
  readonly isInherited: boolean;
  readonly embeddings: OnDeviceEmbeddings;
}

export function ownKnowledge(options: Options): KnowledgeRuntime & MayClose {
  const { store, isInherited, embeddings } = options;
  const embed = embedderOn(embeddings);
  const isLocal = isInherited ? !isBackend(store) : store === ":memory:" || isFolder(store);
  if (isLocal) return localKnowledge({ embed });
  let backend: Backend | undefined;
  let runtime: KnowledgeRuntime;
  return {
    // The address is read in the handshake, so that the host learns what is wrong with it.
    async initialize(packages) {
      backend ??= await backendAt(store, options);
      runtime = externalKnowledge(backend, embed);
      return runtime.initialize(packages);
    },
    retrieve: (request) => runtime.retrieve(request),
    close: () => backend?.close(),
  };
}

const embedderOn =
  (embeddings: OnDeviceEmbeddings): FindEmbedder =>
  async (wanted) => {
    const space = await embeddings.space();
    if (isSameModel(space, wanted)) return (text) => embeddings.embed({ text });
    throw new AnnalsError(
      "embedder_unavailable",
      `This provider embeds with ${space.model} (${space.dimensions} dimensions). Give --embedder the package's model.`,
    );
  };
