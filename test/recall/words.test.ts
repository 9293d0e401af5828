import { describe, expect, it } from "vitest";
import { found, open, say } from "./support.ts";

describe("recall by words", () => {
  it.each([
    ["running", "She runs every morning"],
    ["TROMSO", "Born in Tromsø"],
    ["creme brulee", "Likes crème brûlée"],
    ["strasse", "Lives on the Hauptstraße, near the Straße"],
    ["МОСКВА", "Москва is home"],
    ["ｆｕｌｌ", "Has a full week"],
    ["the who", "Saw The Who"],
    ["🐝", "Keeps 🐝"],
    ["กรุงเทพ", "ฉันอยู่ที่กรุงเทพมานาน"],
    ["서울", "저는 서울에서 살아요"],
    ["iphone", "我的iPhone坏了"],
  ])("%s finds %s", async (query, text) => {
    const { ana } = await open();
    await ana.remember("Owns a bicycle");
    await ana.remember(text);
    expect(await found(ana, query)).toEqual([text]);
  });

  it("tells apart sentences written without spaces, as memories and as turns", async () => {
    const { ana } = await open();
    const [trip, cat, other] = ["我下个月要去杭州出差", "猫の名前はこむぎです", "我住在广州"];
    for (const text of [trip, cat, other]) await ana.remember(text);
    await say(ana, "c", trip, cat, other);
    expect(await found(ana, "杭州")).toEqual([trip, trip]);
    expect(await found(ana, "こむぎ")).toEqual([cat, cat]);
    expect(await found(ana, '"む"')).toEqual([]);
  });

  it("demands a quoted phrase, in order and whatever its case or punctuation", async () => {
    const { ana } = await open();
    await ana.remember("The tuning-fork is in the cello case");
    await ana.remember("A fork for tuning the cello case");
    expect(await found(ana, '"Tuning fork"')).toEqual(["The tuning-fork is in the cello case"]);
    expect(await found(ana, "“tuning fork” cello case")).toEqual([
      "The tuning-fork is in the cello case",
    ]);
    expect(await found(ana, '"fork tuning"')).toEqual([]);
  });

  it("falls back on the words when a quote inside a sentence matches nothing", async () => {
    const { ana } = await open();
    await ana.remember("Writes poems on Sundays");
    expect(await found(ana, 'help with a poem called "Night Ferry"')).toEqual([
      "Writes poems on Sundays",
    ]);
  });

  it("finds the answer to a question that matches, and no other neighbour", async () => {
    const { ana } = await open();
    await say(ana, "c", "Lovely weather.", "What is your dog called?", "Pembleton.", "Good night.");
    expect((await found(ana, "dog")).toSorted()).toEqual([
      "Pembleton.",
      "What is your dog called?",
    ]);
  });

  it("prefers the speaker and the time that a question names", async () => {
    const { ana } = await open();
    const content = "I went hiking";
    await say(ana, "a", { content, author: "Ines", at: "2023-05-08" });
    await say(ana, "b", { content, author: "Tobiah", at: "2024-02-01" });
    await say(ana, "c", { content, author: "Wren", at: "2025-09-09" });
    const first = async (query) => (await ana.recall(query)).hits[0]["conversation"];
    expect(await first("Where did Tobiah go hiking?")).toBe("b");
    expect(await first("hiking in May 2023")).toBe("a");
    expect(await first("hiking")).toBe("c");
  });

  it("leaves out system prompts and tool output", async () => {
    const { ana } = await open();
    await say(
      ana,
      "c",
      { role: "system", content: "Mention walrus" },
      { role: "tool", content: "walrus: 3" },
    );
    expect(await found(ana, "walrus")).toEqual([]);
  });

  it("returns the part of a long message that matched", async () => {
    const { ana } = await open();
    const filler = "The committee met and discussed the budget at length. ".repeat(200);
    await say(ana, "c", `${filler}The spare key is under the gnome. ${filler}`);
    for (const query of ["gnome", '"key is under the gnome"']) {
      const [text] = await found(ana, query);
      expect(text).toContain("The spare key is under the gnome.");
      expect(text.length).toBeLessThan(1000);
    }
  });

  it("shortens a long query and keeps its end", async () => {
    const { ana } = await open();
    await ana.remember("Allergic to celeriac");
    expect(await found(ana, `${"lorem ipsum ".repeat(100_000)} any celeriac?`)).toEqual([
      "Allergic to celeriac",
    ]);
  });

  it("finds all of a large write at once, with scores from 0 to 1 in order", async () => {
    const { ana } = await open();
    await say(
      ana,
      "c",
      "An aardvark came first",
      ...Array.from({ length: 3000 }, (_, n) => `note ${n}`),
    );
    expect(await found(ana, "aardvark")).toEqual(["An aardvark came first"]);
    const { hits, coverage } = await ana.recall("note 7", { limit: 500 });
    const scores = hits.map(({ score }) => score);
    expect(coverage.lexical).toEqual({ indexed: 3001, total: 3001, complete: true });
    expect(hits[0].text).toBe("note 7");
    expect(scores).toHaveLength(500);
    expect(scores).toEqual(scores.toSorted((a, b) => b - a));
    expect(scores.every((score) => score > 0 && score < 1)).toBe(true);
  });
});
