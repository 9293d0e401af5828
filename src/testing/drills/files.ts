/** A scratch store's files, reached without the engine. */
import { createReadStream } from "node:fs";
import { copyFile, mkdir } from "node:fs/promises";
import { join } from "node:path";
import { Database } from "../../adapters/stores/sqlite/database.ts";
import { STORE_FILE } from "../../adapters/stores/sqlite/index.ts";

export const fileOf = (store: string): string => join(store, STORE_FILE);

/** Only for a store that has been closed. */
export async function copyStore(from: string, to: string): Promise<void> {
  await mkdir(to, { recursive: true, mode: 0o700 });
  await copyFile(fileOf(from), fileOf(to));
}

export async function withDatabase<Result>(store: string, use: (database: Database) => Result) {
  await mkdir(store, { recursive: true, mode: 0o700 });
  const database = await Database.open(fileOf(store));
  try {
    return use(database);
  } finally {
    database.close();
  }
}

/** Those of the words that the database or its journal holds, anywhere. */
export async function wordsOnDisk(store: string, words: readonly string[]): Promise<string[]> {
  const overlap = Math.max(1, ...words.map(({ length }) => length));
  const found = new Set<string>();
  const search = async (path: string) => {
    let text = "";
    for await (const chunk of createReadStream(path, "latin1") as AsyncIterable<string>) {
      text = text.slice(-overlap) + chunk;
      for (const word of words) if (text.includes(word)) found.add(word);
    }
  };
  // The journal comes first: at any moment it may be moved into the database, and removed.
  await search(`${fileOf(store)}-wal`).catch((error: NodeJS.ErrnoException) => {
    if (error.code !== "ENOENT") throw error;
  });
  await search(fileOf(store));
  return [...found];
}
