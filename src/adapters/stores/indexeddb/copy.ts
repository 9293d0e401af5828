import { IDENTITY } from "./connection.ts";
import { Database } from "./database.ts";
import { freshId, type Key, type Records } from "./records.ts";
import { RESERVE } from "./reserve.ts";

/** Few, because one record may be megabytes long. */
const RECORDS_AT_ONCE = 32;

/**
 * Copies every record into a new database, and resolves to its name. One transaction reads them
 * all, so the copy is of one moment, and writers wait.
 */
export async function keepCopy(database: Database): Promise<string> {
  database.assertOpen();
  const time = new Date().toISOString().replaceAll(":", "-");
  const copy = await Database.open(`${database.name}-damaged-${time}-${freshId().slice(0, 4)}`);
  try {
    await database.read((records) => copyAll(records, copy));
    return copy.name;
  } catch (error) {
    // Half a copy would pass for a whole one, and hold text that no forgetting reaches.
    indexedDB.deleteDatabase(copy.name);
    throw error;
  } finally {
    await copy.close();
  }
}

async function copyAll(source: Records, copy: Database): Promise<void> {
  for (let last: Key = []; ;) {
    const keys = await source.keys(IDBKeyRange.lowerBound(last, true), RECORDS_AT_ONCE);
    const values = await source.getMany<unknown>(keys);
    await source.outlast(
      copy.write("strict", async (records) => {
        for (const [index, key] of keys.entries()) {
          if (key[0] !== IDENTITY[0] && key[0] !== RESERVE[0]) records.put(key, values[index]);
        }
      }),
    );
    if (keys.length < RECORDS_AT_ONCE) return;
    last = keys.at(-1)!;
  }
}
