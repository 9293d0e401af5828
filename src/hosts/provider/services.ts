/** The services that have one method each. They fail and end as `serveMemory` does. */
import type {
  EmbeddingProvider,
  EmbeddingSpace as Space,
  KnowledgeRuntime,
} from "../../domain/ports/knowledge-runtime.ts";
import type { Model } from "../../domain/ports/learning.ts";
import { embedRequestIn } from "../../domain/wire/embedding.ts";
import { knowledgePackagesIn, retrieveRequestIn } from "../../domain/wire/knowledge.ts";
import { generateRequestIn } from "../../domain/wire/model.ts";
import { echoOf, type MayClose, type Method, serve, type ServeOptions } from "./serve.ts";

export function serveKnowledge(
  runtime: KnowledgeRuntime & MayClose,
  options: ServeOptions = {},
): Promise<void> {
  const retrieve: Method = {
    echo: (payload) => echoOf(payload, ["package", "version", "mode", "document", "query"]),
    answer: ({ request }) => runtime.retrieve(retrieveRequestIn(request)),
  };
  return serve(
    {
      service: "knowledge",
      initialize: ({ packages }) => runtime.initialize(knowledgePackagesIn(packages)),
      methods: { retrieve },
      close: () => runtime.close?.(),
    },
    options,
  );
}

/**
 * Each space is also advertised with the host's own id for this provider as its `provider`, because
 * `memory.local.semantic` asks by that name. `embed` is always given the space's true name.
 */
export function serveEmbeddings(
  provider: EmbeddingProvider & MayClose,
  options: ServeOptions = {},
): Promise<void> {
  let aliases: { readonly alias: Space; readonly space: Space }[] = [];
  const embed: Method = {
    async answer(payload) {
      const request = embedRequestIn(payload);
      const meant = aliases.find(({ alias }) => isSameSpace(alias, request))?.space ?? request;
      return { vector: Array.from(await provider.embed({ ...request, provider: meant.provider })) };
    },
  };
  return serve(
    {
      service: "embedding",
      async initialize({ registry_id: id }) {
        const { embedding_spaces: spaces } = await provider.initialize();
        aliases = spaces.flatMap((space) => {
          const alias = { ...space, provider: typeof id === "string" ? id : space.provider };
          return spaces.some((each) => isSameSpace(each, alias)) ? [] : { alias, space };
        });
        return { embedding_spaces: [...spaces, ...aliases.map(({ alias }) => alias)] };
      },
      methods: { embed },
      close: () => provider.close?.(),
    },
    options,
  );
}

const isSameSpace = (a: Space, b: Space): boolean =>
  a.provider === b.provider &&
  a.model === b.model &&
  a.dimensions === b.dimensions &&
  a.normalized === b.normalized;

/** The `model` service is Annals's own, so the AgentPM Harness cannot use it. */
export function serveModel(
  model: Model & MayClose & { initialize?(): unknown },
  options: ServeOptions = {},
): Promise<void> {
  const { signal = new AbortController().signal } = options;
  const generate: Method = {
    answer: async ({ request }) => ({
      reply: await model.generate({ ...generateRequestIn(request), signal }),
    }),
  };
  return serve(
    {
      service: "model",
      initialize: async () => void (await model.initialize?.()),
      methods: { generate },
      close: () => model.close?.(),
    },
    options,
  );
}
