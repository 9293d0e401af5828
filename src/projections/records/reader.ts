/** Reads a package's records straight from the log. */
import { isLive } from "../../domain/events.ts";
import { streamOf } from "../../domain/keys.ts";
import type { LoadedState, WireRecord } from "../../domain/ports/memory-runtime.ts";
import type { Store } from "../../domain/ports/store.ts";
import { instantOf } from "../../domain/records/encodings.ts";
import { loadState } from "../../domain/records/operation-state.ts";
import {
  keysOf,
  latestRecord,
  type Place,
  recordAlias,
  wireRecordsIn,
} from "../../domain/records/record.ts";
import type { Shelves } from "../../domain/records/shelves.ts";
import { assertTrusted } from "../audit/quarantine.ts";
import { LogView } from "../log-view.ts";
import { shelvesAt } from "./shelves.ts";

export class RecordReader {
  readonly #store: Store;
  readonly #place: Place;
  readonly #stream: string;

  constructor(store: Store, place: Place) {
    this.#store = store;
    this.#place = place;
    this.#stream = streamOf(keysOf(place));
  }

  async byId(space: string, id: string, now: number): Promise<WireRecord[]> {
    const record = await (
      await this.#view()
    ).ask((ledger) => latestRecord(ledger, recordAlias(space, id)));
    if (!record || record.body.archivedAt) return [];
    const { expiresAt } = record.body;
    return expiresAt && instantOf(expiresAt) <= now ? [] : [wireRecordsIn(this.#place)(record)];
  }

  /** In no particular order. */
  async active(space: string, now: number, type?: string): Promise<WireRecord[]> {
    const view = await this.#view();
    const entries = (await shelvesAt(this.#store, this.#stream, view)).active(space, now, type);
    const events = await view.at(entries.map(({ seq }) => seq));
    return events
      .filter((event) => isLive(event, "record.written"))
      .map(wireRecordsIn(this.#place));
  }

  async shelves(): Promise<Shelves> {
    return shelvesAt(this.#store, this.#stream, await this.#view());
  }

  async operationState(operation: string): Promise<LoadedState> {
    return (await this.#view()).ask((ledger) => loadState(ledger, this.#place, operation));
  }

  async #view(): Promise<LogView> {
    await assertTrusted(this.#store, this.#stream);
    return LogView.open(this.#store.log, this.#stream);
  }
}
