import type { Extractor, Finding, Utterance } from "../../domain/ports/learning.ts";

/** Finds each message to be one fact, and keeps its reply back so that the scope moves on meanwhile. */
export class HeldExtractor implements Extractor {
  readonly id = "held";
  #held: (() => void)[] | undefined = [];

  async extract({ text }: Utterance): Promise<Finding[]> {
    const held = this.#held;
    if (held) await new Promise<void>((release) => void held.push(release));
    return [{ type: "fact", text, quote: text }];
  }

  /** Gives the replies that were held, and holds none until `work` ends. */
  async answering(work: () => Promise<void>): Promise<void> {
    for (const release of this.#held ?? []) release();
    this.#held = undefined;
    try {
      await work();
    } finally {
      this.#held = [];
    }
  }
}
