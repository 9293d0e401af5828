import { reachOfErasure } from "../../domain/erasure.ts";
import { type Event, is, isErased } from "../../domain/events.ts";
import { Ledger } from "../../domain/ledger.ts";

/**
 * Finds bodies that are gone without cause, in one pass over a stream that cannot be looked up in.
 * An erasure spreads only through what it erases, and along links, so nothing else is kept.
 */
export class LostBodies {
  readonly #ledger = new Ledger({ whole: true });
  readonly #targets: string[] = [];
  readonly #gone: Event[] = [];

  see(event: Event): void {
    if (is(event, "subjects.forgotten")) this.#targets.push(...(event.targets ?? []));
    if (isErased(event)) this.#gone.push(this.#ledger.add(event));
    else if (event.links) this.#ledger.add(event);
  }

  find(): Event[] {
    const reach = reachOfErasure(this.#ledger, this.#targets);
    return this.#gone.filter((event) => !reach.has(event));
  }
}
