import { existsSync } from "node:fs";
import { join } from "node:path";
import { expect, it } from "vitest";
import { connect, scratchFolder } from "../engine/support.ts";
import { open, refusal } from "./support.ts";

async function openWithCorrection() {
  const folder = scratchFolder();
  const { annals, ana } = await open({ store: folder });
  await ana.correct((await ana.remember("I live in Oslo")).id, "I live in Bergen");
  return { annals, ana, folder };
}

it("queries the tables of a folder, with numbered parameters", async () => {
  const { annals } = await openWithCorrection();
  const query = `SELECT text FROM memories JOIN scopes USING (scope)
    WHERE status = $2 AND keys ->> 'user' = $1 LIMIT $3; -- the rest; of it`;
  expect(await annals.sql(query, ["ana", "current", 5])).toStrictEqual([
    { text: "I live in Bergen" },
  ]);
  expect(await annals.sql("SELECT seq, link, job FROM receipts WHERE origin = 'user'")).toEqual([
    { seq: 3, link: "correction", job: null },
  ]);
});

it("keeps a parameter as text, and gives plain values", async () => {
  const { annals } = await openWithCorrection();
  const text = "'; DROP TABLE annals_events; --";
  const query =
    "SELECT $1 AS text, $2 || '' AS whole, $3 AS flag, x'01ff' AS bytes, ';$9' AS quoted";
  expect(await annals.sql(query, [text, 5, true])).toStrictEqual([
    { text, whole: "5", flag: 1, bytes: "01ff", quoted: ";$9" },
  ]);
  expect(await annals.sql("SELECT 9007199254740993 AS big, -7 AS small, '?' AS mark")).toEqual([
    { big: "9007199254740993", small: -7, mark: "?" },
  ]);
});

it("refuses all but one query that reads", async () => {
  const { annals, folder } = await openWithCorrection();
  const other = join(folder, "other.sqlite3");
  for (const query of [
    "DELETE FROM annals_events",
    "WITH x AS (SELECT 1) DELETE FROM annals_events",
    "SELECT 1; DELETE FROM annals_events",
    `ATTACH '${other}' AS other`,
    `/* select */ VACUUM INTO '${other}'`,
    "PRAGMA journal_mode = DELETE",
    "BEGIN",
    "CREATE TEMP TABLE receipts (seq)",
    "SELECT $1",
    "SELECT ?",
    "SELECT :name",
    "SELECT @name",
    "SELECT $name",
    "SELECT nothing FROM receipts",
  ]) {
    expect([query, (await refusal(annals.sql(query))).code]).toEqual([query, "invalid_input"]);
  }
  expect(existsSync(other)).toBe(false);
  expect(await annals.sql("SELECT count(*) AS events FROM annals_events")).toEqual([{ events: 3 }]);
});

it("stops a query of endless rows, and leaves no read open to block forgetting", async () => {
  const { annals, ana } = await openWithCorrection();
  const endless =
    "WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n) SELECT i FROM n, receipts";
  expect((await refusal(annals.sql(endless))).code).toBe("too_large");
  await ana.forgetAll();
  expect(await annals.sql("SELECT text FROM memories")).toEqual([]);
});

it("replaces a view that another version defined", async () => {
  const { annals, folder } = await openWithCorrection();
  await annals.close();
  (await connect(folder)).exec("DROP VIEW receipts; CREATE VIEW receipts AS SELECT 1 AS seq");
  const reopened = await open({ store: folder });
  expect(await reopened.annals.sql("SELECT outcome FROM receipts")).toHaveLength(3);
});

it("says that a store in memory has no tables", async () => {
  const { annals } = await open();
  expect((await refusal(annals.sql("SELECT 1"))).code).toBe("unsupported");
});

it("takes the last day of 9999 for a time to come", async () => {
  const { annals, ana } = await open({ store: scratchFolder() });
  await ana.remember("Holds a season ticket", { validTo: "9999-12-31" });
  expect(await annals.sql("SELECT status FROM memories")).toEqual([{ status: "current" }]);
});
