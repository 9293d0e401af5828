import type { Store } from "../../../domain/ports/store.ts";
import { indexedDbBlobs } from "./blobs.ts";
import { keepCopy } from "./copy.ts";
import { Database } from "./database.ts";
import { missingIndexedDb } from "./faults.ts";
import { indexedDbLog } from "./log.ts";
import { News } from "./news.ts";
import { Reserve } from "./reserve.ts";
import { askToPersist, room } from "./room.ts";

/** Opens the store in the IndexedDB database of this name, creating it if need be. */
export async function openIndexedDbStore(name: string): Promise<Store> {
  if (!globalThis.indexedDB) throw missingIndexedDb(name);
  const database = await Database.open(name);
  const news = new News(database);
  const reserve = new Reserve(database);
  askToPersist();

  return {
    log: indexedDbLog(database, news, reserve),
    blobs: indexedDbBlobs(database, reserve),
    hasTables: false,
    // There is no older format.
    migrate: async () => database.assertOpen(),
    keepCopy: async () => `idb://${await keepCopy(database)}`,
    room,
    async close() {
      news.close();
      await database.close();
    },
  };
}
