import type { Head } from "../domain/head.ts";
import { holdsRecords } from "../domain/keys.ts";
import type { Recent } from "../domain/ports/recent.ts";
import type { Store } from "../domain/ports/store.ts";
import { unique } from "../domain/values.ts";
import { ARCHIVE, archiveFormat } from "./archive/index.ts";
import { QUARANTINE } from "./audit/quarantine.ts";
import { Checkpoint, type Projection, type ProjectionId } from "./checkpoint.ts";
import { LEXICAL } from "./lexical/index.ts";
import { lexicalFormat } from "./lexical/segment.ts";
import { loadRecords, RECORDS } from "./records/lazy.ts";
import { SegmentSet } from "./segments/segment-set.ts";
import { TABLES, Tables } from "./tables.ts";
import { VECTORS_PREFIX } from "./vector/encoder.ts";
import { vectorFormat } from "./vector/segment.ts";

const SCRUB = "scrub";
/** Names the checkpoints of jobs, which hold nothing but a position. */
export const JOBS_PREFIX = "jobs:";

/** Table rows can outlive their checkpoint, and then the store does not list them. */
export const storedProjections = async (store: Store, stream: string): Promise<string[]> =>
  unique([
    ...(await store.blobs.projections(stream)),
    ...(holdsRecords(stream) ? [RECORDS] : store.hasTables ? [TABLES] : []),
  ]).filter((name) => name !== QUARANTINE);

/**
 * Carries an erasure into everything derived from the log, including what other embedders left. Its
 * own checkpoint is written last, so a scrub that was cut short is found and finished.
 */
export class Scrubber implements Projection {
  readonly name = SCRUB;
  readonly #id: ProjectionId;
  readonly #recent: Recent | undefined;

  constructor(store: Store, stream: string, recent: Recent | undefined) {
    this.#recent = recent;
    this.#id = { store, stream, name: SCRUB, version: 1 };
  }

  async step(): Promise<Head | undefined> {
    const { store, stream } = this.#id;
    const checkpoint = await Checkpoint.read(this.#id);
    const isRecorded = checkpoint.text !== undefined && !checkpoint.isForeign;
    if (checkpoint.head.erasure === 0 || (isRecorded && !checkpoint.needsScrub)) {
      return checkpoint.head;
    }
    for (const name of await storedProjections(store, stream)) {
      if (name !== SCRUB && !name.startsWith(JOBS_PREFIX)) await this.#scrub(name);
    }
    await this.#recent?.scrub(stream);
    // A merge that was cut short may have staged a copy of what is now forgotten.
    await store.log.discard(stream);
    await store.log.purge();
    await checkpoint.advance([]);
    return undefined;
  }

  async finish(): Promise<void> {
    while (!(await this.step()));
  }

  async #scrub(name: string): Promise<void> {
    const { store, stream } = this.#id;
    if (name === RECORDS) await (await loadRecords(store, stream)).finish();
    // With no checkpoint, nothing says what its blobs and rows hold.
    else if ((await store.blobs.checkpoint(stream, name)) === undefined) {
      await store.blobs.drop(stream, name, { rows: name === TABLES });
    } else if (name === LEXICAL) await new SegmentSet(store, stream, name, lexicalFormat).scrub();
    else if (name === ARCHIVE) await new SegmentSet(store, stream, name, archiveFormat).scrub();
    else if (name === TABLES) await new Tables(store, stream).scrub();
    else if (name.startsWith(VECTORS_PREFIX)) {
      await new SegmentSet(store, stream, name, vectorFormat).scrub();
    }
    // What a newer Annals built cannot be edited here, and it can build that again.
    else await store.blobs.drop(stream, name);
  }
}
