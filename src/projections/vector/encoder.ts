import * as Effect from "effect/Effect";
import { AnnalsError, messageOf, toAnnalsError } from "../../domain/errors.ts";
import type { Embedder, EmbedOptions } from "../../domain/ports/embedder.ts";
import { chunksOf } from "../../domain/values.ts";

const BATCH_TEXTS = 64;
const MAX_DIMENSIONS = 8192;
/** A turn goes on without meaning sooner than wait longer than this. */
const QUERY_TIMEOUT_MS = 10_000;

export const VECTORS_PREFIX = "vectors:";

/** An embedder whose answers are checked. */
export class Encoder {
  /** The name of the projection that holds its vectors. */
  readonly space: string;
  readonly destination: string | undefined;
  readonly #embedder: Embedder;
  readonly #warmUp: (() => boolean) | undefined;
  #isAwake = false;

  /** `warmUp` is for a model that is slow to load: it starts that, and says whether it has ended. */
  constructor(embedder: Embedder, warmUp?: () => boolean) {
    this.#warmUp = warmUp;
    this.#embedder = embedder;
    this.destination = embedder.destination;
    this.space = `${VECTORS_PREFIX}${embedder.dimensions ?? ""}:${embedder.id}`;
  }

  /** Asking does not start a download. */
  get isWarm(): boolean {
    return !this.#warmUp || (this.#isAwake && this.#warmUp());
  }

  wake(): void {
    this.#isAwake = true;
    this.#warmUp?.();
  }

  async documents(texts: readonly string[], signal: AbortSignal): Promise<Float32Array[]> {
    const vectors: Float32Array[] = [];
    for (const places of alikeInLength(texts)) {
      signal.throwIfAborted();
      const batch = places.map((place) => texts[place]!);
      // An embedder may ignore the signal, and must not hold up the steps that follow.
      const embedding = Effect.tryPromise({
        try: () => this.#embed(batch, { purpose: "document", signal }),
        catch: (cause) => toAnnalsError(cause),
      });
      const embedded = await Effect.runPromise(embedding, { signal });
      for (const [row, place] of places.entries()) vectors[place] = embedded[row]!;
    }
    return vectors;
  }

  query(text: string): Promise<Float32Array> {
    return Effect.tryPromise({
      try: (signal) => this.#embed([text], { purpose: "query", signal }),
      catch: (cause) => toAnnalsError(cause),
    }).pipe(
      Effect.map(([vector]) => vector!),
      Effect.timeoutOrElse({
        duration: QUERY_TIMEOUT_MS,
        orElse: () =>
          Effect.fail(this.#failure(`took over ${QUERY_TIMEOUT_MS / 1000} s to answer`)),
      }),
      Effect.runPromise,
    );
  }

  async #embed(texts: string[], options: EmbedOptions): Promise<Float32Array[]> {
    this.#isAwake = true;
    let vectors: Float32Array[];
    try {
      vectors = (await this.#embedder.embed(texts, options)).map((v) => Float32Array.from(v));
    } catch (cause) {
      throw cause instanceof AnnalsError
        ? cause
        : this.#failure(`failed: ${messageOf(cause)}`, cause);
    }
    if (vectors.length !== texts.length) {
      throw this.#failure(`gave ${vectors.length} vectors for ${texts.length} texts`);
    }
    const width = this.#embedder.dimensions ?? vectors[0]?.length;
    for (const vector of vectors) {
      if (vector.length !== width) {
        throw this.#failure(`gave a vector of ${vector.length} dimensions, not ${width}`);
      }
      if (width === 0 || width > MAX_DIMENSIONS) {
        throw this.#failure(`gave ${width} dimensions, where 1 to ${MAX_DIMENSIONS} are supported`);
      }
      if (!vector.every(Number.isFinite)) throw this.#failure("gave a value that is not finite");
    }
    return vectors;
  }

  #failure(what: string, cause?: unknown): AnnalsError {
    const message = `The embedder "${this.#embedder.id}" ${what}.`;
    return new AnnalsError("embedder_unavailable", message, { cause });
  }
}

/** The places of the texts in each batch. A model pads a batch to its longest text. */
function alikeInLength(texts: readonly string[]): number[][] {
  const shortestFirst = [...texts.keys()].toSorted((a, b) => texts[a]!.length - texts[b]!.length);
  return Array.from(chunksOf(shortestFirst, BATCH_TEXTS), (places) =>
    places.toSorted((a, b) => a - b),
  );
}
