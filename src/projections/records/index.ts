import { AnnalsError } from "../../domain/errors.ts";
import type { Head } from "../../domain/head.ts";
import { PACKAGE_KEY, type ScopeKeys } from "../../domain/keys.ts";
import type { Alarm, Store } from "../../domain/ports/store.ts";
import type { Policy } from "../../domain/records/adoption-compare.ts";
import { placeOf } from "../../domain/records/record.ts";
import type { Shelves } from "../../domain/records/shelves.ts";
import { ScopeReader } from "../browse/reader.ts";
import { Checkpoint, type Projection, type ProjectionId } from "../checkpoint.ts";
import { LogView } from "../log-view.ts";
import { RECORDS } from "./lazy.ts";
import { encodeShelves, SHELVES_BLOB, shelvesAt } from "./shelves.ts";
import { tableChanges } from "./table-changes.ts";
import { outdatedVectors } from "./vectors.ts";

/** Shelves of up to this many records are saved at each step, and larger ones after this many events. */
const SAVE_EVERY = 256;
const MAX_RACES = 100;

/**
 * What is derived from a stream of records: its saved shelves, when its next record expires, and
 * its rows in AgentPM's tables. It leaves alone a row that another program changed.
 */
export class Records implements Projection {
  readonly name = RECORDS;
  readonly #id: ProjectionId;

  constructor(store: Store, stream: string) {
    this.#id = { store, stream, name: RECORDS, version: 1 };
  }

  checkpoint(): Promise<Checkpoint> {
    return Checkpoint.read(this.#id);
  }

  step(): Promise<Head | undefined> {
    return this.#step("keep");
  }

  async finish(): Promise<void> {
    while (!(await this.step()));
  }

  /** Goes through every row, and treats those that differ as the policy says. */
  async settle(policy: Exclude<Policy, "keep">): Promise<void> {
    for (let race = 0; race < MAX_RACES; race++) if (await this.#step(policy)) return;
    throw new AnnalsError(
      "store_busy",
      "Another program kept changing these records. Let it finish, and try again.",
    );
  }

  async #step(policy: Policy): Promise<Head | undefined> {
    const { store, stream } = this.#id;
    const checkpoint = await this.checkpoint();
    const { head } = checkpoint;
    const after = policy === "keep" ? (checkpoint.parts[0]?.through ?? 0) : 0;
    if (after === head.seq) return head;

    const view = await LogView.open(store.log, stream);
    if (view.head.seq !== head.seq) return undefined;
    const shelves = await shelvesAt(store, stream, view);
    const keys = head.named ? await new ScopeReader(store.log, stream, 0).keys() : undefined;
    const step = { stream, view, place: keys && placeOf(keys), shelves, after, policy };
    const isSaved =
      shelves.size <= SAVE_EVERY ||
      Math.floor(after / SAVE_EVERY) < Math.floor(head.seq / SAVE_EVERY);
    const isWritten = await checkpoint.advance(
      [{ after: 0, through: head.seq, bytes: 0, messages: 0, memories: 0 }],
      {
        put: new Map(isSaved ? [[SHELVES_BLOB, encodeShelves({ shelves, hash: head.hash })]] : []),
        remove: store.recordTables ? [] : await outdatedVectors(checkpoint, view, after),
        alarm: alarmOf(keys, shelves) ?? null,
        records: store.recordTables && (await tableChanges(store.recordTables, store.log, step)),
      },
    );
    return isWritten ? head : undefined;
  }
}

export function alarmOf(keys: ScopeKeys | undefined, shelves: Shelves): Alarm | undefined {
  const [topic, at] = [keys?.[PACKAGE_KEY], shelves.nextExpiry];
  return topic === undefined || at === undefined ? undefined : { topic, at };
}
