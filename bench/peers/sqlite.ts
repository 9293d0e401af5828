/** FTS5 and sqlite-vec in one file, joined by reciprocal rank fusion, on the driver that Annals uses. */
import { join } from "node:path";
import { stopwords } from "@orama/stopwords/english";
import { DatabaseSync } from "@photostructure/sqlite";
import { getLoadablePath } from "sqlite-vec";
import type { Corpus, Message, Query } from "./corpus.ts";
import { anyOf } from "./fts5.ts";
import { DIMENSIONS } from "./look-up.ts";
import { builtOnce } from "./stores.ts";
import { type Ask, HITS } from "./timing.ts";

const STOP_WORDS = new Set<string>(stopwords);

/** The vectors have length 1, so the default distance ranks them as the cosine does, and is faster. */
const SCHEMA = `
  CREATE TABLE messages (id INTEGER PRIMARY KEY, conversation, author, content, at);
  CREATE VIRTUAL TABLE words USING fts5(
    content, content = messages, content_rowid = id, tokenize = 'porter unicode61'
  );
  CREATE VIRTUAL TABLE vectors USING vec0(embedding float[${DIMENSIONS}]);`;

const SEARCH = `
  WITH by_words AS (
    SELECT rowid AS id, bm25(words) AS cost FROM words WHERE words MATCH ? ORDER BY cost LIMIT ${HITS}
  ), by_meaning AS (
    SELECT rowid AS id, distance FROM vectors WHERE embedding MATCH ? AND k = ${HITS}
  ), ranks AS (
    SELECT id, row_number() OVER (ORDER BY cost) AS rank FROM by_words
    UNION ALL
    SELECT id, row_number() OVER (ORDER BY distance) FROM by_meaning
  )
  SELECT messages.*, sum(1.0 / (60 + rank)) AS score
  FROM ranks JOIN messages USING (id) GROUP BY id ORDER BY score DESC LIMIT ${HITS}`;

export async function sqliteSearch({ key, messages }: Corpus, stores: string): Promise<Ask<Query>> {
  const folder = await builtOnce(stores, `sqlite-${key}`, (empty) => fill(empty, messages));
  const search = connect(folder).prepare(SEARCH);
  return ({ text, vector }) => search.all(anyOf(tellingWords(text)), bytesOf(vector));
}

/** The whole file is mapped, so that no search waits for a read. */
function connect(folder: string) {
  const database = new DatabaseSync(join(folder, "search.sqlite3"), { allowExtension: true });
  database.enableLoadExtension(true);
  database.loadExtension(getLoadablePath());
  database.exec(`PRAGMA mmap_size = ${2 ** 30}; PRAGMA cache_size = -${2 ** 19}`);
  return database;
}

function fill(folder: string, messages: readonly Message[]): void {
  const database = connect(folder);
  database.exec(`${SCHEMA} BEGIN`);
  const addMessage = database.prepare("INSERT INTO messages VALUES (?, ?, ?, ?, ?)");
  const addVector = database.prepare("INSERT INTO vectors (rowid, embedding) VALUES (?, ?)");
  for (const { id, conversation, author, content, at, vector } of messages) {
    addMessage.run(BigInt(id), conversation, author, content, at);
    addVector.run(BigInt(id), bytesOf(vector));
  }
  database.exec("INSERT INTO words (words) VALUES ('rebuild'), ('optimize'); COMMIT");
  database.close();
}

/** FTS5 has no stop words, and is many times slower if it is asked for them. */
function tellingWords(text: string): string[] {
  const words = text.toLowerCase().match(/[\p{L}\p{N}]+/gu) ?? [""];
  const telling = words.filter((word) => word.length > 1 && !STOP_WORDS.has(word));
  return telling.length > 0 ? telling : words;
}

const bytesOf = ({ buffer, byteOffset, byteLength }: Float32Array) =>
  new Uint8Array(buffer, byteOffset, byteLength);
