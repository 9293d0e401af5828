import { describe, expect, it, vi } from "vitest";
import { brokenDatabase } from "../../src/adapters/recent/faults.ts";
import { refusedQuery } from "../../src/domain/ports/recent.ts";
import { AnnalsError } from "../../src/index.ts";
import { readActivity } from "../../src/projections/browse/activity.ts";
import { Encoder } from "../../src/projections/vector/encoder.ts";
import { VectorIndex } from "../../src/projections/vector/index.ts";
import { all, eventsOf, recalled, refusal, user } from "../api/support.ts";
import { toyEmbedder } from "../engine/embedder.ts";
import { range } from "../engine/support.ts";
import { mergeAll, scriptedSteps } from "../learning/steps.ts";
import { open, shared, testDatabase, tickingClock } from "./support.ts";

const [OSLO, BERGEN, REX] = ["My home is Oslo.", "My home is Bergen.", "My pet is Rex."];
const ANIMALS = "ant bee cat dog eel fox gnu hen ibis jay koi lark mole newt owl pig".split(" ");
const sentence = (n) =>
  range(5)
    .map((k) => ANIMALS[(n * (k + 1) + (n >> k)) % 16])
    .join(" ");
const chatOf = (texts, conversation = "c") => ({
  conversation,
  messages: texts.map((t) => user(t)),
});
const streamOf = async (store) => (await store.log.streams({ limit: 1 }))[0];
const eventually = (read) => expect.poll(read, { timeout: 60_000 });

describe("the bound", () => {
  const HELD = `SELECT keys ->> 'user' || ' ' || min(seq) || '-' || max(seq) || ' ' || count(*)
    FROM receipts JOIN scopes USING (scope) GROUP BY keys ORDER BY 1`;

  it("holds the newest events of all scopes together, and the same ones once rebuilt", async () => {
    const { annals, ana, column } = await open({ recentEvents: 6, clock: tickingClock() });
    const ben = annals.scope({ user: "ben" });
    for (const n of range(5)) await ana.remember(`Ana ${n}`);
    expect(await column(HELD)).toEqual(["ana 1-6 6"]);
    for (const n of range(3)) await ben.remember(`Ben ${n}`);
    await ana.remember("Ana again");
    expect(await column(HELD)).toEqual(["ana 6-7 2", "ben 1-4 4"]);
    await annals.rebuild();
    expect(await column(HELD)).toEqual(["ana 6-7 2", "ben 1-4 4"]);
    for (const n of range(20)) await ben.remember(`Ben more ${n}`);
    expect(await column(HELD)).toEqual(["ben 19-24 6"]);
    expect(await column("SELECT count(*) FROM scopes")).toEqual([1]);
  });

  it("follows a changed bound, and adds only what it lacks", async () => {
    const first = await open({ recentEvents: 4 });
    for (const n of range(9)) await first.ana.remember(`Note ${n}`);
    expect(await first.column(HELD)).toEqual(["ana 7-10 4"]);
    await first.annals.close();
    const { column, database } = await open({ store: first.store, recentEvents: 7 });
    expect(await column(HELD)).toEqual(["ana 4-10 7"]);
    const added = database.tables.addReceipts.mock.calls.flatMap(([, receipts]) => receipts);
    expect(added.map(({ seq }) => seq)).toEqual([6, 5, 4]);
  });

  it("drops the rows of another log with the same scope", async () => {
    const first = await open();
    await first.ana.remember(OSLO);
    await first.annals.sql("SELECT 1");
    await first.annals.close();
    const { ana, column } = await open();
    for (const text of [BERGEN, REX]) await ana.remember(text);
    expect(await column("SELECT event_id FROM receipts ORDER BY seq")).toEqual(
      (await eventsOf(ana)).map(({ id }) => id),
    );
  });

  it("stops growing on disk while events pass through it", async () => {
    const { annals, ana, database } = await open({ recentEvents: 1000 });
    const bytes = async () => {
      const { rows } = await shared.postgres
        .query(`SELECT pg_total_relation_size('receipts') AS rows,
        (SELECT sum(size)::int FROM pg_ls_waldir()) AS log`);
      return rows[0];
    };
    const sizes = [];
    for (const round of range(12)) {
      await ana.observe(chatOf(range(1000).map(String), `c${round}`));
      await annals.sql("SELECT 1");
      await database.tables.save();
      sizes.push(await bytes());
    }
    expect(sizes[11].rows).toBeLessThan(sizes[3].rows * 1.5);
    expect(sizes[11].log).toBeLessThanOrEqual(2 * 2 ** 20);
  });
});

describe("profiles and summaries", () => {
  const LINES = "SELECT text FROM profile_lines ORDER BY line";

  it.each([
    ["corrected", (ana, id) => ana.correct(id, BERGEN)],
    ["forgotten", (ana, id) => ana.forget(id)],
  ])("loses a line at once when its memory is %s", async (_, change) => {
    const steps = scriptedSteps();
    steps.summariser.profile = mergeAll;
    const { annals, ana, column } = await open(steps);
    const [oslo, rex] = [await ana.remember(OSLO), await ana.remember(REX)];
    await annals.idle();
    expect(await annals.sql("SELECT text, memories FROM profile_lines")).toEqual([
      { text: `${REX} ${OSLO}`, memories: [rex.id, oslo.id] },
    ]);
    steps.summariser.profile = () => new Promise(() => {});
    await change(ana, oslo.id);
    expect(await column(LINES)).toEqual([REX]);
  });

  it("loses a line when its memory's time runs out", async () => {
    const { annals, ana, column } = await open(scriptedSteps());
    await ana.remember(OSLO, { validTo: "2090" });
    await annals.idle();
    expect(await column(LINES)).toEqual([OSLO]);
    vi.setSystemTime("2091-01-02");
    expect(await column(LINES).finally(() => vi.useRealTimers())).toEqual([]);
  });

  it("holds a conversation's summary only while the API gives it", async () => {
    const steps = scriptedSteps();
    const { annals, ana, column } = await open(steps);
    const summaries = () => column("SELECT text FROM summaries WHERE conversation = $1", ["c"]);
    await annals.sql("SELECT 1");
    await ana.observe(chatOf([OSLO, REX]));
    await annals.idle();
    expect(await summaries()).toEqual([(await ana.conversation("c")).summary]);

    steps.summariser.conversation = () => new Promise(() => {});
    const oslo = (await ana.list()).items.find(({ text }) => text === OSLO);
    await ana.correct(oslo.id, BERGEN);
    expect([await summaries(), (await ana.conversation("c")).summary]).toEqual([[], undefined]);
  });

  it("keeps only receipts of a scope that was forgotten, before any query asks", async () => {
    const { annals, ana, column } = await open({ ...scriptedSteps(), embedder: toyEmbedder() });
    await ana.observe(chatOf([OSLO, REX]));
    await annals.idle();
    const counts = ["scopes", "profile_lines", "summaries", "vectors"].map(
      (table) => `(SELECT count(*) FROM ${table})`,
    );
    const held = `SELECT ARRAY[${counts.join()}] AS counts`;
    expect(await column(held)).toEqual([[1, 2, 1, 4]]);
    await ana.forgetAll();
    expect((await shared.postgres.query(held)).rows).toEqual([{ counts: [0, 0, 0, 0] }]);
    expect(await column("SELECT erased FROM receipts WHERE type = 'memory.saved'")).toEqual([
      true,
      true,
    ]);
  });
});

describe("similarity", () => {
  it("ranks as the segments do, recalls what it evicted, and embeds nothing again", async () => {
    const embedder = toyEmbedder();
    const { annals, ana, store, database, column } = await open({ embedder, recentEvents: 40 });
    await ana.remember("The car is red");
    await annals.sql("SELECT 1");
    await ana.observe(chatOf([...range(80).map(sentence), range(90).map(sentence).join(". ")]));
    await annals.idle();
    const embedded = embedder.documents.length;
    expect(await column("SELECT count(DISTINCT seq) FROM vectors")).toEqual([40]);
    expect(await column("SELECT max(abs(vector_norm(embedding) - 1)) < 1e-6 FROM vectors")).toEqual(
      [true],
    );

    const alone = await open({ embedder, store, database: { open: () => new Promise(() => {}) } });
    for (const query of ["dog and owl", sentence(75), "automobile"]) {
      await eventually(async () => {
        database.tables.nearest.mockClear();
        const { hits } = await ana.recall(query, { limit: 100 });
        return database.tables.nearest.mock.calls.length > 0 && hits;
      }).toEqual((await alone.ana.recall(query, { limit: 100 })).hits);
    }
    expect((await recalled(ana, "automobile"))[0]).toBe("The car is red");
    expect(embedder.documents).toHaveLength(embedded);
  });

  it("takes in vectors that are built after the append, unasked", async () => {
    const embedder = toyEmbedder();
    let release;
    const held = new Promise((resolve) => (release = resolve));
    embedder.answer = (texts, options) => held.then(() => embedder.answerWell(texts, options));
    const { annals, ana, database } = await open({ embedder });
    await ana.remember(OSLO);
    expect(await annals.sql("SELECT seq FROM vectors")).toEqual([]);
    release();
    await eventually(() => database.tables.addVectors.mock.calls.length).toBe(1);
  });

  it("loads no segment that the window covers, and warms up the rest on request", async () => {
    const embedder = toyEmbedder();
    const { annals, ana, store } = await open({ embedder });
    await ana.remember(OSLO);
    await annals.idle();
    await annals.close();
    const rows = [{ seq: 2, passage: 0, cosine: 0.25 }];
    const recent = {
      status: () => ({ state: "ready" }),
      nearness: async () => ({ after: 0, through: 2, rows }),
    };
    const get = vi.spyOn(store.blobs, "get");
    const stream = await streamOf(store);
    const index = new VectorIndex(stream, new Encoder(embedder), { store, recent });
    expect([(await index.search(async () => OSLO)).cosineOf(2), get.mock.calls.length]).toEqual([
      0.25, 0,
    ]);
    recent.nearness = async () => undefined;
    expect((await index.search(async () => OSLO)).cosineOf(2)).toBeCloseTo(1);

    const cold = new VectorIndex(stream, new Encoder(embedder), { store });
    expect(cold.warmUp()).toBe(false);
    await eventually(() => get.mock.calls.length).toBe(2);
    expect(cold.warmUp()).toBe(true);
  });
});

it("lists the same activity as the log does, across the edge of the window", async () => {
  const { annals, ana, store, database } = await open({ ...scriptedSteps(), recentEvents: 9 });
  await ana.observe(chatOf([OSLO, REX]));
  await annals.idle();
  const [rex, oslo] = (await ana.list()).items;
  await ana.correct(oslo.id, BERGEN);
  await ana.forget(rex.id);
  await annals.idle();
  await annals.sql("SELECT 1");
  const stream = await streamOf(store);
  const fromLog = await all((paging) => readActivity(store.log, stream, undefined, paging));
  expect(fromLog.length).toBeGreaterThan(12);
  await eventually(async () => {
    database.tables.receipts.mockClear();
    const entries = await all((paging) => ana.activity({ ...paging, limit: 4 }));
    return database.tables.receipts.mock.calls.length >= 3 && entries;
  }).toStrictEqual(fromLog);
});

describe("a query", () => {
  it("takes parameters as text, and gives plain values", async () => {
    const { annals } = await open();
    const text = "'); DROP TABLE receipts; --";
    const query = `SELECT $1::text AS text, $2::int + 0.5 AS number, $3::boolean AS flag,
      $4::text AS nothing, 9007199254740993 AS huge, '[1,2]'::vector AS vector,
      '2026-01-01Z'::timestamptz AS time, '\\x01ff'::bytea AS bytes; -- done`;
    expect(await annals.sql(query, [text, 2, true, null])).toEqual([
      {
        text,
        number: 2.5,
        flag: true,
        nothing: null,
        huge: "9007199254740993",
        vector: [1, 2],
        time: "2026-01-01T00:00:00.000Z",
        bytes: "01ff",
      },
    ]);
  });

  it.each([
    ["DELETE FROM receipts", /syntax error/],
    ["COMMIT", /syntax error/],
    ["SET ROLE postgres", /syntax error/],
    ["COPY receipts TO '/tmp/copy'", /syntax error/],
    ["SELECT 1; DELETE FROM receipts", /multiple commands/],
    ["WITH gone AS (DELETE FROM scopes RETURNING 1) SELECT * FROM gone", /data-modifying/],
    ["SELECT 1 INTO other", /INTO/],
    ["SELECT * FROM receipts FOR UPDATE", /read-only|permission denied/],
    ["SELECT set_config('role', 'postgres', false)", /permission denied/],
    ["SELECT query_to_xml('RESET ROLE', true, true, '')", /not allowed/],
    ["SELECT pg_logical_emit_message(false, 'a', 'b')", /permission denied/],
    ["SELECT pg_read_file('PG_VERSION')", /permission denied/],
    ["SELECT lo_create(0)", /read-only/],
    ["SELECT * FROM annals_positions", /permission denied/],
    ["SELECT nothing FROM receipts", /column "nothing" does not exist/],
    ["SELECT $1::int", /parameters/],
  ])("is refused, and changes nothing: %s", async (query, reason) => {
    const { annals, ana, column, database } = await open();
    await ana.remember(OSLO);
    expect(await refusal(annals.sql(query))).toMatchObject({
      code: "invalid_input",
      message: expect.stringMatching(reason),
    });
    expect(await column("SELECT count(*) FROM receipts JOIN scopes USING (scope)")).toEqual([2]);
    expect(database.open).toHaveBeenCalledOnce();
  });

  it.each([
    ["SELECT count(*) FROM receipts WHERE erased = $1", "maybe"],
    ["SELECT $1::bytea", "00"],
    ["SELECT $1::timestamptz", true],
  ])("is refused for a mistyped parameter, with no restart: %s", async (query, value) => {
    const { annals, column, database } = await open();
    expect(await refusal(annals.sql(query, [value]))).toMatchObject({
      code: "invalid_input",
      message: expect.stringContaining("wrong type"),
    });
    expect(await column("SELECT decode($1, 'hex')", ["00"])).toEqual(["00"]);
    expect(database.open).toHaveBeenCalledOnce();
  });

  it("that crashes Postgres is refused, and the database is opened again", async () => {
    const { annals, database } = await open();
    database.tables.select.mockRejectedValueOnce(refusedQuery("it crashed", { remedy: "reopen" }));
    expect((await refusal(annals.sql("SELECT 1"))).code).toBe("invalid_input");
    expect(await annals.sql("SELECT 1 AS one")).toEqual([{ one: 1 }]);
    expect(database.open.mock.calls.map(([{ isFresh }]) => isFresh)).toEqual([false, false]);
  });

  it("is refused if it gives too many rows", async () => {
    const { annals } = await open();
    expect((await refusal(annals.sql("SELECT generate_series(1, 1e9::int)"))).code).toBe(
      "too_large",
    );
  });
});

describe("a fault", () => {
  const freshness = ({ open: opening }) => opening.mock.calls.map(([{ isFresh }]) => isFresh);

  it("in the saved rows is mended from the log, with no error", async () => {
    const first = await open();
    await first.ana.remember(OSLO);
    await first.annals.sql("SELECT 1");
    await first.annals.close();
    await shared.postgres.exec("DELETE FROM receipts WHERE seq = 1");
    const { column, database } = await open({ store: first.store });
    expect(await column("SELECT seq FROM receipts ORDER BY seq")).toEqual([1, 2]);
    expect(freshness(database)).toEqual([false, true]);
  });

  it("under a query is mended, and the query is answered", async () => {
    const { ana, column, database } = await open();
    await ana.remember(OSLO);
    database.tables.select.mockRejectedValueOnce(brokenDatabase("invalid page", "rebuild"));
    expect(await column("SELECT count(*) FROM receipts")).toEqual([2]);
    expect(freshness(database)).toEqual([false, true]);
  });

  it.each([
    ["no room", new AnnalsError("store_full", "No room."), 1],
    ["fresh files that fail too", brokenDatabase("aborted", "rebuild"), 3],
  ])("at the start is reported, and the engine goes on: %s", async (_, fault, attempts) => {
    const database = testDatabase();
    for (let left = attempts; left > 0; left--) database.open.mockRejectedValueOnce(fault);
    const { annals, ana, column } = await open({ database });
    expect(await refusal(annals.sql("SELECT 1"))).toMatchObject({ code: fault.code });
    expect((await annals.status()).recent).toEqual({
      state: "failed",
      maxEvents: 5000,
      reason: fault.message,
    });
    await ana.forget((await ana.remember(REX)).id);
    expect((await ana.activity()).items).toHaveLength(3);
    expect(await column("SELECT count(*) FROM receipts")).toEqual([3]);
  });

  it("that hangs the database does not hold up forgetting or reading", async () => {
    const { annals, ana, database } = await open({ embedder: toyEmbedder() });
    const { id } = await ana.remember(OSLO);
    await ana.remember(REX);
    await annals.idle();
    await new Promise((reached) => {
      database.tables.select.mockImplementationOnce(() => new Promise(() => reached(undefined)));
      annals.sql("SELECT 1").catch(() => undefined);
    });
    await ana.forget(id);
    expect(await recalled(ana, "my home or pet")).toEqual([REX]);
  });
});
