import { type Sealed, unseal } from "../../domain/codec.ts";
import type { Decider } from "../../domain/commands/decision.ts";
import { merge, type Merged } from "../../domain/commands/merge.ts";
import { nameScope } from "../../domain/commands/name-scope.ts";
import { AnnalsError } from "../../domain/errors.ts";
import { isLive } from "../../domain/events.ts";
import type { Head } from "../../domain/head.ts";
import type { ScopeKeys } from "../../domain/keys.ts";
import { LogView } from "../../projections/log-view.ts";
import type { Services } from "../services.ts";
import { deciding, Transaction } from "../transaction.ts";
import { Overtaken, StagedLog } from "./staged-log.ts";

const MAX_ATTEMPTS = 5;

/** A stream's events from elsewhere, in pages. It can be gone through more than once. */
export type Pages = () => AsyncIterable<readonly Sealed[]>;

export const NOTHING_MERGED: Merged = {
  conversations: 0,
  messages: 0,
  memories: 0,
  unchanged: 0,
  forgotten: 0,
  erased: { memories: 0, messages: 0 },
};

export const sumOfMerges = (a: Merged, b: Merged): Merged => ({
  conversations: a.conversations + b.conversations,
  messages: a.messages + b.messages,
  memories: a.memories + b.memories,
  unchanged: a.unchanged + b.unchanged,
  forgotten: a.forgotten + b.forgotten,
  erased: {
    memories: a.erased.memories + b.erased.memories,
    messages: a.erased.messages + b.erased.messages,
  },
});

/** Runs the ordinary rules against a staged stream. */
export class StagedMerge {
  readonly log: StagedLog;
  merged = NOTHING_MERGED;
  readonly #services: Services;
  readonly #stream: string;
  #keys: ScopeKeys | undefined;

  private constructor(services: Services, stream: string, base: Head) {
    this.log = new StagedLog(services.store.log, stream, base, services.newId());
    this.#services = services;
    this.#stream = stream;
  }

  /** Starts again if another process gets in the way, and leaves nothing staged behind. */
  static async run<T>(
    services: Services,
    stream: string,
    baseOf: () => Promise<Head>,
    work: (staged: StagedMerge, base: Head) => Promise<T>,
  ): Promise<T> {
    const { log } = services.store;
    for (let attempt = 0; attempt < MAX_ATTEMPTS; attempt++) {
      await log.discard(stream);
      try {
        const base = await baseOf();
        return await work(new StagedMerge(services, stream, base), base);
      } catch (error) {
        // If this fails too, the next merge or erasure clears it.
        await log
          .discard(stream)
          .then(() => log.purge())
          .catch(() => undefined);
        if (!(error instanceof Overtaken)) throw error;
      }
    }
    throw new AnnalsError(
      "store_busy",
      "Another process kept writing to the scope, which is unchanged. Stop it, and try again.",
    );
  }

  async add(pages: Pages, signal: AbortSignal): Promise<void> {
    for await (const page of pages()) {
      signal.throwIfAborted();
      const arrivals = page.map((sealed) => ({ sealed, event: unseal(sealed, 0, true) }));
      for (const { event } of arrivals)
        if (isLive(event, "scope.named")) this.#keys = event.body.keys;
      this.merged = sumOfMerges(this.merged, await this.decide(merge(arrivals)));
      await this.#services.breathe();
    }
  }

  async decide<Reply>(decider: Decider<Reply>): Promise<Reply> {
    const { clock, newId } = this.#services;
    const transaction = new Transaction(
      await LogView.open(this.log, this.#stream),
      clock.now().getTime(),
      newId,
    );
    const reply = await transaction.apply(await deciding(decider)(transaction));
    if (transaction.events.length > 0) await this.log.stage(transaction.toAppend(this.#stream));
    return reply;
  }

  /** One side may have forgotten the scope whole, keys and all, while the other went on writing. */
  async keepNamed(ownKeys: ScopeKeys | undefined): Promise<void> {
    const { named, messages, memories } = await this.log.head();
    const keys = ownKeys ?? this.#keys;
    if (named || messages + memories === 0 || !keys) return;
    await this.decide((_, circumstances) => ({
      events: [nameScope(keys, circumstances)],
      reply: () => undefined,
    }));
  }
}
