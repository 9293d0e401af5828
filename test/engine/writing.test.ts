import { setImmediate } from "node:timers/promises";
import { describe, expect, it, vi } from "vitest";
import { commit } from "../../src/actors/commit.ts";
import { deciding } from "../../src/actors/transaction.ts";
import { chain, seal } from "../../src/domain/codec.ts";
import { remember } from "../../src/domain/commands/remember.ts";
import { afterEvent } from "../../src/domain/head.ts";
import { keyOf, streamOf } from "../../src/domain/keys.ts";
import { tagsOf } from "../../src/domain/tags.ts";
import { AnnalsError, memoryStore } from "../../src/index.ts";
import { openSqliteStore } from "../../src/adapters/stores/sqlite/index.ts";
import { toyEmbedder } from "./embedder.ts";
import { ANA, bytesIn, chat, codeOf, connect, listed, open, range, recalled } from "./support.ts";
import { manualClock, refusal, scratchFolder } from "./support.ts";

describe("commands that arrive together", () => {
  it("share a commit, in the order that they came", async () => {
    const store = memoryStore();
    const append = vi.spyOn(store.log, "append");
    const { ana } = await open(store);
    const texts = range(300).map((n) => `Fact ${n}`);
    await Promise.all(texts.map((text) => ana.remember(text)));
    expect(await listed(ana)).toEqual(texts);
    expect(append.mock.calls.length).toBeLessThanOrEqual(3);
  });

  it("each see those before, and are not harmed by one that is refused", async () => {
    const { ana } = await open(":memory:");
    const outcomes = await Promise.allSettled([
      ana.remember("Rows"),
      ana.remember("Lives in Oslo", { id: "home" }),
      ana.remember("Lives in Bodø", { id: "home" }),
      ana.correct("home", "Lives in Bergen"),
      ana.correct("home", "Lives in Tromsø"),
      ana.forget("nothing"),
      ana.remember("Sails"),
    ]);
    expect(outcomes.map(({ reason }) => reason?.code ?? "ok").join(" ")).toBe(
      "ok ok id_conflict ok already_retired not_found ok",
    );
    expect(await listed(ana)).toEqual(["Rows", "Lives in Bergen", "Sails"]);
  });

  it("are not harmed by one that fails when it is partly applied", async () => {
    const store = memoryStore();
    let ids = 0;
    const services = {
      store,
      clock: { now: () => new Date() },
      newId: () => keyOf(ids++),
      publish() {},
    };
    const saving = (text) => deciding(remember({ text }, undefined));
    const failing = async (transaction) => ({
      ...(await saving("Half done")(transaction)),
      reply: () => {
        throw new Error("a defect");
      },
    });
    const requests = [saving("Rows"), failing, saving("Sails")].map((command) => ({
      command,
      keys: ANA,
    }));

    const outcomes = await commit(services, streamOf(ANA), requests);
    const resultOf = (request) => outcomes.find((outcome) => outcome.request === request).result;
    expect(requests.map(resultOf)).toMatchObject([
      { reply: { text: "Rows" } },
      { refusal: { code: "internal" } },
      { reply: { text: "Sails" } },
    ]);
    expect(await listed((await open(store)).ana)).toEqual(["Rows", "Sails"]);
  });

  it("store nothing of what one writes and another forgets", async () => {
    const folder = scratchFolder();
    const { ana } = await open(folder);
    await Promise.all([
      ana.remember("Rows"),
      ana.remember("Keeps a quokka", { id: "pet" }),
      ana.forget("pet"),
      ana.forgetAll(),
      ana.forgetAll(),
      ana.remember("Sails"),
    ]);
    expect(await listed(ana)).toEqual(["Sails"]);
    expect((await ana.coverage()).lexical).toEqual({ indexed: 1, total: 1, complete: true });
    expect(bytesIn(folder)).not.toContain("quokka");
  });

  it("all fail with their commit, and the next ones succeed", async () => {
    const store = memoryStore();
    const { ana } = await open(store);
    const append = vi
      .spyOn(store.log, "append")
      .mockRejectedValue(new AnnalsError("store_full", ""));
    const codes = await Promise.all(range(3).map((n) => codeOf(ana.remember(`Fact ${n}`))));
    expect(codes).toEqual(["store_full", "store_full", "store_full"]);
    append.mockRestore();
    await ana.remember("Sails");
    expect(await listed(ana)).toEqual(["Sails"]);
  });
});

describe("writes in a row", () => {
  const say = (scope, content) =>
    scope.observe({ conversation: "c1", messages: [{ role: "user", content }] });
  const QUESTION = "Which ferry goes to Stavanger?";

  it("read their conversation once, and still know a resent turn", async () => {
    const store = memoryStore();
    const { ana } = await open(store, { clock: manualClock() });
    await say(ana, "Hello");
    const read = vi.spyOn(store.log, "read");
    for (const n of range(20)) await say(ana, `Turn ${n}`);
    expect([(await say(ana, QUESTION)).added, (await say(ana, QUESTION)).added]).toEqual([1, 0]);
    expect(read.mock.calls.length).toBeLessThanOrEqual(1);
  });

  it("see what another writer corrects or forgets between them", async () => {
    const store = memoryStore();
    const [{ ana }, other] = [await open(store, { clock: manualClock() }), await open(store)];
    const { id } = await ana.remember("Lives in Oslo");
    await other.ana.correct(id, "Lives in Bergen");
    expect(await codeOf(ana.correct(id, "Lives in Bodø"))).toBe("already_retired");
    await ana.remember("Keeps a quokka", { id: "pet" });
    await other.ana.forget("pet");
    expect(await codeOf(ana.remember("Keeps a quokka", { id: "pet" }))).toBe("forgotten");
  });

  it("build on nothing of a commit that failed", async () => {
    const store = memoryStore();
    const { ana } = await open(store, { clock: manualClock() });
    await ana.remember("Rows");
    vi.spyOn(store.log, "append").mockRejectedValueOnce(new AnnalsError("store_full", ""));
    expect(await codeOf(ana.remember("Sails", { id: "boat" }))).toBe("store_full");
    await ana.remember("Sails", { id: "boat" });
    expect(await listed(ana)).toEqual(["Rows", "Sails"]);
  });
});

it("lets projectors gather behind a writer that never pauses, and catch up when asked", async () => {
  const [store, clock] = [memoryStore(), manualClock()];
  const { annals, ana } = await open(store, { clock });
  await ana.remember("Rows");
  const commits = vi.spyOn(store.blobs, "commit");
  clock.advance(200);
  for (const n of range(100)) {
    await ana.remember(`Fact ${n}`);
    await setImmediate();
  }
  const lexical = commits.mock.calls.filter(([{ projection }]) => projection === "lexical");
  expect(lexical.length).toBeGreaterThan(0);
  expect(lexical.length).toBeLessThan(10);

  await annals.idle();
  expect(await store.blobs.checkpoint(streamOf(ANA), "lexical")).toContain('"memories":101');
});

describe("a writer that loses a race", () => {
  it("decides again, against what the winner wrote", async () => {
    const store = memoryStore();
    const [first, second] = [await open(store), await open(store)];
    const { id } = await first.ana.remember("Lives in Oslo");
    const append = store.log.append.bind(store.log);
    vi.spyOn(store.log, "append").mockImplementationOnce(async (appends) => {
      await second.ana.correct(id, "Lives in Bergen");
      return append(appends);
    });
    expect(await codeOf(first.ana.correct(id, "Lives in Bodø"))).toBe("already_retired");
    expect(await listed(first.ana)).toEqual(["Lives in Bergen"]);
  });

  it("gives up with an error if it loses every time", async () => {
    const store = memoryStore();
    const { ana } = await open(store);
    const append = vi.spyOn(store.log, "append").mockResolvedValue(false);
    expect(await codeOf(ana.remember("Rows"))).toBe("store_busy");
    append.mockRestore();
    await ana.remember("Sails");
    expect(await listed(ana)).toEqual(["Sails"]);
  });
});

it.each([
  ["type", { type: "dream.recorded", version: 1 }],
  ["version", { type: "memory.saved", version: 2 }],
])("makes only its own scope read-only on an event of an unknown %s", async (_, kind) => {
  const folder = scratchFolder();
  const store = await openSqliteStore(folder);
  const { annals, ana } = await open(store, { embedder: toyEmbedder() });
  const { id } = await ana.remember("Drives a car");
  const stream = streamOf(ANA);
  const head = await store.log.head(stream);
  const envelope = {
    ...kind,
    id: keyOf("new"),
    key: keyOf("key"),
    at: "2030-01-01T00:00:00.000Z",
    origin: "host",
  };
  const sealed = seal(envelope, { shape: "unheard of" }, "salt");
  const [seq, hash] = [head.seq + 1, chain(head.hash, sealed.envelope)];
  const events = [{ ...sealed, seq, hash, tags: tagsOf(envelope) }];
  const next = afterEvent(head, { ...envelope, seq, body: null }, hash);
  await store.log.append([{ stream, after: head.seq, head: next, events, erase: [] }]);

  for (const write of [() => ana.remember("Sails"), () => ana.forget(id)]) {
    const { code, message } = await refusal(write());
    expect(code).toBe("store_too_new");
    expect(message).toContain(kind.type);
  }
  await annals.rebuild();
  expect([await listed(ana), await recalled(ana, "automobile")]).toEqual([
    ["Drives a car"],
    ["Drives a car"],
  ]);
  expect((await annals.scope({ user: "bo" }).remember("Sails")).text).toBe("Sails");
});

it("stores nothing when it is only read", async () => {
  const folder = scratchFolder();
  const first = await open(folder, { embedder: toyEmbedder() });
  const { id } = await first.ana.remember("Drives a car");
  await first.ana.observe(chat("c1", ["I have a dog"]));
  await first.annals.idle();
  await first.annals.close();

  const onlooker = await connect(folder);
  const before = onlooker.column("PRAGMA data_version");
  const { annals, ana } = await open(folder, { embedder: toyEmbedder() });
  for (const scope of [ana, annals.scope({ user: "nobody" })]) {
    await Promise.all([scope.recall("quokka"), scope.context("quokka"), scope.coverage()]);
    await Promise.all([scope.get(id), scope.list(), scope.conversations(), scope.events()]);
    await new Response(scope.export()).text();
  }
  await annals.idle();
  expect((await annals.scopes()).items).toEqual([ANA]);
  expect(onlooker.column("PRAGMA data_version")).toEqual(before);
});
