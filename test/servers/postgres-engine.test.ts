import { expect, it, onTestFinished, vi } from "vitest";
import { databaseAt } from "../../src/adapters/stores/postgres/server.ts";
import { storeIn } from "../../src/adapters/stores/postgres/store.ts";
import { Address } from "../../src/adapters/servers/address.ts";
import { toyEmbedder } from "../engine/embedder.ts";
import { chat, open, range, refusal, scratchFolder } from "../engine/support.ts";
import { scriptedSteps } from "../learning/steps.ts";
import { backupOf, KEY } from "../recovery/support.ts";
import { inPostgres, newPostgres } from "./support/stores.ts";

const schemaOf = (url) => new URL(url).searchParams.get("schema");

async function live(store, options = {}) {
  const opened = await open(store, { embedder: toyEmbedder(), ...scriptedSteps(), ...options });
  const { annals, ana } = opened;
  const long = `${range(300)
    .map((n) => `Boats leave pier ${n}.`)
    .join(" ")} The lighthouse keeper sang.`;
  await ana.observe(chat("c1", ["My home is Oslo.", "Nice.", "My home is Bergen.", long]));
  await ana.remember("Works at Norvik", { id: "job", validTo: "2020", entities: ["Norvik"] });
  await ana.remember("Owns a quokka", { id: "pet", metadata: { odd: "\0 \ud800 \\u0000" } });
  await ana.correct("pet", "Owns a wombat", { id: "pet-2" });
  await ana.forget((await ana.remember("Has a secret")).id);
  await annals.idle();
  return opened;
}

it("ranks by pgvector as SQLite does by segments, and has the same tables", async () => {
  const url = await newPostgres();
  const here = await live(url);
  const there = await open(scratchFolder(), { embedder: toyEmbedder() });
  await there.annals.restore(await backupOf(here.annals), KEY);

  for (const query of ["lighthouse keeper", "where is my home", "wombat secret"]) {
    const [ours, theirs] = [await here.ana.recall(query), await there.ana.recall(query)];
    expect(ours.coverage.semantic.complete).toBe(true);
    expect(ours.hits).toEqual(
      theirs.hits.map((hit) => ({ ...hit, score: expect.closeTo(hit.score, 5) })),
    );
  }
  for (const query of [
    "SELECT id, text, kind, status, retired_as, superseded_by, valid_from, valid_to, seq FROM memories ORDER BY seq",
    "SELECT scope, kind, newer, older FROM links ORDER BY kind",
    "SELECT * FROM conversations",
    "SELECT * FROM messages ORDER BY seq",
    "SELECT seq, event_id, type, job, outcome, link FROM receipts ORDER BY seq",
    "SELECT scope, keys ->> 'user' AS who FROM scopes",
  ]) {
    const rows = await here.annals.sql(query);
    expect(rows.length, query).toBeGreaterThan(0);
    expect(rows, query).toEqual(await there.annals.sql(query));
  }
  expect(await here.annals.sql("SELECT metadata FROM memories WHERE id = $1;", ["pet"])).toEqual([
    { metadata: { odd: "\ufffd \ufffd \\u0000" } },
  ]);
  const nearest = "SELECT min(a.embedding <=> b.embedding) AS distance FROM vectors a, vectors b";
  expect(await here.annals.sql(nearest)).toEqual([{ distance: expect.closeTo(0) }]);
});

it("holds nothing of what was forgotten in any row", async () => {
  const url = await newPostgres();
  const { annals, ana } = await live(url);
  const dump = async () => {
    const sql = `SELECT string_agg(query_to_xml(format('SELECT * FROM %I.%I', schemaname, tablename),
      true, true, '')::text, '') || (SELECT coalesce(string_agg(encode(bytes, 'escape'), ''), '')
      FROM ${schemaOf(url)}.blobs) AS text FROM pg_tables WHERE schemaname = $1`;
    return (await inPostgres(url, sql, [schemaOf(url)]))[0].text;
  };
  expect(await dump()).toContain("wombat");
  expect(await dump()).not.toContain("secret");
  await ana.forgetAll();
  expect(await dump()).not.toMatch(/wombat|bergen|norvik/i);
  expect(await annals.sql("SELECT 1 FROM vectors")).toEqual([]);
});

it("finds lost vectors and edited events in an audit, and a rebuild mends the first", async () => {
  const url = await newPostgres();
  const { annals } = await live(url);
  const codes = async () => (await annals.audit()).problems.map(({ code }) => code);
  await inPostgres(url, `DELETE FROM ${schemaOf(url)}.vector_rows WHERE passage = 1`);
  expect(await codes()).toEqual(["projection_altered"]);
  await annals.rebuild();
  expect(await codes()).toEqual([]);
  await inPostgres(
    url,
    `UPDATE ${schemaOf(url)}.events SET body = replace(body, 'wombat', 'walrus')`,
  );
  expect(await codes()).toContain("body_altered");
});

it.each([
  "DELETE FROM events",
  "SELECT 1; DELETE FROM events",
  "WITH gone AS (DELETE FROM events RETURNING 1) SELECT * FROM gone",
  "SELECT 1) a, (SELECT 2",
  "SELECT * FROM events FOR UPDATE",
  "SELECT * FROM absent",
])("refuses the query %s", async (query) => {
  const { annals, ana } = await open(await newPostgres());
  await ana.remember("Likes tea");
  expect((await refusal(annals.sql(query))).code).toBe("invalid_input");
  expect(await annals.sql("SELECT count(*), true AS yes FROM memories")).toEqual([
    { count: 1, yes: true },
  ]);
});

it("reaches one partition of each table in every statement about a scope", async () => {
  const url = await newPostgres({ partitions: 8 });
  const database = databaseAt(new Address(url));
  const { driver } = database;
  const statements = new Map();
  const noting = (session) => ({
    ...session,
    query(text, values = [], ...rest) {
      if (/^[0-9a-f]{32}$/.test(values[0])) statements.set(text, values);
      else expect(text).toMatch(/pg_notify|pg_extension|\.meta|RECURSIVE|stream >=/);
      return session.query(text, values, ...rest);
    },
  });
  const transaction = driver.transaction.bind(driver);
  driver.query = noting({ ...driver }).query;
  vi.spyOn(driver, "transaction").mockImplementation((work) => transaction((s) => work(noting(s))));
  onTestFinished(() => database.close());
  const { ana } = await live(storeIn(database, async () => undefined));
  await ana.context("Where is my home?");

  expect(statements.size).toBeGreaterThan(15);
  for (const [text, values] of statements) {
    const plan = JSON.stringify(await inPostgres(url, `EXPLAIN (FORMAT JSON) ${text}`, values));
    const partitions = new Set([...plan.matchAll(/"Relation Name":"\w+_(\d)"/g)].map(([, n]) => n));
    expect(partitions.size, text).toBeLessThanOrEqual(1);
  }
});
