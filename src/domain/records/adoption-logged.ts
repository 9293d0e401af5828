import { type Event, is } from "../events.ts";
import type { Row } from "../ports/record-tables.ts";
import { aliasOf, digestIn, fingerprintOf, rowOf, sequenceRow } from "./adoption-rows.ts";
import type { Shelves } from "./shelves.ts";

export interface Logged {
  /** Nothing, once it is erased. */
  readonly row: Row | undefined;
  /** Its latest version. A sequence has none. */
  readonly event?: Event;
}

/** The rows that a stream's events call for. It is shown them in order, erased ones too. */
export class LoggedRows {
  /** By alias. */
  readonly latest = new Map<string, Logged>();
  /** How far the tables had been projected. What follows is news to them. */
  readonly through: number;
  /** The news holds a request to forget. */
  forgets = false;
  /** The news holds one that took the scope's name, and so the whole scope. */
  clears = false;
  /** An adopted row was erased before it got a mark, and only its alias says which it is. */
  needsEveryRow = false;
  readonly #scopeJson: string;
  readonly #names = new Set<string>();
  readonly #erasures = new Map<string, Event>();
  readonly #adopted = new Set<string>();
  readonly #ordinals = new Map<string, string>();

  constructor(scopeJson: string, through: number) {
    this.#scopeJson = scopeJson;
    this.through = through;
  }

  see(event: Event): void {
    const { alias, seq, outcome, space, ordinal, targets = [] } = event;
    const isNews = seq > this.through;
    if (is(event, "scope.named")) this.#names.add(event.id);
    if (is(event, "subjects.forgotten")) {
      for (const target of targets) this.#erasures.set(target, event);
      this.forgets ||= isNews && outcome === undefined;
      this.clears ||= isNews && targets.some((target) => this.#names.has(target));
    }
    if (alias === undefined) return;
    const row = rowOf(event, this.#scopeJson);
    this.latest.set(alias, { row, event });
    if (ordinal !== undefined) this.#ordinals.set(`${ordinal} ${space}`, alias);
    if (!isNews || outcome !== "adopted") return;
    if (row) this.#adopted.add(`${alias} ${digestIn(fingerprintOf(row))}`);
    else this.needsEveryRow = true;
  }

  /** Their rows spell out the scope, so they are only for a stream that has its name. */
  seeSequences({ ordinals }: Shelves): void {
    for (const [space, next] of ordinals) {
      const row = sequenceRow(space, next, this.#scopeJson);
      this.latest.set(aliasOf(row.address), { row });
    }
  }

  erasureOf({ key = "" }: Event): Event | undefined {
    return this.#erasures.get(key);
  }

  /** Whether the news holds this very row, so that writing over it loses nothing. */
  hasAdopted(alias: string, fingerprint: string | undefined): boolean {
    return this.#adopted.has(`${alias} ${digestIn(fingerprint)}`);
  }

  /** The alias of the record that has, or had, the ordinal. */
  holderOf(space: string, ordinal: number): string | undefined {
    return this.#ordinals.get(`${ordinal} ${space}`);
  }
}
