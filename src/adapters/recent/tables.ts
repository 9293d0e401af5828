import type { PGlite } from "@electric-sql/pglite";
import type { Position, RecentTables } from "../../domain/ports/recent-database.ts";
import type { Receipt } from "../../domain/ports/recent.ts";
import { cleanText } from "../../domain/text.ts";
import { defined } from "../../domain/values.ts";
import { brokenDatabase } from "./faults.ts";
import { select } from "./select.ts";

const TEXT_TABLES = ["scopes", "profile_lines", "annals_summaries"];
const EVENT_TABLES = ["receipts", "annals_vectors", "annals_summaries"];

/** Postgres's JSON holds no NUL and no lone surrogate. */
const json = (value: unknown): string =>
  JSON.stringify(value, (_, each: unknown) => (typeof each === "string" ? cleanText(each) : each));

/** `writeFiles` copies Postgres's files to where they last. */
export function recentTables(postgres: PGlite, writeFiles: () => Promise<void>): RecentTables {
  const run = async <Row>(query: string, ...parameters: unknown[]): Promise<Row[]> =>
    (await postgres.query<Row>(query, parameters)).rows;
  const clear = async (tables: readonly string[], stream: string) => {
    for (const table of tables) await run(`DELETE FROM ${table} WHERE scope = $1`, stream);
  };

  return {
    async positions() {
      // Reads each page of the receipts and of their index, and so checks its checksum.
      const miscounted = await run(`
        SELECT FROM annals_positions p
        FULL JOIN (SELECT scope, count(event_id) AS held FROM receipts GROUP BY scope) r USING (scope)
        WHERE held IS DISTINCT FROM through - after
          OR held <> (SELECT count(*) FROM receipts WHERE scope = p.scope AND seq > after)`);
      if (miscounted.length > 0) throw brokenDatabase("receipts are missing", "rebuild");
      return run<Position>(
        "SELECT scope AS stream, after, through, hash, erasure FROM annals_positions",
      );
    },

    async move({ stream, after, through, hash, erasure }) {
      if (after === through) {
        return clear(["annals_positions", ...EVENT_TABLES, ...TEXT_TABLES], stream);
      }
      for (const table of EVENT_TABLES) {
        const outside = `DELETE FROM ${table} WHERE scope = $1 AND (seq <= $2 OR seq > $3)`;
        await run(outside, stream, after, through);
      }
      await run(
        `INSERT INTO annals_positions VALUES ($1, $2, $3, $4, $5) ON CONFLICT (scope)
         DO UPDATE SET after = $2, through = $3, hash = $4, erasure = $5`,
        stream,
        after,
        through,
        hash,
        erasure,
      );
    },

    async addReceipts(stream, receipts) {
      await run(
        `INSERT INTO receipts SELECT $1, * FROM json_to_recordset($2::text::json) AS r (
           seq int, "eventId" text, type text, origin text, at text, erased boolean, job text,
           outcome text, link text)`,
        stream,
        json(receipts),
      );
    },

    async erase(stream, seqs) {
      const named = "WHERE scope = $1 AND seq = ANY ($2)";
      await run(`UPDATE receipts SET erased = true ${named}`, stream, seqs);
      await run(`DELETE FROM annals_vectors ${named}`, stream, seqs);
      await clear(TEXT_TABLES, stream);
    },

    async addVectors(stream, { seqs, scales, codes }) {
      const width = codes.length / seqs.length;
      let passage = 0;
      const rows = Array.from(seqs, (seq, row) => ({
        seq,
        passage: (passage = seqs[row - 1] === seq ? passage + 1 : 0),
        scale: scales[row],
        codes: `[${codes.subarray(row * width, (row + 1) * width).join()}]`,
      }));
      await run(
        `INSERT INTO annals_vectors SELECT $1, v.*
         FROM json_to_recordset($2::text::json) AS v (seq int, passage int, scale float8, codes vector)
         WHERE NOT (SELECT erased FROM receipts r WHERE r.scope = $1 AND r.seq = v.seq)`,
        stream,
        JSON.stringify(rows),
      );
    },

    async describe(stream, { keys, profile, outdated, summaries }) {
      await clear(["scopes", "profile_lines"], stream);
      await run(
        "DELETE FROM annals_summaries WHERE scope = $1 AND key = ANY ($2)",
        stream,
        outdated,
      );
      if (keys) {
        const pairs = Object.entries(keys).map(([key, value]) => [cleanText(key), value]);
        const insert = "INSERT INTO scopes VALUES ($1, $2::text::jsonb)";
        await run(insert, stream, json(Object.fromEntries(pairs)));
      }
      await run(
        `INSERT INTO profile_lines SELECT $1, line, value ->> 'text', value -> 'memories'
         FROM jsonb_array_elements($2::text::jsonb) WITH ORDINALITY AS l (value, line)`,
        stream,
        json(profile),
      );
      await run(
        `INSERT INTO annals_summaries SELECT $1, * FROM json_to_recordset($2::text::json) AS s (
           "conversationKey" text, conversation text, text text, seq int)`,
        stream,
        json(summaries),
      );
    },

    async save() {
      // PGlite has no autovacuum, and a checkpoint is what lets the write-ahead log be removed.
      await postgres.exec(
        `VACUUM annals_positions, receipts, annals_vectors, ${TEXT_TABLES.join()}`,
      );
      await postgres.exec("CHECKPOINT");
      await writeFiles();
    },

    async receipts(stream, through, limit) {
      const rows = await run<Receipt>(
        `SELECT seq, event_id AS "eventId", type, origin, at, erased, job, outcome, link
         FROM receipts WHERE scope = $1 AND seq <= $2 ORDER BY seq DESC LIMIT $3`,
        stream,
        through,
        limit,
      );
      return rows.map(defined);
    },

    async nearest(stream, { codes, scale }) {
      const [all] = await run<{ rows: [number, number, number][] | null }>(
        `SELECT json_agg(ARRAY[seq, passage, -(codes <#> $2::vector) * scale]) AS rows
         FROM annals_vectors WHERE scope = $1`,
        stream,
        `[${codes.join()}]`,
      );
      // Passages are compared in order, and rounded, exactly as the scan of the segments does it.
      const products = (all?.rows ?? []).toSorted((a, b) => a[1] - b[1]);
      const nearest = new Map<number, { seq: number; passage: number; cosine: number }>();
      for (const [seq, passage, product] of products) {
        const cosine = product * scale;
        if (cosine > Math.fround(nearest.get(seq)?.cosine ?? -Infinity)) {
          nearest.set(seq, { seq, passage, cosine });
        }
      }
      return [...nearest.values()];
    },

    select: (query, parameters) => select(postgres, query, parameters),
  };
}
