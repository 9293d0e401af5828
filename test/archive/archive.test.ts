import { describe, expect, it, vi } from "vitest";
import { streamOf } from "../../src/domain/keys.ts";
import { memoryStore } from "../../src/index.ts";
import { ARCHIVE, Archive, archiveFormat } from "../../src/projections/archive/index.ts";
import { Pace } from "../../src/projections/pace.ts";
import { open, refusal, user } from "../api/support.ts";
import { append, archiveOf, catchUp, damage, expectAnswersOfLog, newId } from "./support.ts";
import { overwrite, partsOf } from "./support.ts";

const STREAM = streamOf({ user: "ana" });
const NOW = Date.parse("2026-01-01");

const saved = (n, fields = {}) => ({
  type: "memory.saved",
  id: newId(),
  origin: "host",
  body: {
    text: `Note ${n}`,
    kind: "fact",
    rank: n,
    entities: [`Name ${n % 7}`],
    occurredAt: String(1990 + ((n * 13) % 30)),
    ...fields,
  },
});

const linked = (kind, newer, older) => ({
  type: "memory.linked",
  id: newId(),
  origin: "host",
  from: [newer.id, older.id],
  links: [{ kind, newer: newer.id, older: older.id }],
  body: { judge: "test", reason: "none" },
});

/** Several pages of memories, and after them several of the links between their two halves. */
async function largeStore() {
  const store = memoryStore();
  const memories = Array.from({ length: 700 }, (_, n) => saved(n));
  const kinds = ["update", "duplicate", "contradiction"];
  const links = memories
    .slice(0, 300)
    .map((older, n) => linked(kinds[n % 3], memories[n + 350], older));
  await append(store, STREAM, [...memories, ...links], NOW);
  return store;
}

const QUESTIONS = {
  limit: 90,
  lists: [{ status: "retired" }, { filter: { entity: "Name 3" } }],
  timelines: [{ until: "2001" }, { asOf: "1995" }],
};

async function opened() {
  const store = memoryStore();
  return { store, ...(await open({ store })) };
}

async function archivedText(store) {
  const blobs = await Promise.all(
    (await partsOf(store, STREAM)).map(({ blob }) => store.blobs.get(STREAM, ARCHIVE, blob)),
  );
  return blobs.map((bytes) => new TextDecoder().decode(bytes)).join("");
}

const eventsRead = async (spy) =>
  (await Promise.all(spy.mock.results.map(({ value }) => value))).flat().length;

describe("a large archive", () => {
  it("answers the same when missing, half built, whole and damaged, and mends itself", async () => {
    const store = await largeStore();
    const check = (archive = archiveOf(store, STREAM)) =>
      expectAnswersOfLog(archive, store, STREAM, NOW, QUESTIONS);
    await check();
    await catchUp(archiveOf(store, STREAM), 2);
    expect((await partsOf(store, STREAM))[0].after).toBeGreaterThan(0);
    await check();
    await catchUp(archiveOf(store, STREAM));
    await check();

    await damage(store, STREAM, (await partsOf(store, STREAM))[0].blob);
    const archive = archiveOf(store, STREAM);
    await check(archive);
    await catchUp(archive);
    const read = vi.spyOn(store.log, "read");
    expect(await archiveOf(store, STREAM).entities(NOW)).toHaveLength(7);
    expect(read).not.toHaveBeenCalled();
  });

  it("reads only what is new after a write, even once that is merged into a segment", async () => {
    const store = await largeStore();
    const archive = archiveOf(store, STREAM);
    await catchUp(archive);
    await archive.entities(NOW);
    for (const n of [700, 701]) {
      await append(store, STREAM, [saved(n, { entities: ["Newcomer"] })], NOW);
      await catchUp(archive);
    }
    const [read, get] = [vi.spyOn(store.log, "read"), vi.spyOn(store.blobs, "get")];
    expect(await archive.entities(NOW)).toContainEqual({ name: "Newcomer", memories: 2 });
    expect(await eventsRead(read)).toBeLessThanOrEqual(2);
    expect(get.mock.calls.length).toBeLessThanOrEqual(1);
  });

  it("is not loaded for a first page with no filter", async () => {
    const store = await largeStore();
    await catchUp(archiveOf(store, STREAM));
    const get = vi.spyOn(store.blobs, "get");
    expect((await archiveOf(store, STREAM).list({ limit: 20 }, NOW)).items).toHaveLength(20);
    expect(get).not.toHaveBeenCalled();
  });

  it("is asked when few of the newest memories are current", async () => {
    const store = memoryStore();
    const ended = Array.from({ length: 500 }, (_, n) => saved(n + 1, { validTo: "2020" }));
    await append(store, STREAM, [saved(0), ...ended], NOW);
    await catchUp(archiveOf(store, STREAM));
    const read = vi.spyOn(store.log, "read");
    const page = await archiveOf(store, STREAM).list({ limit: 5 }, NOW);
    expect(page).toEqual({ items: [expect.objectContaining({ text: "Note 0" })] });
    expect(await eventsRead(read)).toBeLessThan(50);
  });

  it("breathes while it loads", async () => {
    const breathe = vi.fn(() => Promise.resolve());
    await new Archive(await largeStore(), STREAM, breathe).entities(NOW);
    expect(breathe.mock.calls.length).toBeGreaterThan(5);
  });

  it("sorts in slices as it would at once", async () => {
    const numbers = Array.from({ length: 20_000 }, (_, n) => (n * 7919) % 10_007);
    const sorted = await new Pace(() => Promise.resolve()).sorted(numbers, (a, b) => a - b);
    expect(sorted).toEqual(numbers.toSorted((a, b) => a - b));
  });
});

it("neither reads messages nor commits for them", async () => {
  const { store, annals, ana } = await opened();
  const chat = (conversation) =>
    ana.observe({
      conversation,
      messages: Array.from({ length: 200 }, (_, n) => user(`Line ${n}`)),
    });
  await chat("before");
  await ana.remember("Ana keeps bees.", { entities: ["Ana"] });
  await annals.idle();
  const checkpoint = await store.blobs.checkpoint(STREAM, ARCHIVE);
  await chat("after");
  await annals.idle();
  expect(await store.blobs.checkpoint(STREAM, ARCHIVE)).toBe(checkpoint);

  await store.blobs.drop(STREAM, ARCHIVE);
  const read = vi.spyOn(store.log, "read");
  const archive = archiveOf(store, STREAM);
  expect(await archive.entities(NOW)).toEqual([{ name: "Ana", memories: 1 }]);
  await catchUp(archive);
  expect(await eventsRead(read)).toBeLessThan(5);
});

it("holds nothing of a forgotten memory", async () => {
  const { store, annals, ana } = await opened();
  const secret = {
    entities: ["Zebulon Quist"],
    author: "Wilhelmina",
    kind: "diagnosis",
    occurredAt: "1987-06-05",
  };
  const { id } = await ana.remember("He was in hospital.", secret);
  await ana.remember("Ana keeps bees.", { entities: ["Beekeepers"] });
  await annals.idle();
  const words = Object.values(secret).flat();
  for (const word of words) expect(await archivedText(store)).toContain(word);

  await ana.forget(id);
  for (const word of words) expect(await archivedText(store)).not.toContain(word);
  expect(await archivedText(store)).toContain("Beekeepers");
  expect(await ana.entities()).toEqual([{ name: "Beekeepers", memories: 1 }]);
  expect(await annals.audit()).toMatchObject({ ok: true });
});

it("leaves out what was erased before its segment is scrubbed", async () => {
  const { store, annals, ana } = await opened();
  const { id } = await ana.remember("He was in hospital.", { entities: ["Zebulon"] });
  await annals.idle();
  const [{ blob }] = await partsOf(store, STREAM);
  const [checkpoint, bytes] = [
    await store.blobs.checkpoint(STREAM, ARCHIVE),
    await store.blobs.get(STREAM, ARCHIVE, blob),
  ];
  await ana.forget(id);

  const blobs = { ...store.blobs, checkpoint: async () => checkpoint, get: async () => bytes };
  const unscrubbed = archiveOf({ ...store, blobs }, STREAM);
  expect(await unscrubbed.entities(NOW)).toEqual([]);
  expect(await unscrubbed.timeline({}, NOW)).toEqual({ items: [], months: [] });
});

it("serves no memory on the word of an altered segment, which an audit names", async () => {
  const { store, annals, ana } = await opened();
  await ana.remember("Ana keeps bees.", { entities: ["Ana"] });
  await annals.idle();
  const [{ blob }] = await partsOf(store, STREAM);
  const segment = archiveFormat.decode(await store.blobs.get(STREAM, ARCHIVE, blob));
  const labels = segment.labels.map((line) => line.replace("Ana", "Eve"));
  await overwrite(store, STREAM, blob, archiveFormat.encode({ ...segment, labels }));

  expect(await ana.list({ filter: { entity: "Eve" } })).toEqual({ items: [] });
  const { problems } = await annals.audit();
  expect(problems).toMatchObject([
    { code: "projection_altered", message: expect.stringContaining(ARCHIVE) },
  ]);
});

it("starts again when another log takes the place of the one it followed", async () => {
  const [first, second] = [memoryStore(), memoryStore()];
  await append(first, STREAM, [saved(0)], NOW);
  await append(second, STREAM, [saved(1), saved(2)], NOW);
  const log = { ...first.log };
  const archive = archiveOf({ ...first, log }, STREAM);
  expect(await archive.entities(NOW)).toMatchObject([{ name: "Name 0" }]);
  Object.assign(log, second.log);
  expect(await archive.entities(NOW)).toMatchObject([{ name: "Name 1" }, { name: "Name 2" }]);
});

describe("the timeline", () => {
  it("shows what changed and not what was wrong, by when it began", async () => {
    const { ana } = await open();
    const oslo = await ana.remember("I live in Oslo.", { validFrom: "2019-02" });
    await ana.correct(oslo.id, "I live in Bergen.", { as: "update", validFrom: "2024-05" });
    const wrong = await ana.remember("I married in Rome.", { occurredAt: "2021-06-12" });
    await ana.correct(wrong.id, "I married in Pisa.", { occurredAt: "2021-06-12" });
    const texts = async (options) => (await ana.timeline(options)).items.map(({ text }) => text);

    expect(await texts({})).toEqual(["I live in Bergen.", "I married in Pisa.", "I live in Oslo."]);
    expect(await texts({ asOf: "2020" })).toEqual(["I live in Oslo."]);
    expect(await texts({ until: "2021-06" })).toEqual(["I married in Pisa.", "I live in Oslo."]);
    const { months } = await ana.timeline({ until: "2019", limit: 1 });
    expect(months.map(({ month }) => month)).toEqual(["2024-05", "2021-06", "2019-02"]);
  });

  it("keeps a reader's place through writes and erasures, and refuses a cursor it did not give", async () => {
    const { ana } = await open();
    const note = (year) => ana.remember(`Something of ${year}.`, { occurredAt: year });
    const [, next] = [await note("1950"), await note("1960"), await note("1980")];
    const { cursor } = await ana.timeline({ limit: 1 });
    await note("1990");
    await ana.forget(next.id);
    expect((await ana.timeline({ cursor })).items).toMatchObject([{ occurredAt: "1950" }]);
    expect(await refusal(ana.timeline({ cursor: "7" }))).toMatchObject({ code: "invalid_input" });
  });
});

it("retires twins under one key and what is withdrawn, though no link names them", async () => {
  const store = memoryStore();
  const [one, two] = [newId(), newId()];
  const memories = [
    { ...saved(1, { text: "Same" }), key: one },
    { ...saved(2, { text: "Same" }), key: one },
    { ...saved(3), key: two },
    { ...saved(4), key: two },
  ];
  const withdrawn = { type: "memory.withdrawn", id: newId(), origin: "host", body: null };
  const archive = archiveOf(store, STREAM);
  const retired = async () => (await archive.list({ status: "retired" }, NOW)).items;
  for (const memory of memories) {
    await append(store, STREAM, [memory], NOW);
    await expectAnswersOfLog(archive, store, STREAM, NOW, QUESTIONS);
  }
  expect(await retired()).toMatchObject([{ id: memories[0].id, retiredAs: "duplicate" }]);

  await append(store, STREAM, [{ ...withdrawn, targets: [memories[3].id] }], NOW);
  expect(await retired()).toMatchObject([{ retiredAs: "withdrawn" }, { retiredAs: "duplicate" }]);
});

it("keeps a corrected memory off the timeline, though a judge also called it an update", async () => {
  const store = memoryStore();
  const [wrong, right] = [saved(1), saved(2)];
  const correction = {
    ...right,
    origin: "user",
    links: [{ kind: "correction", newer: right.id, older: wrong.id }],
  };
  const archive = archiveOf(store, STREAM);
  for (const event of [wrong, correction, linked("update", right, wrong)]) {
    await append(store, STREAM, [event], NOW);
    const { items, months } = await archive.timeline({}, NOW);
    expect([items.length, months.length]).toEqual([1, 1]);
  }
});
