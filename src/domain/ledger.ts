import { type Event, type EventOf, type EventType, is, isErased } from "./events.ts";
import { nextGeneration } from "./keys.ts";
import { childrenTag, tagsOf, typeTag } from "./tags.ts";
import { addTo } from "./values.ts";

/** Tags to load, each with how many of its newest events are needed. */
export type Wanted = ReadonlyMap<string, number>;

/**
 * A scope's folded state: its events, by tag. Every rule in the domain is a function of this set
 * and never of its order, which is why merged stores agree.
 *
 * A ledger may hold only part of a log. It notes each tag that it was asked for and does not have,
 * so a caller can load those and ask again until nothing is missing. An answer then is the one that
 * the whole log gives, at a cost that does not grow with the log.
 */
export class Ledger {
  readonly #events = new Map<string, Event>();
  readonly #byTag = new Map<string, Event[]>();
  readonly #loaded = new Map<string, number>();
  readonly #isWhole: boolean;
  readonly #types: readonly string[] | undefined;
  #wanted = new Map<string, number>();

  /** `types` are those that the log holds, which saves looking for others. */
  constructor({ whole, types }: { whole: boolean; types?: readonly string[] }) {
    this.#isWhole = whole;
    this.#types = types;
  }

  static of(events: Iterable<Event>): Ledger {
    const ledger = new Ledger({ whole: true });
    for (const event of events) ledger.add(event);
    return ledger;
  }

  /** Returns the ledger's own copy. Adding an event again changes nothing. */
  add(event: Event): Event {
    const known = this.#events.get(event.id);
    if (known) return known;
    const held = { ...event };
    this.#events.set(event.id, held);
    for (const tag of tagsOf(event)) addTo(this.#byTag, tag, held);
    return held;
  }

  erase(seqs: ReadonlySet<number>): void {
    for (const event of this.#events.values()) {
      if (seqs.has(event.seq)) Object.assign(event, { body: null, isDamaged: undefined });
    }
  }

  /** Events that carry the tag, in no particular order. */
  tagged(tag: string, newest = Infinity): readonly Event[] {
    if (!this.#isWhole && (this.#loaded.get(tag) ?? 0) < newest) {
      this.#wanted.set(tag, Math.max(newest, this.#wanted.get(tag) ?? 0));
    }
    return this.#byTag.get(tag) ?? [];
  }

  byId<T extends EventType>(id: string, type: T): EventOf<T> | undefined {
    return this.tagged(id).find((event): event is EventOf<T> => event.id === id && is(event, type));
  }

  withKey(key: string): Event[] {
    return this.tagged(key).filter((event) => event.key === key);
  }

  derivedFrom(ref: string): Event[] {
    return this.tagged(ref).filter((event) => event.from?.includes(ref));
  }

  /** What a conversation holds, in the order it was written. */
  children(parent: string, newest = Infinity): Event[] {
    return this.tagged(childrenTag(parent), newest)
      .toSorted((a, b) => a.seq - b.seq)
      .slice(-newest);
  }

  /** The key that a subject goes by now, and those that it was erased under. */
  generations(firstKey: string): { key: string; erased: string[] } {
    const erased: string[] = [];
    let key = firstKey;
    for (; this.withKey(key).some(isErased); key = nextGeneration(key)) erased.push(key);
    return { key, erased };
  }

  mayHold(type: EventType): boolean {
    return (this.#types?.includes(type) ?? true) || this.#byTag.has(typeTag(type));
  }

  has(tag: string): boolean {
    return this.#isWhole || this.#loaded.get(tag) === Infinity;
  }

  markLoaded(tag: string, newest = Infinity): void {
    this.#loaded.set(tag, newest);
  }

  /** What was asked for and missing since the last call. */
  takeWanted(): Wanted {
    const wanted = this.#wanted;
    this.#wanted = new Map();
    return wanted;
  }
}

/** The newest revision among events that share a key. Ties, from merged stores, go by id. */
export const latestRevision = <E extends Pick<Event, "id" | "revision">>(
  events: readonly E[],
): E | undefined =>
  events.reduce<E | undefined>((latest, event) => {
    const ahead = (event.revision ?? 0) - (latest?.revision ?? 0);
    return !latest || ahead > 0 || (ahead === 0 && event.id > latest.id) ? event : latest;
  }, undefined);
