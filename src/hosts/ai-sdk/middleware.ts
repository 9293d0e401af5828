import { asDelay } from "../../domain/time.ts";
import type { Annals, AnnalsError } from "../../index.ts";
import { Exchange, type Surroundings } from "./exchange.ts";
import { type Call, type Generated, isFailure, type Named, type Streamed } from "./protocol.ts";
import { keepingReply } from "./reply-stream.ts";
import { checkedSettings, invalid, type MemoryMiddlewareOptions } from "./settings.ts";

/** Fits the `LanguageModelMiddleware` of `ai` 5, 6 and 7. */
export interface MemoryMiddleware {
  readonly specificationVersion: "v3";
  wrapGenerate<Params extends Call, Result extends Generated>(
    this: void,
    call: { params: Params; model: Named & { doGenerate(params: Params): PromiseLike<Result> } },
  ): Promise<Result>;
  wrapStream<Params extends Call, Result extends Streamed>(
    this: void,
    call: { params: Params; model: Named & { doStream(params: Params): PromiseLike<Result> } },
  ): Promise<Result>;
}

/** Longer than a search waits for the embedder, so that it can still answer by words. */
const DEFAULT_TIMEOUT_MS = 15_000;

const warn = (error: unknown): void => console.warn(`Annals: ${String(error)}`);

/**
 * Adds what is remembered to each call to a model, and keeps the exchange.
 *
 * @example
 * const model = wrapLanguageModel({ model: openai("gpt-5"), middleware: memoryMiddleware(annals) });
 * const providerOptions = { annals: { scope: { user: "ana" }, conversation: "c1" } };
 * const { text } = await generateText({ model, messages, providerOptions });
 */
export function memoryMiddleware(
  annals: Annals,
  options: MemoryMiddlewareOptions = {},
): MemoryMiddleware {
  const { onError = warn, timeoutMs = DEFAULT_TIMEOUT_MS, ...defaults } = options;
  if (typeof annals?.scope !== "function") throw invalid("Pass what openAnnals() resolves to.");
  if (typeof onError !== "function") throw invalid("onError must be a function.");
  if (typeof timeoutMs !== "number" || !(timeoutMs > 0))
    throw invalid("timeoutMs must be above 0.");
  const tell = async (error: AnnalsError) => onError(error);
  const surroundings: Surroundings = {
    annals,
    defaults: checkedSettings(defaults),
    timeoutMs: asDelay(timeoutMs),
    report: (error) => void tell(error).catch(warn),
  };

  return {
    specificationVersion: "v3",

    async wrapGenerate({ params, model }) {
      const exchange = new Exchange(surroundings, params);
      const result = await exchange.ask(model, (call) => model.doGenerate(call));
      if (!isFailure(result.finishReason)) await exchange.keep(result.content);
      return result;
    },

    async wrapStream({ params, model }) {
      const exchange = new Exchange(surroundings, params);
      const result = await exchange.ask(model, (call) => model.doStream(call));
      return { ...result, stream: keepingReply(result.stream, (text) => exchange.keep(text)) };
    },
  };
}
