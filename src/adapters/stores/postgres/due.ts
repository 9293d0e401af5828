/**
 * Which streams have work, and who is at it. A stream lists every kind of worker that has settled it,
 * so that nodes with different options do not undo each other's word for ever.
 */
import type { Leases } from "../../../domain/ports/leases.ts";
import type { StreamPage } from "../../../domain/ports/store.ts";
import { type Database, integer } from "./database.ts";
import type { Value } from "./driver.ts";

const milliseconds = (parameter: string) => `${parameter}::float8 * interval '1 millisecond'`;

/** Skips from one list of workers to the next in the index, and never visits a settled stream. */
export function due(
  database: Database,
  workers: string,
  { after = "", limit }: StreamPage,
  [condition, ...values]: [string, ...Value[]] = ["true"],
): Promise<string[]> {
  const streams = `${database.schema}.streams`;
  return database.column<string>(
    `WITH RECURSIVE lists (list) AS (
       SELECT '{}'::text[] UNION ALL
       SELECT (SELECT settled_by FROM ${streams} WHERE settled_by > list ORDER BY settled_by LIMIT 1)
       FROM lists WHERE list IS NOT NULL)
     SELECT stream AS value FROM lists, LATERAL (
       SELECT stream FROM ${streams} s
       WHERE (settled_by, stream) > (list, $2) AND (settled_by, stream) < (list, '~')
         AND settled_by <= list AND ${condition}
       ORDER BY settled_by, stream LIMIT $3) page
     WHERE $1 <> ALL (list) ORDER BY stream LIMIT $3`,
    workers,
    after,
    integer(limit),
    ...values,
  );
}

export const unsettled = (database: Database, { after = "", limit }: StreamPage) =>
  database.column<string>(
    `SELECT stream AS value FROM ${database.schema}.streams
     WHERE settled_by = '{}' AND stream > $1 AND stream < '~' ORDER BY stream LIMIT $2`,
    after,
    integer(limit),
  );

export async function settle(database: Database, stream: string, seq: number, workers: string) {
  await database.all(
    `UPDATE ${database.schema}.streams
     SET settled_by = ARRAY(SELECT unnest(settled_by || $3::text) ORDER BY 1)
     WHERE stream = $1 AND seq = $2 AND $3 <> ALL (settled_by)`,
    stream,
    seq,
    workers,
  );
}

export function postgresLeases(database: Database): Leases {
  const leases = `${database.schema}.leases`;
  return {
    async take({ stream, work, holder }, durationMs) {
      const taken = await database.all(
        `INSERT INTO ${leases} AS held VALUES ($1, $2, $3, now() + ${milliseconds("$4")})
         ON CONFLICT (stream, work) DO UPDATE SET holder = $3, ends_at = excluded.ends_at
         WHERE held.holder = $3 OR held.ends_at <= now() RETURNING 1`,
        stream,
        work,
        holder,
        durationMs,
      );
      return taken.length > 0;
    },

    async release({ stream, work, holder }) {
      const held = "stream = $1 AND work = $2 AND holder = $3";
      await database.all(`DELETE FROM ${leases} WHERE ${held}`, stream, work, holder);
    },

    unattended: (workers, graceMs, page) =>
      due(database, workers, page, [
        `(settled_by <> '{}' OR due_since <= now() - ${milliseconds("$4")})
         AND NOT EXISTS (SELECT FROM ${leases} WHERE stream = s.stream AND ends_at > now())`,
        graceMs,
      ]),
  };
}
