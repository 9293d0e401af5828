import type { Head } from "../../../domain/head.ts";
import type { Append } from "../../../domain/ports/store.ts";
import type { Database } from "./database.ts";
import type { Session } from "./driver.ts";
import { assertFormat } from "./format.ts";
import { FORMAT_VERSION } from "./schema.ts";

export function append(database: Database, appends: readonly Append[]): Promise<boolean> {
  const { driver } = database;
  const [only] = appends.length === 1 ? appends : [];
  const written = appends.find(({ events }) => events.length > 0);
  return onlyOnce(database, written, async () => {
    // Most appends are one statement, and so one round trip.
    if (only?.erase.length === 0) return write(database, driver, only);
    return allOrNothing(database, async (session) => {
      // In one order, so that two writers never wait for each other.
      for (const each of appends.toSorted((a, b) => (a.stream < b.stream ? -1 : 1))) {
        if (!(await write(database, session, each))) return false;
        await eraseBodies(database, session, each);
      }
      return true;
    });
  });
}

/**
 * Repeats a write whose reply was lost. The head that it expects lets it in at most once, and if it
 * is refused, the chain tells whether that is because it was let in before.
 */
export const onlyOnce = (
  database: Database,
  written: { readonly stream: string; readonly head: Head } | undefined,
  commit: () => Promise<boolean>,
): Promise<boolean> =>
  database.attempt(async (isRepeat) => {
    if (await commit()) return true;
    if (!isRepeat || !written) return false;
    const { stream, head } = written;
    const found = await database.driver.query(
      `SELECT 1 FROM ${database.schema}.events WHERE stream = $1 AND seq = $2 AND hash = $3`,
      [stream, head.seq, head.hash],
    );
    return found.length > 0;
  });

/** A transaction that keeps nothing unless `work` resolves to true. */
export const allOrNothing = ({ driver }: Database, work: (session: Session) => Promise<boolean>) =>
  driver.transaction(async (session) => {
    if (await work(session)) return true;
    await session.script("ROLLBACK AND CHAIN");
    return false;
  });

/** Moves the head if it is at `after`, which locks the stream, and then adds the events. */
export async function write(
  database: Database,
  session: Session,
  { stream, after, head, events }: Omit<Append, "erase">,
): Promise<boolean> {
  const { schema } = database;
  // A newer Annals may have provisioned the store since this one opened it.
  const isKnown = `(SELECT version FROM format) = ${FORMAT_VERSION}`;
  const move =
    after === 0
      ? `INSERT INTO ${schema}.streams AS s (stream, seq, erasure, head)
         SELECT $1, $3, $4, $5 WHERE ${isKnown} ON CONFLICT (stream) DO UPDATE
         SET (seq, erasure, head, settled_by) = ($3, $4, $5, '{}') WHERE s.seq = $2`
      : `UPDATE ${schema}.streams SET (seq, erasure, head, settled_by) = ($3, $4, $5, '{}'),
           due_since = CASE WHEN settled_by = '{}' THEN due_since ELSE now() END
         WHERE stream = $1 AND seq = $2 AND ${isKnown}`;
  const [outcome] = await session.query<{ version: number | null; moved: boolean }>(
    `WITH format AS (SELECT format_version AS version FROM ${schema}.meta),
       moved AS (${move} RETURNING 1),
       events AS (INSERT INTO ${schema}.events
         SELECT $1, e.* FROM moved, unnest($6::int[], $7::text[], $8::text[], $9::text[]) e),
       tags AS (INSERT INTO ${schema}.tags SELECT $1, t.* FROM moved, unnest($10::text[], $11::int[]) t)
     SELECT (SELECT version FROM format), EXISTS (SELECT FROM moved) AS moved`,
    [
      stream,
      after,
      head.seq,
      head.erasure,
      JSON.stringify(head),
      ...(["seq", "hash", "envelope", "body"] as const).map((field) => events.map((e) => e[field])),
      events.flatMap(({ tags }) => tags),
      events.flatMap(({ tags, seq }) => tags.map(() => seq)),
    ],
  );
  assertFormat(database, outcome?.version);
  return outcome!.moved;
}

/** Apart from `write`, so that it sees the vectors of a commit that the lock made it wait for. */
export async function eraseBodies(
  { schema }: Database,
  session: Session,
  { stream, head, erase }: Pick<Append, "stream" | "head" | "erase">,
): Promise<void> {
  if (erase.length === 0) return;
  await session.query(
    `WITH bodies AS (UPDATE ${schema}.events SET body = NULL WHERE stream = $1 AND seq = ANY ($3)),
       vectors AS (DELETE FROM ${schema}.vector_rows WHERE stream = $1 AND seq = ANY ($3))
     INSERT INTO ${schema}.erasures SELECT $1, $2, unnest($3::int[]) ON CONFLICT DO NOTHING`,
    [stream, head.seq, erase],
  );
}
