import { describe, expect, it } from "vitest";
import { clockAt, currentTexts, recalled } from "../api/support.ts";
import { toyEmbedder } from "../engine/embedder.ts";
import { range } from "../engine/support.ts";
import { sample } from "../importers/claude-samples.ts";
import { file } from "../importers/support.ts";
import { claudeExport, open, openScripted, profileOf, say, texts } from "./support.ts";

const [OSLO, BERGEN, BODO] = ["Oslo", "Bergen", "Bodø"].map((town) => `My home is ${town}.`);
const on = (day) => ({ conversation: day, at: `${day}T10:00:00Z` });
const homeIn = (scope, asOf) => recalled(scope, "home", { asOf, only: "memories" });
const conflictsIn = async (scope) => (await scope.conflicts()).map(texts);

describe("the judge", () => {
  it("is shown at most eight memories, with their similarity", async () => {
    const { annals, ana, judge } = await openScripted({ embedder: toyEmbedder() });
    for (const n of range(12)) await ana.remember(`My box ${n} is full.`);
    await annals.idle();
    const sizes = judge.calls.map(({ candidates }) => candidates.length);
    expect(sizes).toEqual([1, 2, 3, 4, 5, 6, 7, 8, 8, 8, 8]);
    expect(judge.calls[0].candidates[0].similarity).toBeGreaterThan(0.9);
  });

  it("finds the author's memory behind many of other authors", async () => {
    const { annals, ana } = await openScripted();
    await ana.remember(OSLO, { author: "ana" });
    await Promise.all(range(60).map((n) => ana.remember(BERGEN, { author: `guest ${n}` })));
    const { id } = await ana.remember(BERGEN, { author: "ana" });
    await annals.idle();
    expect((await ana.get(id)).supersedes).toHaveLength(1);
  });

  it("is recorded with its reason, on both sides", async () => {
    const { ana, judge, extractor } = await openScripted();
    await say(ana, OSLO);
    const { saved, retired } = await say(ana, BERGEN);
    const verdict = { kind: "update", judge: judge.id, reason: `Compared with: ${OSLO}` };
    expect(saved[0].verdicts).toEqual([{ ...verdict, other: retired[0].id }]);
    expect(retired[0].verdicts).toEqual([{ ...verdict, other: saved[0].id }]);
    expect(saved[0].extractor).toBe(extractor.id);
  });

  it("fails when it names a candidate that it was not shown", async () => {
    const judge = { id: "j", judge: async () => [{ candidate: 1, kind: "update", reason: "" }] };
    const { ana } = await openScripted({ judge });
    await say(ana, OSLO);
    expect(await say(ana, BERGEN)).toMatchObject({ retired: [], failed: [{ job: "judge" }] });
  });

  it("retires the earlier statement, whichever came in first", async () => {
    const { ana } = await openScripted({ clock: clockAt("2026-01-01") });
    await say(ana, BERGEN, on("2024-03-01"));
    const { saved } = await say(ana, OSLO, on("2021-03-01"));
    expect(saved).toMatchObject([{ retiredAs: "update", validTo: "2024-03-01T10:00:00Z" }]);
    expect([await homeIn(ana, "2023"), await homeIn(ana, "2025")]).toEqual([[OSLO], [BERGEN]]);
    expect((await ana.context("Where was my home in 2023?")).text).toMatch(/Oslo.*no longer true/);
    expect((await ana.context("Where is my home?")).text).not.toContain("Oslo");
  });

  it.each([
    ["that began before it", OSLO],
    ["that it lies within", "My home is Oslo since 2015."],
  ])("only flags a later claim on the period of a memory %s", async (_, first) => {
    const { ana } = await openScripted();
    await say(ana, first, on("2023-03-01"));
    await say(ana, "My home is Bergen since 2019.", on("2024-03-01"));
    expect((await conflictsIn(ana)).flat().toSorted()).toEqual([BERGEN, OSLO]);
  });

  it("does not choose between the user's own acts", async () => {
    const { annals, ana } = await openScripted();
    await ana.correct((await ana.remember("One")).id, OSLO);
    await ana.correct((await ana.remember("Two")).id, BERGEN);
    await annals.idle();
    expect(await conflictsIn(ana)).toEqual([[OSLO, BERGEN]]);
  });

  it("carries a correction to an older copy that arrives later", async () => {
    const { ana } = await openScripted();
    await ana.correct((await ana.remember(OSLO)).id, "Lives on a boat");
    const { saved } = await say(ana, OSLO, on("2020-01-01"));
    expect(saved).toMatchObject([{ status: "retired" }]);
    await say(ana, OSLO);
    expect(await conflictsIn(ana)).toEqual([["Lives on a boat", OSLO]]);
  });

  it("lets what the user updated change back, and keeps each period", async () => {
    const { annals, ana } = await openScripted({ clock: clockAt("2026-01-01") });
    const { id } = await ana.remember(OSLO, { validFrom: "2015" });
    await ana.correct(id, BERGEN, { as: "update", validFrom: "2020" });
    await annals.idle();
    await ana.remember(OSLO);
    await annals.idle();
    expect(await currentTexts(ana)).toEqual([OSLO]);
    expect([await homeIn(ana, "2017"), await homeIn(ana, "2022")]).toEqual([[OSLO], [BERGEN]]);
  });

  it("joins two tellings of what has ended", async () => {
    const { annals, ana } = await openScripted();
    for (const _ of range(2)) await ana.remember(OSLO, { validTo: "2020" });
    await annals.idle();
    expect(await homeIn(ana, "2019")).toEqual([OSLO]);
  });
});

it("shows both sides of a contradiction until it is resolved", async () => {
  const { annals, ana } = await openScripted();
  const sides = ["My birthplace is Oslo.", "My birthplace is Bergen."];
  for (const side of sides) await say(ana, side);
  await annals.idle();
  const [[oslo, bergen]] = await ana.conflicts();
  expect((await ana.context("Oslo")).text).toMatch(/not resolved:\n.*Oslo.* or .*Bergen/);
  expect(await profileOf(ana)).toEqual([]);

  await ana.resolve(oslo.id, bergen.id);
  await annals.idle();
  expect([await conflictsIn(ana), await profileOf(ana)]).toEqual([[], [sides[0]]]);
  expect((await ana.context("birthplace")).text).not.toContain("Bergen");
});

describe("an import", () => {
  it("is read newest first, and each fact ends where the next began", async () => {
    const { annals, ana, extractor } = await openScripted();
    const said = [
      ["2023-01-01", BERGEN, "Thanks."],
      ["2021-01-01", OSLO],
      ["2025-01-01", BODO],
    ];
    await ana.import([claudeExport(said)]);
    await annals.idle();
    expect(texts(extractor.calls)).toEqual([BODO, BERGEN, "Thanks.", OSLO]);
    const homes = await Promise.all(["2022", "2024", "2026"].map((year) => homeIn(ana, year)));
    expect(homes).toEqual([[OSLO], [BERGEN], [BODO]]);
  });

  it("retires no later fact and none that the user made, and erases nothing", async () => {
    const clock = clockAt("2022-01-01");
    const { annals, ana } = await openScripted({ clock });
    await ana.correct((await ana.remember("My pet is Max.")).id, "My pet is Rex.");
    clock.set("2026-01-01");
    await say(ana, "My pet is Rex.", on("2022-06-01"));
    await say(ana, BODO);
    const said = ["No, my home is Oslo.", "No, my pet is Bo.", "Forget my pet.", "Forget that."];
    await ana.import([claudeExport([["2024-01-01", ...said]])]);
    await annals.idle();
    expect(await currentTexts(ana)).toEqual([BODO, "My pet is Bo.", "My pet is Rex."]);
    expect(await conflictsIn(ana)).toEqual([["My pet is Rex.", "My pet is Bo."]]);
  });

  it("is judged against memories that the index has yet to reach", async () => {
    const { annals, ana } = await openScripted({ summariser: false, extractor: false });
    const chats = range(300).map((n) => [`${1700 + n}-01-01`, ...range(9).map(String)]);
    const memories = { conversations_memory: OSLO, memory_files: [{ path: "/a", content: OSLO }] };
    await ana.import([file("memories.json", [memories])]);
    await ana.import([claudeExport(chats)]);
    await annals.idle();
    expect(await currentTexts(ana)).toEqual([OSLO]);
  });

  it("lets Claude's memory files win over its older prose", async () => {
    const { annals, ana } = await open();
    await ana.import([sample("claude-manifest")]);
    await annals.idle();
    const current = (await currentTexts(ana)).join("\n");
    for (const kept of ["Hobart", "hydrologist", "alpacas", "numbered trays", "flooded"]) {
      expect(current).toContain(kept);
    }
    expect(current + (await ana.profile()).text).not.toMatch(/Swansea|ostriches/);
  });
});
