import { AnnalsError, messageOf } from "../../domain/errors.ts";
import type { Clock } from "../../domain/ports/clock.ts";
import type { EmbeddingProvider, EmbeddingSpace } from "../../domain/ports/knowledge-runtime.ts";
import type { EmbeddingWork } from "../../domain/ports/memory-runtime.ts";
import { NORM_TOLERANCE } from "../../domain/wire/embedding.ts";

const MALFORMED = "malformed_embedding_response";

/** One request's calls to a provider: checked, counted and timed. */
export class Embedding {
  readonly #provider: EmbeddingProvider;
  readonly #space: EmbeddingSpace;
  readonly #clock: Pick<Clock, "now">;
  #requests = 0;
  #durationMs = 0;

  constructor(provider: EmbeddingProvider, space: EmbeddingSpace, clock: Pick<Clock, "now">) {
    this.#provider = provider;
    this.#space = space;
    this.#clock = clock;
  }

  get work(): EmbeddingWork {
    return { embedding_requests: this.#requests, embedding_request_duration_ms: this.#durationMs };
  }

  async of(text: string): Promise<Float32Array> {
    const { provider, model, dimensions, normalized } = this.#space;
    const start = this.#clock.now().getTime();
    let answer: unknown;
    try {
      this.#requests++;
      answer = await this.#provider.embed({ provider, model, dimensions, normalized, text });
    } catch (cause) {
      const isMalformed = cause instanceof AnnalsError && cause.details.wireCode === MALFORMED;
      throw new AnnalsError(
        "embedder_unavailable",
        `The embedding provider ${provider} failed. Check it and try again. (${messageOf(cause)})`,
        { cause, details: { wireCode: isMalformed ? MALFORMED : "embedding_provider_failed" } },
      );
    } finally {
      this.#durationMs += Math.max(0, this.#clock.now().getTime() - start);
    }
    return checked(answer, this.#space);
  }
}

function checked(answer: unknown, space: EmbeddingSpace): Float32Array {
  const malformed = (what: string) =>
    new AnnalsError(
      "embedder_unavailable",
      `The embedding provider ${space.provider} answered with ${what}. Check that it serves the ` +
        `model ${space.model} with ${space.dimensions} dimensions.`,
      { details: { wireCode: MALFORMED } },
    );
  if (!Array.isArray(answer) && !(answer instanceof Float32Array)) throw malformed("no vector");
  const values = Float32Array.from(answer as ArrayLike<unknown>, (value) =>
    typeof value === "number" ? value : NaN,
  );
  if (values.length !== space.dimensions) throw malformed(`${values.length} values`);
  if (!values.every(Number.isFinite)) throw malformed("a value that is not a finite number");
  if (space.normalized && Math.abs(Math.sqrt(dot(values, values)) - 1) > NORM_TOLERANCE)
    throw malformed("a vector that is not normalised");
  return values;
}

function dot(a: Float32Array, b: Float32Array): number {
  let sum = 0;
  for (let index = 0; index < a.length; index++) sum += a[index]! * b[index]!;
  return sum;
}

/** A vector with no length is like nothing. */
export const cosine = (a: Float32Array, b: Float32Array): number =>
  dot(a, b) / Math.sqrt(dot(a, a) * dot(b, b)) || 0;
