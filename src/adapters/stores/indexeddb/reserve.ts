import { AnnalsError } from "../../../domain/errors.ts";
import type { Database } from "./database.ts";
import type { Key, Records } from "./records.ts";

export const RESERVE: Key = ["reserve"];

const RESERVE_BYTES = 4 * 2 ** 20;
const MAX_RANDOM_BYTES = 2 ** 16;
/** The browser frees the space a moment after it is given up. */
const RETRY_AFTER_MS = [20, 100, 500];

/**
 * Room held back for forgetting. A browser over its quota refuses every write but a deletion, and
 * an erasure has to write.
 */
export class Reserve {
  readonly #database: Database;
  /** From an erasure until the next ordinary append, which covers the scrub between them. */
  #isForgetting = false;

  constructor(database: Database) {
    this.#database = database;
  }

  /** An append that erases may spend the reserve. Any other goes through only with it in place. */
  async append(erases: boolean, work: (records: Records) => Promise<boolean>): Promise<boolean> {
    if (erases) {
      this.#isForgetting = true;
      return this.spendIfForgetting(() => this.#database.write("strict", work));
    }
    const isDone = await this.#database.write("strict", async (records) => {
      const [isHeld, isWritten] = await Promise.all([records.has(RESERVE), work(records)]);
      if (isWritten && !isHeld) records.put(RESERVE, incompressible());
      return isWritten;
    });
    if (isDone) this.#isForgetting = false;
    return isDone;
  }

  async spendIfForgetting<T>(write: () => Promise<T>): Promise<T> {
    for (const pauseMs of this.#isForgetting ? RETRY_AFTER_MS : []) {
      try {
        return await write();
      } catch (error) {
        if (!(error instanceof AnnalsError) || error.code !== "store_full") throw error;
      }
      await this.#database.write("strict", async (records) => records.delete(RESERVE));
      await new Promise((resolve) => setTimeout(resolve, pauseMs));
    }
    return write();
  }
}

function incompressible(): Uint8Array {
  const bytes = new Uint8Array(RESERVE_BYTES);
  for (let start = 0; start < bytes.length; start += MAX_RANDOM_BYTES) {
    crypto.getRandomValues(bytes.subarray(start, start + MAX_RANDOM_BYTES));
  }
  return bytes;
}
