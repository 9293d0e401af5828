import { describe, expect, it } from "vitest";
import { all, clockAt, copyInto, currentTexts, eventsOf, open } from "./support.ts";
import { recalled, refusal } from "./support.ts";

describe("remember", () => {
  it("returns all that it was given, as get does", async () => {
    const { ana } = await open({ clock: clockAt("2026-01-01") });
    const given = {
      id: "job",
      kind: "work",
      author: "Ana",
      saidAt: "2025-03-01T10:00:00Z",
      occurredAt: "2019-05",
      validFrom: "2019",
      validTo: "2030-12-31",
      entities: ["Norrvik"],
      metadata: { nested: [1, null, { deep: true }] },
    };
    const memory = await ana.remember("Works at Norrvik", given);
    expect(memory).toStrictEqual({
      ...given,
      text: "Works at Norrvik",
      status: "current",
      recordedAt: "2026-01-01T00:00:00.000Z",
      supersedes: [],
      contradicts: [],
      sources: [],
    });
    expect(await ana.get("job")).toStrictEqual(memory);
  });

  it("is safe to repeat with an id, which takes no other text", async () => {
    const { ana } = await open();
    const save = (text) => ana.remember(text, { id: "home" });
    const [first, second] = await Promise.all([save("Oslo"), save("Oslo")]);
    expect(second).toEqual(first);
    expect((await refusal(save("Bergen"))).code).toBe("id_conflict");
    await ana.correct("home", "Bergen");
    expect((await save("Oslo")).status).toBe("retired");
    await ana.forget("home");
    expect((await refusal(save("Oslo"))).code).toBe("forgotten");
    expect(await currentTexts(ana)).toEqual(["Bergen"]);
  });

  it("ends a memory once the whole of its validTo has passed", async () => {
    const clock = clockAt("2024-12-31T23:59:59.999Z");
    const { ana } = await open({ clock });
    expect((await ana.remember("Rents", { id: "r", validTo: "2024" })).status).toBe("current");
    clock.set("2025-01-01");
    expect((await ana.list()).items).toEqual([]);
    expect((await ana.list({ status: "ended" })).items).toMatchObject([{ id: "r" }]);
  });

  it("refuses a source that was never observed", async () => {
    const { ana } = await open();
    const sources = [{ conversation: "c", messageId: "1" }];
    expect((await refusal(ana.remember("Oslo", { sources }))).code).toBe("not_found");
  });
});

describe("correct", () => {
  it("retires the old memory, and keeps its labels and dates unless given others", async () => {
    const { ana } = await open();
    const labels = { kind: "place", metadata: { a: 1 }, validFrom: "2019" };
    await ana.remember("Bo lives in Oslo", {
      id: "old",
      entities: ["Bo", "Oslo"],
      validTo: "2999",
      ...labels,
    });
    const fixed = await ana.correct("old", "Bo lives in Bergen", { validTo: null });
    expect(fixed).toMatchObject({ ...labels, entities: ["Bo"], supersedes: ["old"] });
    expect(fixed).not.toHaveProperty("validTo");
    expect(await ana.history("old")).toMatchObject([
      { id: "old", status: "retired", retiredAs: "correction", supersededBy: fixed.id },
      fixed,
    ]);
    expect(await ana.get("old", { latest: true })).toEqual(fixed);
    expect(await recalled(ana, "lives", { asOf: "2020" })).toEqual(["Bo lives in Bergen"]);
  });

  it("as an update leaves the old memory true until the new one begins", async () => {
    const { ana } = await open();
    await ana.remember("Lives in Oslo", { id: "old", validFrom: "2019" });
    await ana.correct("old", "Lives in Bergen", { as: "update", validFrom: "2023-06" });
    expect(await ana.get("old")).toMatchObject({ retiredAs: "update", validTo: "2023-06" });
    expect(await recalled(ana, "lives", { asOf: "2023-05-31" })).toEqual(["Lives in Oslo"]);
    expect(await recalled(ana, "lives", { asOf: "2023-06-01" })).toEqual(["Lives in Bergen"]);
    expect(await recalled(ana, "lives", { asOf: "2018" })).toEqual([]);
  });

  it("begins an undated update now, and a correction of it keeps that start", async () => {
    const clock = clockAt("2020-01-01");
    const { ana } = await open({ clock });
    await ana.remember("Lives in Oslo", { id: "old" });
    clock.set("2022-01-01");
    const moved = await ana.correct("old", "Lives in Bergn", { as: "update" });
    clock.set("2024-01-01");
    await ana.correct(moved.id, "Lives in Bergen");
    expect((await ana.get("old"))!.validTo).toBe("2022-01-01T00:00:00.000Z");
    expect(await recalled(ana, "lives", { asOf: "2023" })).toEqual(["Lives in Bergen"]);
  });

  it("refuses an update that begins before what it follows", async () => {
    const { ana } = await open();
    await ana.remember("Oslo", { id: "old", validFrom: "2020" });
    const early = ana.correct("old", "Bergen", { as: "update", validFrom: "2019" });
    expect((await refusal(early)).code).toBe("invalid_input");
    expect(await currentTexts(ana)).toEqual(["Oslo"]);
  });

  it("names the successor of a memory that is retired already", async () => {
    const { ana } = await open();
    await ana.remember("Oslo", { id: "a" });
    await ana.correct("a", "Bergen", { id: "b" });
    await ana.correct("b", "Tromsø", { id: "c" });
    expect(await refusal(ana.correct("a", "Bodø"))).toMatchObject({
      code: "already_retired",
      message: "Memory a was already corrected by b. Use the latest version, c.",
      details: { successor: "b", latest: "c" },
    });
  });

  it("is safe to repeat, but does not pass a correction off as an update", async () => {
    const { ana } = await open();
    await ana.remember("Oslo", { id: "a" });
    const fixed = await ana.correct("a", "Bergen");
    expect(await ana.correct("a", "Bergen")).toEqual(fixed);
    const asUpdate = ana.correct("a", "Bergen", { as: "update" });
    expect((await refusal(asUpdate)).code).toBe("already_retired");
  });

  it("with an id is safe to repeat whatever has happened since", async () => {
    const { ana } = await open();
    await ana.remember("Oslo", { id: "a" });
    await ana.correct("a", "Bergen", { id: "b" });
    await ana.correct("b", "Tromsø");
    await ana.reinstate("a");
    const events = await eventsOf(ana);
    expect(await ana.correct("a", "Bergen", { id: "b" })).toMatchObject({
      id: "b",
      status: "retired",
    });
    expect(await eventsOf(ana)).toEqual(events);
  });

  it("refuses an id that another memory has", async () => {
    const { ana } = await open();
    await ana.remember("Oslo", { id: "a" });
    await ana.remember("Bergen", { id: "b" });
    for (const id of ["a", "b"]) {
      expect((await refusal(ana.correct("a", "Bergen", { id }))).code).toBe("id_conflict");
    }
  });

  it("lets only one of two at once through", async () => {
    const { ana } = await open();
    await ana.remember("Oslo", { id: "a" });
    const [, late] = await Promise.all([
      ana.correct("a", "Bergen"),
      refusal(ana.correct("a", "Bodø")),
    ]);
    expect([late.code, await currentTexts(ana)]).toEqual(["already_retired", ["Bergen"]]);
  });

  it("keeps history in order when the clock is set back", async () => {
    const clock = clockAt("2026-01-01");
    const { ana } = await open({ clock });
    await ana.remember("Oslo", { id: "a" });
    clock.set("2001-01-01");
    await ana.correct("a", "Bergen", { validFrom: "1990" });
    expect(await ana.history("a")).toMatchObject([{ text: "Oslo" }, { text: "Bergen" }]);
  });
});

describe("reinstate and resolve", () => {
  it.each(["Oslo", "Bergen"])("settle a revived memory and its correction for %s", async (kept) => {
    const { ana } = await open();
    await ana.remember("Oslo", { id: "a" });
    await ana.correct("a", "Bergen", { id: "b" });
    const back = await ana.reinstate("a");
    expect(back).toMatchObject({ text: "Oslo", status: "current", contradicts: ["b"] });
    expect(await ana.reinstate("a")).toEqual(back);
    expect((await ana.get("a"))!.status).toBe("retired");
    expect(await ana.conflicts()).toMatchObject([[{ id: "b" }, { id: back.id }]]);

    const [keep, over] = kept === "Oslo" ? ["a", "b"] : ["b", "a"];
    const settled = await ana.resolve(keep, over);
    expect(settled).toMatchObject({ text: kept, contradicts: [] });
    expect(settled.supersedes.toSorted()).toEqual(["b", back.id].toSorted());
    expect(await ana.resolve(keep, over)).toEqual(settled);
    expect((await refusal(ana.resolve(over, keep))).code).toBe("already_retired");
    expect([await ana.conflicts(), await currentTexts(ana)]).toEqual([[], [kept]]);
    expect(await ana.get("a", { latest: true })).toEqual(settled);
  });

  it("settle two corrections that were made apart", async () => {
    const [{ ana: here }, { ana: there }] = [await open(), await open()];
    await here.remember("Oslo", { id: "a" });
    await copyInto(there, here);
    await here.correct("a", "Bergen", { id: "b" });
    await there.correct("a", "Bodø", { id: "c" });
    await copyInto(here, there);
    expect(await here.conflicts()).toHaveLength(1);
    await here.resolve("b", "c");
    await copyInto(there, here);
    expect([await there.conflicts(), await currentTexts(there)]).toEqual([[], ["Bergen"]]);
  });

  it("refuse to settle a memory against itself", async () => {
    const { ana } = await open();
    await ana.remember("Oslo", { id: "a" });
    expect((await refusal(ana.resolve("a", "a"))).code).toBe("invalid_input");
  });
});

it("tells an unknown id from a forgotten one", async () => {
  const { ana } = await open();
  await ana.remember("Oslo", { id: "gone" });
  await ana.remember("Bergen", { id: "here" });
  await ana.forget("gone");
  for (const [id, code] of [
    ["never", "not_found"],
    ["gone", "forgotten"],
  ]) {
    expect(await ana.get(id)).toBeUndefined();
    expect((await refusal(ana.correct(id, "x"))).code).toBe(code);
    expect((await refusal(ana.reinstate(id))).code).toBe(code);
    expect((await refusal(ana.resolve("here", id))).code).toBe(code);
  }
  expect(await ana.history("gone")).toEqual([]);
  expect((await refusal(ana.history("never"))).code).toBe("not_found");
});

describe("paging", () => {
  it("lists newest first, through a filter, with a cursor only while more remain", async () => {
    const { ana } = await open();
    const numbers = Array.from({ length: 600 }, (_, n) => n);
    await Promise.all(
      numbers.map((n) => ana.remember(`${n}`, { metadata: { rare: n % 290 === 0 } })),
    );
    const listed = await all((paging) => ana.list({ ...paging, limit: 70 }));
    expect(listed.map(({ text }) => Number(text))).toEqual(numbers.toReversed());

    const filter = { metadata: { rare: true } };
    const first = await ana.list({ filter, limit: 2 });
    await ana.remember("later", filter);
    const rest = await ana.list({ filter, limit: 1, cursor: first.cursor });
    expect([...first.items, ...rest.items].map(({ text }) => text)).toEqual(["580", "290", "0"]);
    expect(rest).not.toHaveProperty("cursor");
  });

  it("filters by kind, entity and author together", async () => {
    const { ana } = await open();
    const labels = { kind: "k", author: "Ana", entities: ["Bo"] };
    for (const other of [{ kind: "x" }, { author: "x" }, { entities: ["x"] }]) {
      await ana.remember("other", { ...labels, ...other });
    }
    await ana.remember("wanted", labels);
    const { items } = await ana.list({ filter: { kind: "k", author: "Ana", entity: "Bo" } });
    expect(items).toMatchObject([{ text: "wanted" }]);
  });

  it("gives the log oldest first, without gaps or erased text", async () => {
    const { ana } = await open();
    await ana.remember("Oslo", { id: "a" });
    await ana.forget("a");
    const events = await all((paging) => ana.events({ ...paging, limit: 2 }));
    expect(events.map(({ seq, type, body }) => [seq, type, body])).toEqual([
      [1, "scope.named", { keys: { user: "ana" } }],
      [2, "memory.saved", null],
      [3, "subjects.forgotten", null],
    ]);
  });
});
