import { type Graft, stagingStream } from "../../../domain/ports/store.ts";
import { allOrNothing, eraseBodies, onlyOnce, write } from "./appending.ts";
import type { Database } from "./database.ts";
import type { Session } from "./driver.ts";
import { TABLES } from "./schema.ts";

export function graft(database: Database, change: Graft): Promise<boolean> {
  const { schema } = database;
  const { stream, staging, after, replaces, head } = change;
  return onlyOnce(database, change, () =>
    allOrNothing(database, async (session) => {
      const [end, staged] = [
        await lock(database, session, stream),
        await lock(database, session, staging),
      ];
      const offset = head.seq - staged;
      if ((after !== undefined && end !== after) || offset !== (replaces ? 0 : after)) return false;
      if (replaces) await remove(database, session, stream);
      if (!(await write(database, session, { stream, after: offset, head, events: [] })))
        return false;
      await session.query(
        `WITH events AS (INSERT INTO ${schema}.events
           SELECT $1, seq + $3, hash, envelope, body FROM ${schema}.events WHERE stream = $2)
         INSERT INTO ${schema}.tags SELECT $1, tag, seq + $3 FROM ${schema}.tags WHERE stream = $2`,
        [stream, staging, offset],
      );
      await remove(database, session, staging);
      await eraseBodies(database, session, change);
      return true;
    }),
  );
}

/** The staging streams of one stream, or of all. */
export const stagedFor = (database: Database, stream?: string): Promise<string[]> =>
  database.column<string>(
    `SELECT stream AS value FROM ${database.schema}.streams WHERE stream >= $1 AND stream < $1 || chr(127)`,
    stream === undefined ? "~" : stagingStream(stream, ""),
  );

export async function discard(database: Database, stream: string | undefined): Promise<void> {
  for (const staging of await stagedFor(database, stream)) {
    await database.transact(async (session) => {
      await lock(database, session, staging);
      await remove(database, session, staging);
    });
  }
}

/** Resolves to where the stream ends. */
async function lock({ schema }: Database, session: Session, stream: string): Promise<number> {
  const [row] = await session.query<{ seq: number }>(
    `SELECT seq FROM ${schema}.streams WHERE stream = $1 FOR UPDATE`,
    [stream],
  );
  return row?.seq ?? 0;
}

async function remove({ schema }: Database, session: Session, stream: string): Promise<void> {
  const deletions = Object.keys(TABLES).map(
    (table) => `${table} AS (DELETE FROM ${schema}.${table} WHERE stream = $1)`,
  );
  await session.query(`WITH ${deletions.join(", ")} SELECT`, [stream]);
}
