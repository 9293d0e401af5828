/** Compiled and never run: each version of `ai` must take the middleware, and give a model. */
import * as ai6 from "ai";
import * as ai5 from "ai5";
import * as ai7 from "ai7";
import { memoryMiddleware } from "../../src/hosts/ai-sdk/index.ts";
import { openAnnals } from "../../src/index.ts";

const middleware = memoryMiddleware(await openAnnals(), { scope: { user: "ana" } });

await openAnnals({ model: ai5.wrapLanguageModel({ model: ai5.gateway("a/b"), middleware }) });
await openAnnals({ model: ai6.wrapLanguageModel({ model: ai6.gateway("a/b"), middleware }) });
await openAnnals({ model: ai7.wrapLanguageModel({ model: ai7.gateway("a/b"), middleware }) });
// @ts-expect-error Were the types loose, this would pass.
await openAnnals({ model: ai6.gateway.embeddingModel("a/b") });
