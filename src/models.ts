/** `annals/models`: ready values for the `model` option. Each loads its client on first use. */
export { anthropic } from "./adapters/models/anthropic.ts";
export type { ModelOptions } from "./adapters/models/endpoint.ts";
export { openAiCompatible } from "./adapters/models/openai.ts";
export { modelExtractor, modelJudge, modelSummariser } from "./adapters/models/steps.ts";
export type { Model, ModelRequest } from "./domain/ports/learning.ts";
