import type { Head } from "../../domain/head.ts";
import type { Position, RecentTables } from "../../domain/ports/recent-database.ts";
import type { Store } from "../../domain/ports/store.ts";
import { gapsIn, type Stretch } from "../checkpoint.ts";
import { describe } from "./description.ts";
import { readReceipts } from "./receipt.ts";
import { VectorCopy } from "./vectors.ts";

export interface Setting {
  readonly store: Store;
  readonly tables: RecentTables;
  /** The embedder's, if there is one. */
  readonly space: string | undefined;
  readonly maxEvents: number;
  readonly now: () => number;
  readonly breathe: () => Promise<void>;
}

/** What the window holds of one stream: an unbroken stretch of its events. */
export class Share {
  readonly vectors: VectorCopy | undefined;
  readonly #setting: Setting;
  #position: Position;
  #described: { position: Position; expiresAt: number } | undefined;

  constructor(setting: Setting, position: Position) {
    const { store, tables, space } = setting;
    this.#setting = setting;
    this.#position = position;
    this.vectors =
      space === undefined ? undefined : new VectorCopy(store, tables, position.stream, space);
  }

  get position(): Position {
    return this.#position;
  }

  /** False once the stream has been replaced, or if the rows came from another store's. */
  async isOf(head: Head | undefined): Promise<boolean> {
    const { stream, through, hash } = this.#position;
    if (!head || head.seq <= through) return head?.hash === hash;
    const [then] = await this.#setting.store.log.lookUp(stream, { seqs: [through] });
    return then?.hash === hash;
  }

  async scrub({ erasure }: Head): Promise<void> {
    const { store, tables } = this.#setting;
    const { stream, after, erasure: seen } = this.#position;
    if (erasure <= seen) return;
    const erased = await store.log.erasedAfter(stream, seen);
    this.#described = undefined;
    await tables.erase(
      stream,
      erased.filter((seq) => seq > after),
    );
    this.#position = { ...this.#position, erasure };
    await tables.move(this.#position);
  }

  /** Evicts what is outside the stretch, which ends at `head`, and adds what it lacks. */
  async moveTo(wanted: Stretch, head: Head): Promise<void> {
    const { store, tables, breathe } = this.#setting;
    const held = this.#position;
    if (held.after === wanted.after && held.through === wanted.through) return;
    this.#position = { ...held, ...wanted, hash: head.hash };
    await tables.move(this.#position);
    this.vectors?.keepWithin(wanted);
    for (const { after, through: end } of gapsIn([held], wanted)) {
      for (let through = end; through > after; await breathe()) {
        const receipts = await readReceipts(store.log, held.stream, { after, through });
        await tables.addReceipts(held.stream, receipts);
        through -= receipts.length;
      }
    }
  }

  remove(): Promise<void> {
    return this.#setting.tables.move({ ...this.#position, after: this.#position.through });
  }

  /** Brings its text up to its position. */
  async describe(): Promise<void> {
    const { store, tables, now, breathe } = this.#setting;
    const position = this.#position;
    const { position: last, expiresAt = 0 } = this.#described ?? {};
    if (last === position && now() < expiresAt) return;
    const canBuildOn = last && last.after <= position.after && position.after <= last.through;
    const surroundings = { log: store.log, now: now(), breathe };
    const fresh = await describe(surroundings, position, canBuildOn ? last : undefined);
    await tables.describe(position.stream, fresh.description);
    this.#described = { position, expiresAt: fresh.expiresAt };
  }
}
