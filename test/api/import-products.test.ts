import { describe, expect, it } from "vitest";
import type { Scope } from "../../src/index.ts";
import { entity, gptChat, gptMessage, openMemory, row } from "../importers/other-products.ts";
import { bytesOf, chat, chats, file, inChunks, jsonLines } from "../importers/support.ts";
import { copyInto, currentTexts, eventsOf, exportOf, importText } from "./support.ts";
import { memoriesOf, open, refusal } from "./support.ts";

const importRows = (scope: Scope, ...results: object[]) =>
  scope.import([file("m.json", { results })]);
const byText = async (scope: Scope) =>
  Object.fromEntries((await memoriesOf(scope)).map((memory) => [memory.text, memory]));
const LATER = "2025-06-01T00:00:00.000Z";

describe("several users", () => {
  const shared = file("m.json", [
    row("1", "Rows"),
    row("2", "Sings", { user_id: "bo" }),
    row("3", "Is terse", { user_id: null, agent_id: "helper" }),
    row("4", "Naps", { user_id: null }),
  ]);

  it.each([undefined, "cy"])("are named, and nothing is written, for %s", async (sourceUser) => {
    const { ana } = await open();
    expect(await refusal(ana.import([shared], { sourceUser }))).toMatchObject({
      code: "invalid_input",
      message: expect.stringContaining('"agent:helper", "ana", "bo"'),
      details: { users: ["agent:helper", "ana", "bo"] },
    });
    expect(await eventsOf(ana)).toEqual([]);
  });

  it("gives only the chosen one's records", async () => {
    const { ana } = await open();
    const { skipped } = await ana.import([shared], { sourceUser: "bo" });
    expect(await currentTexts(ana)).toEqual(["Sings"]);
    expect(skipped).toEqual([expect.stringMatching(/other users.*3/)]);
  });

  it("finds a second Claude account at the end of a long stream", async () => {
    const { ana } = await open();
    const bytes = bytesOf([
      { uuid: "b", full_name: "Bo Lind", email_address: "bo@example.invalid" },
      ...chats(600).map((each) => ({ ...each, account: { uuid: "a" } })),
      { account_uuid: "a", conversations_memory: "Ana rows." },
      { account_uuid: "b", conversations_memory: "Bo sings." },
      { ...chat("last"), account: { uuid: "b" } },
    ]);
    expect((await refusal(ana.import([inChunks(bytes, [9000])]))).message).toContain(
      '"b" (Bo Lind)',
    );
    expect(await eventsOf(ana)).toEqual([]);
    const report = await ana.import([inChunks(bytes, [9000])], { sourceUser: "b" });
    expect([report.conversations, await currentTexts(ana)]).toEqual([1, ["Bo sings."]]);
  });

  it("takes one user from each of two products", async () => {
    const { ana } = await open();
    const claude = file("c.json", [{ ...chat("c"), account: { uuid: "a" } }]);
    const report = await ana.import([claude, file("m.json", [row("1", "Rows")])]);
    expect(report).toMatchObject({ conversations: 1, memories: 1 });
  });

  it("does not ignore sourceUser where no one is named", async () => {
    const { ana } = await open();
    const attempt = ana.import([file("a.txt", "Likes tea")], { sourceUser: "ana" });
    expect((await refusal(attempt)).message).toContain("names no users");
  });
});

describe("mem0's history", () => {
  const walks = row("a", "Walks", { replaced_by: "b", created_at: "2024-01-01" });
  const cycles = row("b", "Cycles", { replaced_by: "c" });
  const drives = row("c", "Drives", { created_at: LATER });

  it("links a chain of replacements in any order, and the links survive an export", async () => {
    const { annals, ana } = await open();
    await importRows(ana, walks, cycles, drives);
    const copy = annals.scope({ user: "copy" });
    await copyInto(copy, ana);
    for (const scope of [ana, copy]) {
      const { Walks, Cycles, Drives } = await byText(scope);
      expect(Walks).toMatchObject({ retiredAs: "update", supersededBy: Cycles.id });
      expect(Cycles).toMatchObject({ supersededBy: Drives.id, validTo: LATER });
      expect(Drives.status).toBe("current");
    }
    expect((await annals.audit()).ok).toBe(true);
  });

  it.each([null, "2026-01-01"])("follows replaced_by, not the date %s", async (created_at) => {
    const { ana } = await open();
    await importRows(ana, { ...cycles, created_at }, { ...drives, created_at: null });
    expect((await ana.history((await byText(ana)).Drives.id)).map(({ text }) => text)).toEqual([
      "Cycles",
      "Drives",
    ]);
    expect(await currentTexts(ana)).toEqual(["Drives"]);
  });

  it("keeps as history a row that expired, or whose replacement is missing or itself", async () => {
    const { ana } = await open();
    const expiring = ["2025-02-01", "2999-01-01"].map((day) =>
      row(day, day, { expiration_date: day }),
    );
    const rings = [row("x", "X", { replaced_by: "y" }), row("y", "Y", { replaced_by: "x" })];
    const rows = [cycles, ...expiring, ...rings, row("z", "Z", { replaced_by: "z" })];
    await importRows(ana, ...rows);
    const events = await eventsOf(ana);
    expect(await currentTexts(ana)).toEqual(["2999-01-01"]);
    expect((await byText(ana))["2025-02-01"]).toMatchObject({
      status: "ended",
      validTo: "2025-02-01",
    });
    await importRows(ana, ...rows);
    expect(await eventsOf(ana)).toEqual(events);
  });

  const before = { results: [row("b", "Cycles")] };
  it.each([
    ["replaced", before, { results: [cycles, drives] }, ["Drives"]],
    ["reworded", before, { results: [row("b", "Drives", { updated_at: LATER })] }, ["Drives"]],
    ["expired", before, { results: [row("b", "Cycles", { expiration_date: "2025-02-01" })] }, []],
    [
      "archived",
      openMemory({ content: "Cycles" }),
      openMemory({ content: "Cycles", state: "archived" }),
      [],
    ],
  ])("agrees on a row later %s, whichever export comes first", async (_, older, newer, current) => {
    for (const order of [
      [older, newer],
      [newer, older],
    ]) {
      const { ana } = await open();
      for (const each of order) await ana.import([file("m.json", each)]);
      const events = await eventsOf(ana);
      for (const each of order) await ana.import([file("m.json", each)]);
      expect(await currentTexts(ana)).toEqual(current);
      expect(await eventsOf(ana)).toEqual(events);
    }
  });

  it("keeps a forgotten row out when it is reworded", async () => {
    const { ana } = await open();
    await importRows(ana, row("b", "Cycles"));
    await ana.forget((await byText(ana)).Cycles.id);
    const report = await importRows(ana, row("b", "Cycles daily", { updated_at: LATER }));
    expect(report).toMatchObject({ memories: 0, forgotten: 1 });
  });

  it("does not bring back the old row when its replacement is forgotten", async () => {
    const { ana } = await open();
    await importRows(ana, cycles, drives);
    await ana.forget((await byText(ana)).Drives.id);
    expect(await importRows(ana, cycles, drives)).toMatchObject({ memories: 0, forgotten: 2 });
    await ana.import([file("m.json", [cycles, drives])], { reviveForgotten: true });
    expect(await currentTexts(ana)).toEqual(["Drives"]);
  });
});

it.each([
  ["mem0", [row("1", "Rows"), row("2", "Sings"), row("3", "Naps")]],
  ["MCP", jsonLines(entity("Ada", "Rows", "Sings", "Naps"))],
  ["a list", "- Rows\n- Sings\n- Naps"],
])("importing %s again revives nothing erased or corrected", async (_, content) => {
  const { ana } = await open();
  await ana.import([file("export", content)]);
  const [wrong, unwanted, kept] = await memoriesOf(ana);
  await ana.correct(wrong.id, "The truth");
  await ana.forget(unwanted.id);
  const report = await ana.import([file("export", content)]);
  expect(report).toMatchObject({ memories: 0, unchanged: 2, forgotten: 1 });
  expect(await currentTexts(ana)).toEqual([kept.text, "The truth"].toSorted());
});

it("learns nothing from a chat that was kept out of ChatGPT's memory", async () => {
  const extract = async () => [
    { type: "fact", text: "I live in Oslo.", quote: "I live in Oslo.", kind: "fact" },
  ];
  for (const is_do_not_remember of [true, false]) {
    const { annals, ana } = await open({ extractor: { id: "eager", extract } });
    const secret = gptChat("c", [gptMessage("user", "I live in Oslo.")], { is_do_not_remember });
    expect((await ana.import([file("c.json", [secret])])).messages).toBe(1);
    await annals.idle();
    expect(await memoriesOf(ana)).toHaveLength(is_do_not_remember ? 0 : 1);
  }
});

it("takes a memory whose metadata is too large, and says so", async () => {
  const { ana } = await open({ limits: { metadataBytes: 20 } });
  const report = await importRows(ana, row("1", "Rows", { metadata: { note: "x".repeat(30) } }));
  expect(report).toMatchObject({ memories: 1, problems: [{ code: "too_large" }] });
});

it("does not take its own Markdown export for a list of facts", async () => {
  const { ana } = await open();
  await ana.correct((await ana.remember("Lives in Oslo")).id, "Lives in Bergen");
  const { message } = await refusal(importText(ana, await exportOf(ana, "markdown")));
  expect(message).toContain("Export as JSON Lines");
});
