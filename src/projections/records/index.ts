import type { Head } from "../../domain/head.ts";
import { PACKAGE_KEY } from "../../domain/keys.ts";
import type { Store } from "../../domain/ports/store.ts";
import { ScopeReader } from "../browse/reader.ts";
import { Checkpoint, type Projection, type ProjectionId } from "../checkpoint.ts";
import { LogView } from "../log-view.ts";
import { RECORDS } from "./lazy.ts";
import { encodeShelves, SHELVES_BLOB, shelvesAt } from "./shelves.ts";

/** Shelves of up to this many records are saved at each step, and larger ones after this many events. */
const SAVE_EVERY = 256;

/** What is derived from a stream of records: its saved shelves, and when its next record expires. */
export class Records implements Projection {
  readonly name = RECORDS;
  readonly #id: ProjectionId;

  constructor(store: Store, stream: string) {
    this.#id = { store, stream, name: RECORDS, version: 1 };
  }

  async step(): Promise<Head | undefined> {
    const { store, stream } = this.#id;
    const checkpoint = await Checkpoint.read(this.#id);
    const { head } = checkpoint;
    const after = checkpoint.parts[0]?.through ?? 0;
    if (after === head.seq) return head;

    const view = await LogView.open(store.log, stream);
    if (view.head.seq !== head.seq) return undefined;
    const shelves = await shelvesAt(store, stream, view);
    const topic = (await new ScopeReader(store.log, stream, 0).keys())?.[PACKAGE_KEY];
    const at = shelves.nextExpiry;
    const isSaved =
      shelves.size <= SAVE_EVERY ||
      Math.floor(after / SAVE_EVERY) < Math.floor(head.seq / SAVE_EVERY);
    const isWritten = await checkpoint.advance(
      [{ after: 0, through: head.seq, bytes: 0, messages: 0, memories: 0 }],
      {
        put: new Map(isSaved ? [[SHELVES_BLOB, encodeShelves({ shelves, hash: head.hash })]] : []),
        alarm: topic === undefined || at === undefined ? null : { topic, at },
      },
    );
    return isWritten ? head : undefined;
  }

  async finish(): Promise<void> {
    while (!(await this.step()));
  }
}
