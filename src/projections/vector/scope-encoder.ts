import type { Declare } from "../../domain/egress.ts";
import { AnnalsError, messageOf } from "../../domain/errors.ts";
import type { Event } from "../../domain/events.ts";
import type { Encoder } from "./encoder.ts";
import { indexedText } from "../segments/segment.ts";
import { buildVectorSegment, type VectorSegment } from "./segment.ts";

/** Embeds for one scope, and puts each call to a remote embedder on that scope's record first. */
export class ScopeEncoder {
  readonly #encoder: Encoder;
  readonly #declare: Declare;

  constructor(encoder: Encoder, declare: Declare) {
    this.#encoder = encoder;
    this.#declare = declare;
  }

  async segment(events: readonly Event[], signal: AbortSignal): Promise<VectorSegment> {
    const { destination } = this.#encoder;
    const sent = destination ? events.filter((event) => indexedText(event) !== undefined) : [];
    const isDeclared =
      !destination ||
      sent.length === 0 ||
      (await this.#declare({ purpose: "embed", destination, sent }));
    // After an erasure no store takes this segment, so nothing need be sent for it.
    return buildVectorSegment(isDeclared ? events : [], (texts) =>
      this.#encoder.documents(texts, signal),
    );
  }

  async query(text: string): Promise<Float32Array> {
    const { destination } = this.#encoder;
    if (destination) {
      const isDeclared = await this.#declare({ purpose: "query", destination, sent: [] }).catch(
        (cause: unknown) => {
          throw unsent(messageOf(cause));
        },
      );
      if (!isDeclared) throw unsent("The scope has been forgotten.");
    }
    return this.#encoder.query(text);
  }
}

const unsent = (reason: string): AnnalsError =>
  new AnnalsError(
    "embedder_unavailable",
    `The query was not sent to the embedder, because that could not be recorded. ${reason}`,
  );
