import { promisifyRequest } from "idb-keyval";
import { busy, deleted, foreign, tooNew } from "./faults.ts";
import { whenOverdue } from "./patience.ts";
import { freshId, type Key } from "./records.ts";

/** The database's own version. Raising it closes the connections of older tabs. */
const FORMAT_VERSION = 1;
export const OBJECT_STORE = "annals";
export const IDENTITY: Key = ["identity"];

/** Opens the database at whatever version it has, so that a newer one is left untouched. */
export async function connect(name: string, mayCreate: boolean): Promise<IDBDatabase> {
  const request = indexedDB.open(name);
  let isMissing = false;
  request.addEventListener("upgradeneeded", () => {
    isMissing = !mayCreate;
    if (isMissing) request.transaction?.abort();
    else request.result.createObjectStore(OBJECT_STORE).put(freshId(), IDENTITY);
  });
  const opening = promisifyRequest(request);

  const database = await new Promise<IDBDatabase>((resolve, reject) => {
    const stopWaiting = whenOverdue(() => {
      // A request to open cannot be withdrawn.
      opening.then((late) => late.close(), reject);
      reject(busy(name));
    });
    opening
      .finally(stopWaiting)
      .then(resolve, (cause: unknown) => reject(isMissing ? deleted(name) : cause));
  });

  const isOurs = database.objectStoreNames.contains(OBJECT_STORE);
  if (isOurs && database.version <= FORMAT_VERSION) return database;
  database.close();
  throw isOurs ? tooNew(name, database.version) : foreign(name);
}
