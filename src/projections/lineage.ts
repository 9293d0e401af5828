import type { Head } from "../domain/head.ts";
import type { LogReader } from "../domain/ports/store.ts";

/** A repair, or a database that was rolled back, puts other events at the same positions. */
export class Lineage {
  readonly #log: LogReader;
  readonly #stream: string;
  #furthest: Head | undefined;

  constructor(log: LogReader, stream: string) {
    this.#log = log;
    this.#stream = stream;
  }

  /** Whether what was read at the heads given before still holds. If not, it starts again from this one. */
  async continuesAt(head: Head): Promise<boolean> {
    const earlier = this.#furthest ?? head;
    const isKnown = earlier.hash === head.hash || earlier.seq === 0;
    const [then] = isKnown
      ? [earlier]
      : await this.#log.lookUp(this.#stream, { seqs: [earlier.seq] });
    const continues = then?.hash === earlier.hash;
    this.#furthest = continues && earlier.seq > head.seq ? earlier : head;
    return continues;
  }
}
