import { aiSdkName } from "../../adapters/models/ai-sdk.ts";
import { AnnalsError, toAnnalsError } from "../../domain/errors.ts";
import type { Annals, MessageInput, Scope } from "../../index.ts";
import { turnsOf, withContext } from "./prompt.ts";
import type { Call, Message, Named } from "./protocol.ts";
import { checkedSettings, invalid, type MemoryCallOptions, overlaid } from "./settings.ts";

export interface Surroundings {
  readonly annals: Annals;
  readonly defaults: MemoryCallOptions;
  readonly timeoutMs: number;
  report(this: void, error: AnnalsError): void;
}

/** The profile is still wanted when the user has sent only a picture. */
const NO_WORDS = "…";

/** Memory's part in one call to a model. Its own faults are reported, and never thrown. */
export class Exchange<Params extends Call> {
  readonly #surroundings: Surroundings;
  readonly #params: Params;
  readonly #turns: MessageInput[] = [];
  readonly #settings: MemoryCallOptions = { recall: false, observe: false };
  #hasTimedOut = false;

  constructor(surroundings: Surroundings, params: Params) {
    this.#surroundings = surroundings;
    // A gateway would be sent the scope along with the rest.
    const { annals: own, ...providerOptions } = params.providerOptions ?? {};
    this.#params = own === undefined ? params : { ...params, providerOptions };
    try {
      this.#settings = overlaid(surroundings.defaults, checkedSettings(own ?? {}));
      this.#turns = turnsOf(params.prompt);
    } catch (error) {
      surroundings.report(toAnnalsError(error));
    }
  }

  /** Calls the model with context. What the user said is kept meanwhile, however the call ends. */
  async ask<Result>(model: Named, send: (params: Params) => PromiseLike<Result>): Promise<Result> {
    const context = await this.#attempt(() => this.#recall(model));
    const keeping = this.#attempt(() => this.#observe(this.#turns));
    try {
      return await send({
        ...this.#params,
        prompt: withContext(this.#params.prompt, context ?? ""),
      });
    } finally {
      await keeping;
    }
  }

  async keep(content: Message["content"]): Promise<void> {
    const reply = turnsOf([{ role: "assistant", content }]);
    if (reply.length === 0 || this.#params.abortSignal?.aborted) return;
    await this.#attempt(() => this.#observe([...this.#turns, ...reply]));
  }

  async #recall(model: Named): Promise<string | undefined> {
    const { recall = true, conversation, maxTokens, filter } = this.#settings;
    if (!recall || !this.#params.prompt.some(({ role }) => role === "user")) return undefined;
    const query = this.#turns.findLast(({ role }) => role === "user")?.content ?? NO_WORDS;
    const { text, coverage } = await this.#scope().context(query, {
      maxTokens,
      filter,
      excludeConversation: conversation,
      destination: aiSdkName(model),
    });
    const { cause, reason = "" } = coverage.semantic;
    if (cause === "failed")
      this.#surroundings.report(new AnnalsError("embedder_unavailable", reason));
    return text;
  }

  async #observe(messages: readonly MessageInput[]): Promise<void> {
    const { observe = true, conversation, learn, timeZone, metadata } = this.#settings;
    if (!observe || messages.length === 0) return;
    if (conversation === undefined) throw missing("conversation");
    await this.#scope().observe({ conversation, messages, learn, timeZone, metadata });
  }

  #scope(): Scope {
    if (this.#settings.scope === undefined) throw missing("scope");
    return this.#surroundings.annals.scope(this.#settings.scope);
  }

  /** Work that is late carries on, and the rest of the call no longer waits for memory. */
  #attempt<Result>(work: () => Promise<Result>): Promise<Result | void> {
    const { report, timeoutMs } = this.#surroundings;
    const outcome = work().catch((error: unknown) => report(toAnnalsError(error)));
    if (this.#hasTimedOut) return Promise.resolve();
    return new Promise((resolve) => {
      const timer = setTimeout(() => {
        this.#hasTimedOut = true;
        report(new AnnalsError("store_unavailable", `Memory did not answer in ${timeoutMs} ms.`));
        resolve();
      }, timeoutMs);
      void outcome.then(resolve).finally(() => clearTimeout(timer));
    });
  }
}

const missing = (name: string) =>
  invalid(`No ${name} was given. Pass it to memoryMiddleware, or in providerOptions.annals.`);
