import { ChainCheck } from "../../domain/chain-check.ts";
import { decodeDespiteDamage, type Sealed, type StoredEvent } from "../../domain/codec.ts";
import { type Event, isKnown } from "../../domain/events.ts";
import type { LogReader } from "../../domain/ports/store.ts";
import { PAGE } from "../../projections/log-view.ts";

/** What can still be trusted of a damaged stream. */
export class Salvage {
  readonly #log: LogReader;
  readonly #stream: string;
  /** The events whose envelopes the chain vouches for. */
  readonly #proven = new Set<number>();
  readonly #withBody = new Set<number>();
  readonly #subjects = new Map<number, string>();

  constructor(log: LogReader, stream: string) {
    this.#log = log;
    this.#stream = stream;
  }

  /** Reads past the head, which may itself be the damage. */
  async *pages(): AsyncGenerator<Sealed[]> {
    const check = new ChainCheck(this.#stream);
    let previous: StoredEvent | undefined;
    for (;;) {
      const page = await this.#log.read(this.#stream, { after: previous?.seq, ...PAGE });
      if (page.length === 0) return;
      yield page.flatMap((stored) => {
        const { event, flaw, provesPrevious } = check.see(stored);
        const cleared =
          provesPrevious && previous
            ? this.#take(previous, decodeDespiteDamage(previous), true)
            : [];
        previous = stored;
        // The event after a gap has nothing to follow from, so it may have been edited.
        return [...cleared, ...this.#take(stored, event, flaw?.code !== "event_missing")];
      });
    }
  }

  /** How many events of a stretch are missing, or cannot be vouched for. */
  countUnproven(after: number, through: number): number {
    const proven = [...this.#proven].filter((seq) => seq > after && seq <= through);
    return Math.max(0, through - after) - proven.length;
  }

  hasBody(seq: number): boolean {
    return this.#withBody.has(seq);
  }

  subjectAt(seq: number): string | undefined {
    return this.#subjects.get(seq);
  }

  #take({ envelope, body }: StoredEvent, event: Event | undefined, isProven: boolean): Sealed[] {
    if (!event || !isKnown(event)) return [];
    if (isProven) this.#proven.add(event.seq);
    if (event.body) this.#withBody.add(event.seq);
    else this.#subjects.set(event.seq, event.key ?? event.id);
    return [{ envelope, body: event.body && body }];
  }
}
