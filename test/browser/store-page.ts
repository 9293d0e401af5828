/** What the store's tests have in the page. */
import { promisifyRequest } from "idb-keyval";
import { openIndexedDbStore } from "../../src/adapters/stores/indexeddb/index.ts";

export { promisifyRequest, openIndexedDbStore };
export { browserSpool } from "../../src/adapters/backups/browser-spool.ts";
export { browserFiles } from "../../src/adapters/importers/browser-files.ts";
export { memoryStore } from "../../src/adapters/stores/memory.ts";
export { openAnnals } from "../../src/index.ts";
export { checkHistories } from "../../src/testing/histories/check.ts";
export { storeContract } from "../../src/testing/store-contract.ts";
export * from "../../src/testing/store-samples.ts";
export { default as fc } from "fast-check";

export const ALL = { limit: 1_000_000 };

export function stores() {
  const name = crypto.randomUUID();
  return () => openIndexedDbStore(name);
}

/** An engine with no model and no background steps. */
export const QUIET = { embedder: false, extractor: false, judge: false, summariser: false };

export const outcomeOf = (promise) =>
  promise.then(
    () => "done",
    (error) => (error.name === "AnnalsError" ? error.code : `raw ${error}`),
  );

/** Text that the browser cannot compress much. */
export const noise = (length) =>
  Array.from({ length: length / 32 }, () => crypto.randomUUID().replaceAll("-", "")).join("");

/** Works on the records directly, as another program might. */
export async function withRecords(name, work) {
  const database = await promisifyRequest(indexedDB.open(name));
  const transaction = database.transaction("annals", "readwrite");
  const [result] = await Promise.all([
    work(transaction.objectStore("annals")),
    promisifyRequest(transaction),
  ]);
  database.close();
  return result;
}

/** Which of the words are in any key or value, as text or as bytes. */
export async function wordsIn(name, words) {
  const all = await withRecords(name, (records) =>
    Promise.all([promisifyRequest(records.getAllKeys()), promisifyRequest(records.getAll())]),
  );
  const text = JSON.stringify(all, (_, value) =>
    ArrayBuffer.isView(value) ? new TextDecoder().decode(value.buffer) : value,
  );
  return words.filter((word) => text.includes(word));
}

/** Steps in ahead of the next call of one of the browser's methods. */
export function beforeNext({ prototype }, method, act) {
  const original = prototype[method];
  prototype[method] = function (...args) {
    prototype[method] = original;
    act(this);
    return original.apply(this, args);
  };
}

/** Keeps the next write's transaction from committing. Resolves once that write is under way. */
export const holdNextWrite = (isHeld) =>
  new Promise((resolve) => {
    const hold = (records) =>
      isHeld() && records.count(0).addEventListener("success", () => resolve(hold(records)));
    beforeNext(IDBObjectStore, "put", hold);
  });
