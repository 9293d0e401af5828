import type { Model } from "../../domain/ports/learning.ts";

/** A language model from a provider for the Vercel AI SDK, versions 5 to 7. */
export interface AiSdkModel {
  readonly specificationVersion: "v2" | "v3" | "v4";
  readonly provider: string;
  readonly modelId: string;
  doGenerate(options: never): PromiseLike<unknown>;
}

/** Such a model does not tell its address, so this is its `destination` too. */
export const aiSdkName = ({
  provider,
  modelId,
}: Pick<AiSdkModel, "provider" | "modelId">): string => `ai-sdk:${provider}/${modelId}`;

export function asModel(model: Model | AiSdkModel): Model {
  if ("generate" in model) return model;
  const name = aiSdkName(model);
  let generate: Model["generate"] | undefined;
  return {
    id: name,
    destination: name,
    // Loaded on first use, to keep it out of a page's first load.
    generate: async (request) =>
      (generate ??= (await import("./ai-sdk-requests.ts")).generatorOf(model, name))(request),
  };
}
