import { closed } from "../../domain/errors.ts";
import { type Annals, openAnnals, type Scope } from "../../index.ts";
import { platform } from "../../node-platform.ts";
import type { Settings } from "../cli/settings.ts";
import { impatient } from "./impatient-embedder.ts";

/**
 * The store behind a server. A client hides why a server exited, so one that cannot be opened
 * fails each call with its cause, and is tried again by the next.
 */
export class Engine {
  readonly #settings: Settings;
  readonly #onRisk: (risk: string) => void;
  readonly #embedder: ReturnType<typeof platform.embedder> | false;
  #opening: Promise<Annals> | undefined;
  #isClosed = false;

  constructor(settings: Settings, onRisk: (risk: string) => void) {
    this.#settings = settings;
    this.#onRisk = onRisk;
    this.#embedder = settings.embedder !== false && platform.embedder(settings.embedder, undefined);
  }

  async scope(): Promise<Scope> {
    if (this.#isClosed) throw closed();
    const { store, reranker, learning, isShared, keys } = this.#settings;
    this.#opening ??= openAnnals({
      store,
      embedder: this.#embedder && impatient(this.#embedder),
      reranker,
      ...learning.options,
      sweep: !isShared,
      onRisk: this.#onRisk,
    }).catch((error: unknown) => {
      this.#opening = undefined;
      throw error;
    });
    return (await this.#opening).scope(keys);
  }

  async close(): Promise<void> {
    this.#isClosed = true;
    const annals = await this.#opening?.catch(() => undefined);
    try {
      await annals?.close();
    } finally {
      if (this.#embedder) await this.#embedder.close();
    }
  }
}
