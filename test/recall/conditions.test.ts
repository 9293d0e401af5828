import { describe, expect, it } from "vitest";
import { found, open, say } from "./support.ts";

describe("what recall may return", () => {
  it("filters by kind, entity, author and metadata, and by type", async () => {
    const { ana } = await open();
    await ana.remember("tea at work", {
      kind: "habit",
      entities: ["Norrvik"],
      metadata: { tags: ["a"] },
    });
    await ana.remember("tea at home", { author: "Wren" });
    await ana.observe({
      conversation: "c",
      metadata: { tags: ["a"] },
      messages: [{ role: "user", content: "tea?" }],
    });
    expect(await found(ana, "tea", { filter: { kind: "habit" } })).toEqual(["tea at work"]);
    expect(await found(ana, "tea", { filter: { entity: "Norrvik" } })).toEqual(["tea at work"]);
    expect(await found(ana, "tea", { filter: { author: "Wren" } })).toEqual(["tea at home"]);
    expect(await found(ana, "tea", { filter: { metadata: { tags: ["a"] } } })).toEqual([
      "tea at work",
      "tea?",
    ]);
    expect(await found(ana, "tea", { only: "passages" })).toEqual(["tea?"]);
    expect(await found(ana, "tea", { only: "memories" })).toHaveLength(2);
  });

  it("reaches a current memory behind hundreds of better-matching retired ones", async () => {
    const { ana } = await open();
    await ana.remember("Somewhere in a long and winding sentence there is a kettle");
    await Promise.all(
      Array.from({ length: 300 }, async (_, n) =>
        ana.correct((await ana.remember("kettle")).id, `pot ${n}`),
      ),
    );
    expect(await found(ana, "kettle")).toEqual([
      "Somewhere in a long and winding sentence there is a kettle",
    ]);
  });

  it("gives what was true at a time, and never what was wrong", async () => {
    const { ana } = await open();
    const typo = await ana.remember("Lives in Olso", { validFrom: "2019" });
    const oslo = await ana.correct(typo.id, "Lives in Oslo");
    await ana.correct(oslo.id, "Lives in Bergen", { as: "update", validFrom: "2024-05" });
    expect(await found(ana, "lives")).toEqual(["Lives in Bergen"]);
    expect(await found(ana, "lives", { asOf: "2018" })).toEqual([]);
    expect(await found(ana, "lives", { asOf: "2024-04-30" })).toEqual(["Lives in Oslo"]);
    expect(await found(ana, "lives", { asOf: "2024-05-01" })).toEqual(["Lives in Bergen"]);
    expect(await found(ana, "where did I live in 2023?")).toEqual(["Lives in Oslo"]);
  });

  it("keeps to the present when a turn only mentions a time", async () => {
    const { ana } = await open({ clock: { now: () => new Date("2026-12-01") } });
    const old = await ana.remember("Eats peanuts");
    await ana.correct(old.id, "Avoids peanuts", {
      as: "update",
      validFrom: "2026-11-30T12:00:00Z",
    });
    for (const turn of [
      "I bought peanuts last week, give me a recipe",
      "Peanuts for my party in March?",
      "How long did 1/2 cup of peanuts need?",
      "What did I buy last week? Use the peanuts.",
    ]) {
      expect(await found(ana, turn)).toEqual(["Avoids peanuts"]);
    }
    for (const turn of ["peanuts in 2023", "What have I liked about peanuts since 2019?"]) {
      expect((await found(ana, turn)).toSorted()).toEqual(["Avoids peanuts", "Eats peanuts"]);
    }
    expect(await found(ana, "In March, did I like peanuts?")).toEqual(["Eats peanuts"]);
  });

  it("leaves out a memory that has ended, until asked about its time", async () => {
    const { ana } = await open();
    await ana.remember("Works at Acme", { validTo: "2020" });
    expect(await found(ana, "works")).toEqual([]);
    expect(await found(ana, "works", { asOf: "2020-12-31" })).toEqual(["Works at Acme"]);
  });

  it("gives what was believed at a time, unless it has been forgotten since", async () => {
    let now = "2025-01-01";
    const { ana } = await open({ clock: { now: () => new Date(now) } });
    const wrong = await ana.remember("Has a cat");
    now = "2025-06-01";
    const right = await ana.correct(wrong.id, "Has a dog");
    expect(await found(ana, "has", { knownAt: "2024" })).toEqual([]);
    expect(await found(ana, "has", { knownAt: "2025-03" })).toEqual(["Has a cat"]);
    await ana.forget(right.id);
    expect(await found(ana, "has", { knownAt: "2025-03" })).toEqual([]);
  });

  it("marks the source of a corrected memory, and silences that of a forgotten one", async () => {
    const { ana } = await open();
    await say(ana, "c", "I keep bees");
    const memory = await ana.remember("Keeps bees", {
      sources: [{ conversation: "c", messageId: "m0" }],
    });
    await ana.correct(memory.id, "Keeps hens");
    expect((await ana.recall("bees")).hits).toMatchObject([
      { text: "I keep bees", outdated: true },
    ]);
    expect((await ana.context("bees")).text).toBe("");
    await ana.forget(memory.id);
    expect(await found(ana, "bees")).toEqual([]);
    expect((await ana.conversation("c")).messages).toHaveLength(1);
  });

  it("returns only the latest text of an edited message", async () => {
    const { ana } = await open();
    await say(ana, "c", "Meet in Ljubljana");
    await say(ana, "c", "Meet in Trieste");
    expect(await found(ana, "meet")).toEqual(["Meet in Trieste"]);
  });
});
