import { aiSdkName } from "../../adapters/models/ai-sdk.ts";
import { AnnalsError, toAnnalsError } from "../../domain/errors.ts";
import { byteLength } from "../../domain/text.ts";
import type { Annals, MessageInput, Scope } from "../../index.ts";
import { notingRepeats, type Shown, shownIn } from "../../projections/recall/repeats.ts";
import { badlyMarked, turnsOf, withContext, withoutPrefill } from "./prompt.ts";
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
  #shown: Promise<readonly Shown[]> = Promise.resolve([]);
  /** The engine's limit, once it has refused a turn. */
  #maxTurnBytes: number | undefined;

  constructor(surroundings: Surroundings, params: Params) {
    this.#surroundings = surroundings;
    // A gateway would be sent the scope along with the rest.
    const { annals: own, ...providerOptions } = params.providerOptions ?? {};
    this.#params = own === undefined ? params : { ...params, providerOptions };
    try {
      this.#settings = overlaid(surroundings.defaults, checkedSettings(own ?? {}));
      this.#turns = turnsOf(withoutPrefill(params.prompt));
      const positions = badlyMarked(params.prompt);
      if (positions.length > 0) surroundings.report(badMark(positions));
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
    await this.#attempt(async () => {
      const turns = turnsOf([...this.#params.prompt, { role: "assistant", content }]);
      const said = turns.at(-1)?.content ?? "";
      await this.#observe(turns, notingRepeats(this.#settings.metadata, said, await this.#shown));
    });
  }

  async #recall(model: Named): Promise<string | undefined> {
    const { recall = true, conversation, maxTokens, filter } = this.#settings;
    if (!recall || !this.#params.prompt.some(({ role }) => role === "user")) return undefined;
    const query = this.#turns.findLast(({ role }) => role === "user")?.content ?? NO_WORDS;
    const { text, hits, coverage } = await this.#scope().context(query, {
      maxTokens,
      filter,
      excludeConversation: conversation,
      destination: aiSdkName(model),
    });
    if (text !== "" && this.#settings.observe !== false) {
      // The model need not wait for this.
      this.#shown = this.#scope()
        .profile()
        .then(({ lines }) => shownIn(hits, lines))
        .catch((error: unknown) => {
          this.#surroundings.report(toAnnalsError(error));
          return shownIn(hits, []);
        });
    }
    const { cause, reason = "" } = coverage.semantic;
    if (cause === "failed")
      this.#surroundings.report(new AnnalsError("embedder_unavailable", reason));
    if (coverage.reranker)
      this.#surroundings.report(new AnnalsError("reranker_unavailable", coverage.reranker.reason));
    return text;
  }

  async #observe(
    turns: readonly MessageInput[],
    metadata = this.#settings.metadata,
  ): Promise<void> {
    const { observe = true, conversation, learn, timeZone } = this.#settings;
    const limit = this.#maxTurnBytes;
    const messages = turns.filter(({ content }) => !limit || byteLength(content) <= limit);
    if (!observe || messages.length === 0) return;
    if (conversation === undefined) throw missing("conversation");
    try {
      await this.#scope().observe({ conversation, messages, learn, timeZone, metadata });
    } catch (error) {
      // Every later transcript holds that turn too, so it must not take the others with it.
      const allowed = turnLimitIn(error);
      if (limit || !allowed) throw error;
      this.#maxTurnBytes = allowed;
      this.#surroundings.report(leftOut(allowed));
      await this.#observe(turns, metadata);
    }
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

function turnLimitIn(error: unknown): number | undefined {
  const { code, details } = toAnnalsError(error);
  const isOfTurn = code === "too_large" && details["setting"] === "messageBytes";
  return isOfTurn && typeof details["limit"] === "number" ? details["limit"] : undefined;
}

const leftOut = (limit: number) =>
  new AnnalsError(
    "too_large",
    `A message over ${limit} bytes was left out. Shorten it, mark it with observe: false, or raise limits.messageBytes.`,
    { details: { limit } },
  );

const badMark = (positions: readonly number[]) =>
  invalid(
    `A message or part takes only { annals: { observe: true or false } }. What has another mark was left out, at prompt[${positions.join(", ")}].`,
  );

const missing = (name: string) =>
  invalid(`No ${name} was given. Pass it to memoryMiddleware, or in providerOptions.annals.`);
