import * as HashMap from "effect/HashMap";
import * as Option from "effect/Option";
import { type Event, is } from "../events.ts";
import { instantOf } from "./encodings.ts";

/** Where a record's latest version is, and what is needed to count it. Nothing that a person wrote. */
export interface Entry {
  readonly key: string;
  readonly seq: number;
  readonly space: string;
  readonly type: string;
  readonly expiresAt?: number | undefined;
}

export interface NextOrdinal {
  readonly next: number;
  readonly at: string;
}

export interface ShelvesSnapshot {
  readonly seq: number;
  readonly entries: readonly Entry[];
  readonly ordinals: readonly (readonly [string, NextOrdinal])[];
}

/** The unarchived records of one package and scope, folded from its stream. It is never changed in place. */
export class Shelves {
  static readonly EMPTY = Shelves.from({ seq: 0, entries: [], ordinals: [] });

  /** The last event that it has seen. */
  readonly seq: number;
  /** By space. */
  readonly ordinals: ReadonlyMap<string, NextOrdinal>;
  readonly #entries: HashMap.HashMap<string, Entry>;

  private constructor(
    seq: number,
    entries: HashMap.HashMap<string, Entry>,
    ordinals: Shelves["ordinals"],
  ) {
    this.seq = seq;
    this.#entries = entries;
    this.ordinals = ordinals;
  }

  static from({ seq, entries, ordinals }: ShelvesSnapshot): Shelves {
    return new Shelves(
      seq,
      HashMap.fromIterable(entries.map((entry) => [entry.key, entry])),
      new Map(ordinals),
    );
  }

  get snapshot(): ShelvesSnapshot {
    const entries = [...HashMap.values(this.#entries)].toSorted((a, b) => a.seq - b.seq);
    return { seq: this.seq, entries, ordinals: [...this.ordinals] };
  }

  get size(): number {
    return HashMap.size(this.#entries);
  }

  /** Events that it has seen already change nothing. */
  after(events: readonly Event[]): Shelves {
    const fresh = events.filter(({ seq }) => seq > this.seq);
    if (fresh.length === 0) return this;
    let entries = this.#entries;
    const ordinals = new Map(this.ordinals);
    for (const event of fresh) {
      const { key = "", seq, space = "", ordinal, at, targets = [] } = event;
      if (ordinal !== undefined && ordinal >= (ordinals.get(space)?.next ?? 0)) {
        ordinals.set(space, { next: ordinal + 1, at });
      }
      if (is(event, "subjects.forgotten")) entries = HashMap.removeMany(entries, targets);
      if (!is(event, "record.written")) continue;
      const { body } = event;
      if (!body || body.archivedAt) entries = HashMap.remove(entries, key);
      else {
        const expiresAt = body.expiresAt === undefined ? undefined : instantOf(body.expiresAt);
        entries = HashMap.set(entries, key, { key, seq, space, type: body.type, expiresAt });
      }
    }
    return new Shelves(fresh.at(-1)!.seq, entries, ordinals);
  }

  isActive(key: string, now: number): boolean {
    return Option.exists(HashMap.get(this.#entries, key), (entry) => !hasExpired(entry, now));
  }

  active(space: string, now: number, type?: string): Entry[] {
    return this.#where(
      (entry) =>
        entry.space === space && !hasExpired(entry, now) && (type ?? entry.type) === entry.type,
    );
  }

  expired(now: number): Entry[] {
    return this.#where((entry) => hasExpired(entry, now));
  }

  get nextExpiry(): number | undefined {
    const first = HashMap.reduce(this.#entries, Infinity, (soonest, { expiresAt }) =>
      Math.min(soonest, expiresAt ?? Infinity),
    );
    return first === Infinity ? undefined : first;
  }

  #where(isWanted: (entry: Entry) => boolean): Entry[] {
    return [...HashMap.values(this.#entries)].filter(isWanted);
  }
}

const hasExpired = ({ expiresAt = Infinity }: Entry, now: number): boolean => expiresAt <= now;
