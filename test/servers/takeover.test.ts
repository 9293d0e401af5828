import { describe, expect, it, onTestFinished, vi } from "vitest";
import { openForRecords } from "../../src/agentpm/records-engine.ts";
import { Annals } from "../../src/annals.ts";
import { streamOf } from "../../src/domain/keys.ts";
import { serverStore } from "../../src/servers.ts";
import { faultyStore, simulatedClock } from "../../src/testing/index.ts";
import { toyEmbedder } from "../engine/embedder.ts";
import { ANA, chat, eventually, listed, open, range, recalled } from "../engine/support.ts";
import { scriptedSteps } from "../learning/steps.ts";
import { inPostgres, newPostgres, newRedis } from "./support/stores.ts";

const HELD = { now: () => new Date(), setTimeout() {}, clearTimeout() {} };
const MINUTE = 60_000;
const KEY = { passphrase: "correct horse battery" };

const extractWell = (utterance) => scriptedSteps().extractor.extract(utterance);

/** Writes to each scope, and does none of the work that follows. */
async function leaveWork(url, count) {
  const { annals } = await open(url, { clock: HELD });
  await Promise.all(range(count).map((n) => annals.scope({ user: `u${n}` }).remember(`Tea ${n}`)));
}

/** Resolves once this many more sweeps have begun. */
async function sweeps(unattended, count) {
  const wanted = unattended.mock.calls.length + count;
  await eventually(() => expect(unattended.mock.calls.length).toBeGreaterThanOrEqual(wanted));
}

describe.each([
  ["Postgres", newPostgres],
  ["Redis", newRedis],
])("nodes on %s", (_, newUrl) => {
  it("space a failed job's tries by minutes and then hours, whichever of them tries", async () => {
    const [url, clock] = [await newUrl(), simulatedClock()];
    const extract = vi.fn(extractWell).mockRejectedValue(new Error("503"));
    const options = { extractor: { id: "flaky", extract }, clock: { ...HELD, now: clock.now } };
    const nodes = await Promise.all(range(3).map(() => open(url, options)));
    const { ana } = nodes[0];
    const triesAfter = async (ms) => {
      clock.advance(ms);
      for (const { annals } of nodes) await annals.idle();
      return (await ana.jobs()).failed[0]?.times;
    };
    const { messageIds } = await ana.observe(chat("c", ["My home is Oslo."]));
    expect(await triesAfter(0)).toBe(1);
    expect((await nodes[1].ana.outcome(messageIds)).failed).toHaveLength(1);
    expect(await triesAfter(4 * MINUTE)).toBe(1);
    expect(await triesAfter(2 * MINUTE)).toBe(2);
    expect(await triesAfter(60 * MINUTE)).toBe(2);
    expect(await triesAfter(61 * MINUTE)).toBe(3);
    expect(await triesAfter(10_000 * MINUTE)).toBe(3);

    extract.mockImplementation(extractWell);
    await ana.retry();
    expect(await listed(ana)).toEqual(["My home is Oslo."]);
  });

  it("try a failed job again unasked, and meanwhile take up what is new in its scope", async () => {
    const [url, clock] = [await newUrl(), simulatedClock()];
    const extract = vi.fn(extractWell);
    for (const attempt of range(3)) extract.mockRejectedValueOnce(new Error(`${attempt}`));
    const store = await serverStore(url);
    const unattended = vi.spyOn(store.leases, "unattended");
    const options = { clock: { now: clock.now }, limits: { leaseMs: 50 } };
    await open(store, { ...options, extractor: { id: "flaky", extract } });
    const { ana } = await open(url, { clock: { ...HELD, now: clock.now } });
    await ana.observe(chat("c", ["My home is Oslo."]));
    await eventually(async () => expect((await ana.jobs()).failed).toHaveLength(1));
    await sweeps(unattended, 5);

    await ana.observe(chat("d", ["My car is red."]));
    await eventually(async () => expect(await listed(ana)).toEqual(["My car is red."]));
    // Time goes on passing, since a visit that is still under way begins its pause when it ends.
    await eventually(async () => {
      clock.advance(MINUTE);
      expect(await listed(ana)).toContain("My home is Oslo.");
    });
  });

  it("take up the other scopes while one hangs", async () => {
    const [url, embedder] = [await newUrl(), toyEmbedder()];
    await leaveWork(url, 4);
    embedder.answer = vi.fn(embedder.answerWell).mockReturnValueOnce(new Promise(() => {}));
    await open(url, { embedder, limits: { leaseMs: 200 } });
    await eventually(() => expect(embedder.documents).toHaveLength(3));
  });

  it("back off from failing scopes without keeping them loaded, and return to them", async () => {
    const [url, embedder, clock] = [await newUrl(), toyEmbedder(), simulatedClock()];
    await leaveWork(url, 3);
    const answer = (embedder.answer = vi.fn().mockRejectedValue(new Error("429")));
    const store = await serverStore(url);
    const unattended = vi.spyOn(store.leases, "unattended");
    await open(store, { embedder, clock: { now: clock.now }, limits: { leaseMs: 100 } });
    await eventually(() => {
      for (const n of range(3)) expect(JSON.stringify(answer.mock.calls)).toContain(`Tea ${n}`);
    });
    await sweeps(unattended, 10);
    answer.mockClear().mockImplementation(embedder.answerWell);
    // Longer than a loaded scope's projector would wait.
    await sweeps(unattended, 25);
    expect(answer).not.toHaveBeenCalled();
    await eventually(() => {
      clock.advance(MINUTE);
      expect(embedder.documents).toHaveLength(3);
    });
  });

  it("leave a scope to the node that is importing into it", async () => {
    const store = await serverStore(await newUrl());
    const { annals, ana } = await open(store, { clock: HELD });
    const unattended = () => store.leases.unattended("other", 0, { limit: 9 });
    await ana.remember("Likes tea");
    expect(await Annals.hostOf(annals).runtime.importing(streamOf(ANA), unattended)).toEqual([]);
    expect(await unattended()).toEqual([streamOf(ANA)]);
  });

  it("sweep only packages' scopes, if they are opened for records", async () => {
    const url = await newUrl();
    const { annals, ana } = await open(url, { clock: HELD });
    await ana.observe(chat("c", ["I am allergic to nuts."]));
    const store = await serverStore(url);
    const [head, [event]] = [
      await store.log.head(streamOf(ANA)),
      await store.log.read(streamOf(ANA), { limit: 1 }),
    ];
    const records = `r${"0".repeat(31)}`;
    const first = { ...head, seq: 1, hash: event.hash, messages: 0 };
    await store.log.append([
      { stream: records, after: 0, head: first, events: [{ ...event, tags: [] }], erase: [] },
    ]);

    const settle = vi.spyOn(store.log, "settle");
    const engine = await openForRecords({ store, limits: { leaseMs: 50 } });
    onTestFinished(() => engine.close());
    await eventually(() => expect(settle).toHaveBeenCalled());
    expect(new Set(settle.mock.calls.map(([stream]) => stream))).toEqual(new Set([records]));
    await engine.scope(ANA).idle();
    expect(await listed(annals.scope(ANA))).toEqual([]);
  });

  it("clear what was staged for the scopes that they forget, and for no others", async () => {
    const { annals: source } = await open(":memory:");
    const url = await newUrl();
    const store = faultyStore(await serverStore(url));
    const [{ annals: dying }, { annals }] = [await open(store, { clock: HELD }), await open(url)];
    const bo = { user: "bo", project: "atlas" };
    await source.scope(bo).remember("Keeps a quokka");
    const onProgress = ({ stage }) => stage === "merging" && store.inject({ lasts: true });
    await dying.restore(source.backup(KEY), { ...KEY, onProgress }).catch(() => undefined);
    store.heal();

    await annals.forgetScopes(ANA);
    expect(await store.log.staged()).toEqual([expect.stringContaining(streamOf(bo))]);
    await annals.forgetScopes({ user: "bo" });
    expect(await store.log.staged()).toEqual([]);
  });
});

it("runs SQL without visiting the scopes that a node of another kind has finished", async () => {
  const url = await newPostgres();
  const { annals: other, ana } = await open(url, { embedder: toyEmbedder() });
  await ana.remember("Likes tea");
  await other.idle();
  const store = await serverStore(url);
  await eventually(async () => expect(await store.log.unsettled({ limit: 9 })).toEqual([]));
  const { annals } = await open(store, { clock: HELD });
  await annals.scope({ user: "bo" }).remember("Likes coffee");
  const head = vi.spyOn(store.log, "head");
  expect(await annals.sql("SELECT text FROM memories")).toHaveLength(2);
  expect(head).not.toHaveBeenCalledWith(streamOf(ANA));
});

it("starts a scope afresh once the database has lost its last writes", async () => {
  const url = await newPostgres();
  const schema = new URL(url).searchParams.get("schema");
  const tables = await inPostgres(url, "SELECT tablename FROM pg_tables WHERE schemaname = $1", [
    schema,
  ]);
  const inEach = (statement) =>
    inPostgres(url, tables.map(({ tablename }) => statement(`${schema}.${tablename}`)).join(";"));
  const { annals, ana } = await open(url, { ...scriptedSteps(), clock: HELD });
  await ana.observe(chat("c", ["My home is Oslo."]));
  await annals.idle();
  await inEach((table) => `CREATE TABLE ${table}_then AS TABLE ${table}`);
  await ana.observe(chat("d", ["My pet is Zebra."]));
  await annals.idle();
  await ana.recall("zebra");
  await inEach((table) => `DELETE FROM ${table}; INSERT INTO ${table} TABLE ${table}_then`);

  const facts = range(6).map((n) => `My thing${n} is blue.`);
  const writer = await open(url, { clock: HELD });
  for (const fact of facts) await writer.ana.observe(chat(fact, [fact]));
  await annals.idle();
  expect(await listed(ana)).toEqual(["My home is Oslo.", ...facts]);
  expect(await recalled(ana, "thing0")).toContain(facts[0]);
});
