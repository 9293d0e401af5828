import { setTimeout as sleep } from "node:timers/promises";
import { DEFAULT_MODEL, onDeviceEmbedder } from "../../adapters/embedders/on-device.ts";
import { AnnalsError } from "../../domain/errors.ts";
import type { OwnEmbedder } from "../../domain/ports/embedder.ts";
import type { EmbeddingProvider, EmbeddingSpace } from "../../domain/ports/knowledge-runtime.ts";

/** A host waits 15 s for the handshake, and starting up has taken some of that. */
const PATIENCE_MS = 9000;

const unavailable = (message: string) => new AnnalsError("embedder_unavailable", message);

/** The on-device model as an EmbeddingProvider. It names its space only once it has embedded a text. */
export class OnDeviceEmbeddings implements EmbeddingProvider {
  readonly #model: string | false;
  readonly #patienceMs: number;
  readonly #closing = new AbortController();
  #embedder: OwnEmbedder | undefined;
  #space: Promise<EmbeddingSpace> | undefined;

  constructor(model: string | false = DEFAULT_MODEL, patienceMs = PATIENCE_MS) {
    this.#model = model;
    this.#patienceMs = patienceMs;
  }

  /** A download that takes too long goes on, and serves the next start. */
  space(): Promise<EmbeddingSpace> {
    return (this.#space ??= Promise.race([this.#probe(), this.#giveUp()]));
  }

  async initialize(): Promise<{ embedding_spaces: EmbeddingSpace[] }> {
    return { embedding_spaces: [await this.space()] };
  }

  /** There is one space, and callers check that it is the one they want. */
  async embed({ text }: { text: string }): Promise<number[]> {
    await this.space();
    return [...(await this.#vectorOf(text))];
  }

  async close(): Promise<void> {
    this.#closing.abort();
    await this.#embedder?.close();
  }

  async #probe(): Promise<EmbeddingSpace> {
    if (this.#model === false) throw unavailable("The embedder is none. Give --embedder a model.");
    this.#embedder = onDeviceEmbedder({ model: this.#model });
    const { length: dimensions } = await this.#vectorOf("hello");
    return { provider: "annals", model: this.#embedder.id, dimensions, normalized: true };
  }

  async #giveUp(): Promise<never> {
    await sleep(this.#patienceMs, undefined, { signal: this.#closing.signal });
    throw unavailable(
      `The embedding model ${this.#model} is still downloading or loading. Fetch it first, with: annals remember hello --store :memory: --embedder ${this.#model}`,
    );
  }

  async #vectorOf(text: string): Promise<Float32Array> {
    const { signal } = this.#closing;
    return (await this.#embedder!.embed([text], { purpose: "query", signal }))[0]!;
  }
}
