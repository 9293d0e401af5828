import { setTimeout as sleep } from "node:timers/promises";
import type { Append, EventLog } from "../../../domain/ports/store.ts";
import type { Database } from "./database.ts";
import { explain } from "./faults.ts";
import { lookUp, read } from "./reading.ts";
import { removeTraces } from "./records/traces.ts";
import { supportedVersion } from "./schema.ts";
import { graft, remove, stagedFor } from "./staging.ts";
import {
  eraseBodies,
  findStream,
  type FoundStream,
  jsonOfHead,
  markDue,
  STREAM,
} from "./streams.ts";

const IS_LISTED = "name < '~'";

const WATCH_INTERVAL_MS = 250;
const PURGE_LOCK_WAIT_MS = 50;
const PURGE_PAUSE_MS = 25;
const PURGE_PATIENCE_MS = 5000;

export function sqliteLog(database: Database): EventLog {
  return {
    head: (stream) => database.attempt(() => findStream(database, stream)?.head),

    append: (appends) =>
      database.transact(() => {
        // A newer Annals may have migrated the file since this one opened it.
        supportedVersion(database);
        const streams = appends.map(({ stream }) => findStream(database, stream));
        if (appends.some(({ after }, i) => (streams[i]?.head.seq ?? 0) !== after)) return false;
        for (const [i, append] of appends.entries()) write(database, streams[i], append);
        return true;
      }),

    read: (stream, range) => database.attempt(() => read(database, stream, range)),

    lookUp: (stream, wanted) => database.attempt(() => lookUp(database, stream, wanted)),

    erasedAfter: (stream, seq) =>
      database.attempt(() =>
        database.column<number>(
          `SELECT seq FROM annals_erasures WHERE stream = ${STREAM} AND by_seq > ?`,
          stream,
          seq,
        ),
      ),

    // The journal holds pages as they were, and can be emptied only while no one reads from it.
    async purge() {
      await database.attempt(() => removeTraces(database));
      const deadline = performance.now() + PURGE_PATIENCE_MS;
      do {
        if (await database.attempt(() => database.emptyJournal(PURGE_LOCK_WAIT_MS))) return;
        await sleep(PURGE_PAUSE_MS);
      } while (performance.now() < deadline);
      throw explain(new Error("database is busy"), database.path);
    },

    graft: (change) =>
      database.transact(() => supportedVersion(database) > 0 && graft(database, change)),

    staged: () =>
      database.attempt(() =>
        database.column<string>("SELECT name FROM annals_streams WHERE name GLOB '~*'"),
      ),

    async discard(stream) {
      const staged = await database.attempt(() => stagedFor(database, stream));
      if (staged.length === 0) return;
      await database.transact(() =>
        stagedFor(database, stream).forEach((id) => remove(database, id)),
      );
    },

    streams: ({ after = "", limit }) =>
      database.attempt(() =>
        database.column<string>(
          `SELECT name FROM annals_streams WHERE name > ? AND ${IS_LISTED} ORDER BY name LIMIT ?`,
          after,
          limit,
        ),
      ),

    // Two ranges of the index, where `<>` would visit every stream.
    due: (workers, { after = "", limit }) =>
      database.attempt(() =>
        database.column<string>(
          `SELECT name FROM (
             SELECT name FROM annals_streams INDEXED BY annals_streams_due WHERE settled_by < ?
             UNION ALL
             SELECT name FROM annals_streams INDEXED BY annals_streams_due WHERE settled_by > ?
           ) WHERE name > ? AND ${IS_LISTED} ORDER BY name LIMIT ?`,
          workers,
          workers,
          after,
          limit,
        ),
      ),

    async settle(stream, seq, workers) {
      const unsettled = "name = ? AND settled_by <> ? AND json_extract(head, '$.seq') = ?";
      await database.attempt(() => {
        // Asked first, because even an update that changes nothing takes the write lock.
        if (
          database.column(
            `SELECT 1 FROM annals_streams WHERE ${unsettled}`,
            stream,
            workers,
            seq,
          )[0]
        ) {
          database.run(
            `UPDATE annals_streams SET settled_by = ? WHERE ${unsettled}`,
            workers,
            stream,
            workers,
            seq,
          );
        }
      });
    },

    watch(listener) {
      const changeCount = () => database.column("PRAGMA data_version")[0];
      const ends = () =>
        database.all<{ name: string; seq: number }>(
          `SELECT name, json_extract(head, '$.seq') AS seq FROM annals_streams WHERE ${IS_LISTED}`,
        );
      let seen = database.explaining(changeCount);
      const known = new Map(database.explaining(ends).map(({ name, seq }) => [name, seq]));
      const poll = () => {
        const count = changeCount();
        if (count === seen) return;
        for (const { name, seq } of ends()) {
          if (seq > (known.get(name) ?? 0)) listener(name, known.get(name) ?? 0, seq);
          known.set(name, seq);
        }
        seen = count;
      };
      // A poll that fails is made up for by the next.
      const timer = setInterval(
        () => void database.attempt(poll).catch(() => undefined),
        WATCH_INTERVAL_MS,
      );
      return () => clearInterval(timer);
    },
  };
}

function write(database: Database, known: FoundStream | undefined, append: Append): void {
  const { stream, head, events, erase } = append;
  const headJson = jsonOfHead(head);
  const id =
    known?.id ??
    database.run("INSERT INTO annals_streams (name, head) VALUES (?, ?)", stream, headJson).id;
  if (known) {
    database.run("UPDATE annals_streams SET head = ? WHERE id = ?", headJson, id);
    if (!known.isDue) markDue(database, stream);
  }
  for (const { seq, hash, envelope, body, tags } of events) {
    const bodyId =
      body === null ? null : database.run("INSERT INTO annals_bodies (body) VALUES (?)", body).id;
    database.run(
      "INSERT INTO annals_events VALUES (?, ?, ?, ?, ?)",
      id,
      seq,
      hash,
      envelope,
      bodyId,
    );
    for (const tag of tags) database.run("INSERT INTO annals_tags VALUES (?, ?, ?)", id, tag, seq);
  }
  eraseBodies(database, id, erase, head.seq);
}
