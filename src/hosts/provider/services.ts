/** The services that only pass one method on. They fail and end as `serveMemory` does. */
import type { KnowledgeRuntime } from "../../domain/ports/knowledge-runtime.ts";
import type { Model } from "../../domain/ports/learning.ts";
import { knowledgePackagesIn, retrieveRequestIn } from "../../domain/wire/knowledge.ts";
import { generateRequestIn } from "../../domain/wire/model.ts";
import { echoOf, type MayClose, type Method, serve, type ServeOptions } from "./serve.ts";

/**
 * Serves a KnowledgeRuntime until its host goes.
 *
 * @example
 * await serveKnowledge({ initialize, retrieve });
 */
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
 * Serves a model until its host goes. The service is Annals's own, so only Annals can be that host.
 *
 * @example
 * await serveModel({ generate: ({ system, prompt, schema }) => askMyModel(system, prompt, schema) });
 */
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
      async initialize() {
        await model.initialize?.();
      },
      methods: { generate },
      close: () => model.close?.(),
    },
    options,
  );
}
