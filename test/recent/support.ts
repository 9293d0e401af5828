/** Engines on Node with a real PGlite, in this process, in the place of the browser's worker. */
import { vector } from "@electric-sql/pglite-pgvector";
import { afterAll, beforeAll, onTestFinished, vi } from "vitest";
import { explain } from "../../src/adapters/recent/faults.ts";
import { startPostgres } from "../../src/adapters/recent/postgres.ts";
import { recentTables } from "../../src/adapters/recent/tables.ts";
import { memoryStore } from "../../src/adapters/stores/memory.ts";
import { platform } from "../../src/node-platform.ts";
import { openOn } from "../../src/open.ts";
import { withoutLearning } from "../without-learning.ts";

const VOLATILE_TABLES = "scopes, profile_lines, annals_summaries, annals_vectors";

export const shared = { postgres: undefined };

beforeAll(async () => void (shared.postgres = await startPostgres({ extensions: { vector } })));
afterAll(() => shared.postgres.close());

const onlyTab = () => ({
  lead: ({ signal, onGranted }) =>
    new Promise((resolve) => {
      signal.addEventListener("abort", resolve);
      queueMicrotask(onGranted);
    }),
  post() {},
  listen: () => () => {},
  watchSleep: () => () => {},
  close() {},
});

/** Tests share one Postgres, so each finds the rows of the last, as of another log. */
export function testDatabase() {
  const real = recentTables(shared.postgres, async () => {});
  let holder;
  const tables = Object.fromEntries(
    Object.entries(real).map(([name, method]) => [
      name,
      vi.fn(async (...args) => {
        holder.throwIfAborted();
        return method(...args).catch((cause) => Promise.reject(explain(cause)));
      }),
    ]),
  );
  const connect = vi.fn(async ({ isFresh, signal }) => {
    holder = signal;
    const saved = isFresh ? ", receipts, annals_positions" : "";
    await shared.postgres.exec(`TRUNCATE ${VOLATILE_TABLES}${saved}`);
    return tables;
  });
  return { open: connect, tables };
}

const storeThatOutlivesEngines = () => ({ ...memoryStore(), close: async () => {} });

export async function open({
  store = storeThatOutlivesEngines(),
  database = testDatabase(),
  ...options
} = {}) {
  const openStore = async () => ({ store, shared: { tabs: onlyTab(), database } });
  const annals = await openOn(
    { ...platform, openStore },
    { embedder: false, ...withoutLearning, ...options },
  );
  onTestFinished(() => annals.close());
  const column = async (query, parameters?) =>
    (await annals.sql(query, parameters)).map((row) => Object.values(row)[0]);
  return { annals, ana: annals.scope({ user: "ana" }), store, database, column };
}

/** A clock that moves on a second each time that it is read. */
export function tickingClock() {
  let time = Date.parse("2026-01-01");
  return { now: () => new Date((time += 1000)) };
}
