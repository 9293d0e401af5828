import { expect, it } from "vitest";
import { streamOf } from "../../src/domain/keys.ts";
import { ANA, chat, open, range, scratchFolder, seeded, sql } from "../engine/support.ts";

const VIEWS = ["scopes", "memories", "links", "conversations", "messages", "receipts"];

const everyView = (folder) =>
  Promise.all(VIEWS.map((view) => sql(folder, `SELECT * FROM ${view} ORDER BY 1, 2`))).then((all) =>
    all.map((rows) => rows.map((row) => JSON.stringify(row)).toSorted()),
  );

it("shows a memory's fields, and its links through a correction and an update", async () => {
  const folder = scratchFolder();
  const { annals, ana } = await open(folder);
  const labels = { kind: "fact", author: "Ana", entities: ["Oslo"], metadata: { app: "chat" } };
  const dates = { saidAt: "2020-02-03T04:05:06.000Z", occurredAt: "2019-06", validFrom: "2019" };
  const oslo = await ana.remember("Lives in Oslo", { id: "oslo", ...labels, ...dates });
  await annals.idle();
  expect(await sql(folder, "SELECT * FROM scopes")).toEqual([
    { scope: streamOf(ANA), keys: '{"user":"ana"}' },
  ]);
  expect(await sql(folder, "SELECT * FROM memories")).toEqual([
    {
      scope: streamOf(ANA),
      id: "oslo",
      text: "Lives in Oslo",
      kind: "fact",
      author: "Ana",
      status: "current",
      retired_as: null,
      superseded_by: null,
      recorded_at: oslo.recordedAt,
      said_at: dates.saidAt,
      occurred_at: "2019-06",
      valid_from: "2019",
      valid_to: null,
      entities: '["Oslo"]',
      metadata: '{"app":"chat"}',
      seq: 2,
    },
  ]);

  const bergen = await ana.correct("oslo", "Lives in Bergen");
  await ana.correct(bergen.id, "Lives in Tromsø", {
    id: "tromso",
    as: "update",
    validFrom: "2024",
  });
  await ana.remember("Studies law", { id: "law", validTo: "2001" });
  await annals.idle();
  const columns = "id, status, retired_as, superseded_by";
  expect(
    (await sql(folder, `SELECT ${columns} FROM memories ORDER BY seq`)).map(Object.values),
  ).toEqual([
    ["oslo", "retired", "correction", bergen.id],
    [bergen.id, "retired", "update", "tromso"],
    ["tromso", "current", null, null],
    ["law", "ended", null, null],
  ]);
  expect(await sql(folder, "SELECT kind, newer, older FROM links ORDER BY kind")).toEqual([
    { kind: "correction", newer: bergen.id, older: "oslo" },
    { kind: "update", newer: "tromso", older: bergen.id },
  ]);

  await ana.forget("tromso");
  expect(await sql(folder, "SELECT id FROM memories")).toEqual([{ id: "law" }]);
  expect(await sql(folder, "SELECT * FROM links")).toEqual([]);
});

it("shows the latest title and text, and only receipts once all is forgotten", async () => {
  const folder = scratchFolder();
  const { annals, ana } = await open(folder);
  await ana.observe({ ...chat("c1", ["I row", "I sail"]), title: "Boats" });
  await annals.idle();
  await ana.observe({ ...chat("c1", ["I row", "I ski"]), title: "Sports" });
  await annals.idle();
  expect(await sql(folder, "SELECT id, title FROM conversations")).toEqual([
    { id: "c1", title: "Sports" },
  ]);
  expect(
    await sql(folder, "SELECT conversation, id, role, content FROM messages ORDER BY id"),
  ).toEqual([
    { conversation: "c1", id: "m0", role: "user", content: "I row" },
    { conversation: "c1", id: "m1", role: "user", content: "I ski" },
  ]);

  await ana.forgetAll();
  await annals.idle();
  const views = await everyView(folder);
  expect(views.map((rows) => rows.length)).toEqual([0, 0, 0, 0, 0, 7]);
  expect(await sql(folder, "SELECT type FROM receipts WHERE NOT erased")).toEqual([
    { type: "subjects.forgotten" },
  ]);
});

it.each([1, 2, 3])(
  "agrees with the API and with a rebuild after random history %i",
  async (seed) => {
    const folder = scratchFolder();
    const { annals, ana } = await open(folder);
    const random = seeded(seed);
    const ids = [];
    const anId = () => ids[random(ids.length)] ?? "none";
    const aSource = () => ({ conversation: `c${random(5)}`, messageId: `m${random(3)}` });
    const acts = [
      (n) => ana.remember(`Fact ${n}`, { id: `f${n}`, validFrom: `${2000 + random(9)}` }),
      (n) => ana.remember(`Fact ${n % 3}`, { validTo: ["2010", "2999"][random(2)] }),
      (n) => ana.remember(`Cited ${n}`, { sources: [aSource()] }),
      (n) => ana.correct(anId(), `Fixed ${n}`),
      (n) => ana.correct(anId(), `Changed ${n}`, { as: "update" }),
      () => ana.reinstate(anId()),
      () =>
        ana.observe(
          chat(
            `c${random(5)}`,
            range(3).map(() => `Said ${random(2)}`),
          ),
        ),
      () => ana.forget(anId(), { sources: random(2) === 0 }),
      () => ana.forgetMessage(`c${random(20)}`, `m${random(3)}`),
      () => annals.idle(),
    ];
    for (const n of range(150)) {
      const result = await acts[random(acts.length)](n).catch((error) => {
        if (error.code === "internal" || error.code.startsWith("store_")) throw error;
      });
      if (result?.id) ids.push(result.id);
    }
    await annals.idle();

    const { items } = await ana.list({ status: "all", limit: 1000 });
    const columns = "id, text, status, retired_as, superseded_by, valid_from, valid_to";
    const rows = await sql(folder, `SELECT ${columns} FROM memories ORDER BY seq DESC`);
    expect(items.length).toBeGreaterThan(10);
    expect(rows.map(Object.values)).toEqual(
      items.map((m) =>
        [m.id, m.text, m.status, m.retiredAs, m.supersededBy, m.validFrom, m.validTo].map(
          (v) => v ?? null,
        ),
      ),
    );
    const links = await sql(folder, "SELECT newer, older FROM links WHERE kind <> 'contradiction'");
    expect(new Set(links.map(({ newer, older }) => `${newer} ${older}`))).toEqual(
      new Set(items.flatMap(({ id, supersedes }) => supersedes.map((older) => `${id} ${older}`))),
    );
    const events = (await ana.events({ limit: 1000 })).items;
    expect(await sql(folder, "SELECT event_id, erased FROM receipts ORDER BY seq")).toEqual(
      events.map(({ id, digest, body }) => ({ event_id: id, erased: Number(!!digest && !body) })),
    );

    const before = await everyView(folder);
    await annals.rebuild();
    expect(await everyView(folder)).toEqual(before);
  },
);
