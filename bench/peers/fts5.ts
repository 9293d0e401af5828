import { DatabaseSync } from "@photostructure/sqlite";

export const anyOf = (terms: readonly string[]): string =>
  terms.map((term) => `"${term}"`).join(" OR ");

/** FTS5 in memory and fully merged, over terms that are already stemmed. Gives the best rows. */
export function fts5Over(rows: readonly (readonly string[])[]) {
  const database = new DatabaseSync(":memory:");
  database.exec(`
    CREATE VIRTUAL TABLE terms USING fts5(text, content = '', tokenize = "ascii tokenchars '.'");
    BEGIN`);
  const insert = database.prepare("INSERT INTO terms (rowid, text) VALUES (?, ?)");
  rows.forEach((terms, row) => insert.run(row, terms.join(" ")));
  database.exec("INSERT INTO terms (terms) VALUES ('optimize'); COMMIT");

  const search = database.prepare(
    "SELECT rowid FROM terms WHERE terms MATCH ? ORDER BY bm25(terms) LIMIT ?",
  );
  return (terms: readonly string[], k: number): number[] =>
    search.all(anyOf(terms), k).map(({ rowid }) => rowid);
}
