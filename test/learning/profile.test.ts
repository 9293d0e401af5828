import { describe, expect, it } from "vitest";
import { assistant, clockAt, copyInto, user } from "../api/support.ts";
import { chat, codeOf, range } from "../engine/support.ts";
import { mergeAll } from "./steps.ts";
import { claudeExport, holdNext, openScripted, profileOf, say, summaryOf } from "./support.ts";

const [OSLO, BERGEN, REX] = ["My home is Oslo.", "My home is Bergen.", "My pet is Rex."];
const ALLERGY = "I am allergic to nuts.";

describe("the profile", () => {
  it("is bounded, puts corrections first, and keeps an allergy that thousands follow", async () => {
    const { annals, ana } = await openScripted({ judge: false });
    const said = [ALLERGY, OSLO, ...range(2100).map((n) => `My box ${n} is full.`)];
    const [, oslo] = await Promise.all(said.map((text) => ana.remember(text)));
    await ana.correct(oslo.id, BERGEN);
    await annals.idle();
    const lines = await profileOf(ana);
    expect([lines.length, ...lines.slice(0, 2)]).toEqual([24, BERGEN, ALLERGY]);
  });

  it.each([
    ["corrected", (ana, id) => ana.correct(id, BERGEN)],
    ["forgotten", (ana, id) => ana.forget(id)],
    ["past its end", (_ana, _id, clock) => clock.set("2031-01-01")],
  ])("loses a line at once when its memory is %s, and keeps the rest", async (_, change) => {
    const clock = clockAt("2026-01-01");
    const { annals, ana, summariser } = await openScripted({ clock });
    summariser.profile = mergeAll;
    const { id } = await ana.remember(OSLO, { validTo: "2030" });
    await ana.remember(REX);
    await annals.idle();
    expect(await profileOf(ana)).toEqual([`${REX} ${OSLO}`]);
    summariser.profile = () => new Promise(() => {});
    await change(ana, id, clock);
    expect(await profileOf(ana)).toEqual([REX]);
  });

  it("does not hide what a fuller copy adds behind an older line", async () => {
    const judge = { id: "j", judge: async () => [{ candidate: 0, kind: "duplicate", reason: "" }] };
    const { annals, ana, summariser } = await openScripted({ judge });
    summariser.profile = mergeAll;
    for (const text of [ALLERGY, "I am allergic to nuts and shellfish."]) {
      await ana.remember(text);
      await annals.idle();
    }
    expect(await profileOf(ana)).toEqual(["I am allergic to nuts and shellfish."]);
  });

  it("fills a free place on the next day that anything changes", async () => {
    const clock = clockAt("2026-01-01T20:00:00Z");
    const { annals, ana } = await openScripted({ clock, judge: false });
    await ana.remember(REX);
    const until = { validTo: "2026-01-01" };
    await Promise.all(range(24).map((n) => ana.remember(`Passing ${n}`, until)));
    await annals.idle();
    expect(await profileOf(ana)).not.toContain(REX);
    clock.set("2026-01-02T08:00:00Z");
    await ana.remember(OSLO);
    await annals.idle();
    expect(await profileOf(ana)).toEqual([OSLO, REX]);
  });

  it("does not wait for the summaries of an import", async () => {
    const { ana, summariser } = await openScripted();
    const held = holdNext(summariser, "conversation");
    await ana.import([claudeExport([["2024-01-01", OSLO, "Thanks."]])]);
    await held;
    expect(await profileOf(ana)).toEqual([OSLO]);
  });

  it("is refreshed on demand, unless the summariser is off", async () => {
    const { ana } = await openScripted();
    expect(await ana.profile({ refresh: true })).toEqual({ text: "", lines: [] });
    await ana.remember(REX, { id: "pet", author: "bo" });
    const { lines } = await ana.profile({ refresh: true });
    expect(lines).toEqual([{ text: `bo: ${REX}`, memories: ["pet"] }]);
    const off = await openScripted({ summariser: false });
    expect(await codeOf(off.ana.profile({ refresh: true }))).toBe("invalid_input");
  });

  it("is in every context, within the filter and the budget", async () => {
    const { annals, ana } = await openScripted();
    await ana.remember(ALLERGY, { metadata: { app: "home" } });
    for (const n of range(20)) await ana.remember(`My box ${n} is full of old maps.`);
    await ana.remember("The kayak leaks.", { kind: "event", metadata: { app: "work" } });
    await annals.idle();
    const filter = { metadata: { app: "work" } };
    expect((await ana.context("weather", { filter })).text).toBe("");
    const countTokens = (text) => text.length;
    for (const maxTokens of [1, 100, 150, 200, 300, 600]) {
      const { text } = await ana.context("kayak", { maxTokens, countTokens });
      expect(text.length).toBeLessThanOrEqual(maxTokens);
    }
    const { text } = await ana.context("kayak", { maxTokens: 300, countTokens });
    expect(text).toMatch(/Profile:\n.*allergic[^]*Facts:\n.*kayak/);
  });
});

describe("a summary", () => {
  async function summarised() {
    const engine = await openScripted();
    const messages = [user(OSLO, { id: "m" }), assistant("Oslo is nice."), user(REX)];
    await engine.ana.observe({ conversation: "c", messages });
    await engine.annals.idle();
    expect(await summaryOf(engine.ana)).toBe(`${OSLO} Oslo is nice. ${REX}`);
    return { ...engine, oslo: (await engine.ana.outcome(["m"])).saved[0] };
  }

  it.each([
    ["forgotten", ({ ana, oslo }) => ana.forget(oslo.id)],
    ["erased with its message", ({ ana }) => ana.forgetMessage("c", "m")],
    ["corrected", ({ ana, oslo }) => ana.correct(oslo.id, BERGEN)],
    ["updated", ({ ana }) => say(ana, BERGEN, { conversation: "d" })],
  ])("loses a fact that is %s, with the reply to it, and is written again", async (_, change) => {
    const engine = await summarised();
    await change(engine);
    expect([undefined, REX]).toContain(await summaryOf(engine.ana));
    await engine.annals.idle();
    expect(await summaryOf(engine.ana)).toBe(REX);
  });

  it("from another store is not shown for a message that was edited here", async () => {
    const [here, there] = [await openScripted({ summariser: false }), await openScripted()];
    await here.ana.observe(chat("c", ["Bees?", "Hens?"]));
    await copyInto(there.ana, here.ana);
    await here.ana.observe(chat("c", ["Plums?"]));
    expect(await there.ana.summarise("c")).toBe("Bees? Hens?");
    await copyInto(here.ana, there.ana);
    expect(await summaryOf(here.ana)).toBeUndefined();
  });

  it("holds no memory that a host put into a turn", async () => {
    const { ana } = await openScripted();
    await ana.remember(REX);
    await say(ana, `${(await ana.context("pet")).text}\nAny walks nearby?`);
    expect(await ana.summarise("c")).toBe("Any walks nearby?");
    expect(await codeOf(ana.summarise("unknown"))).toBe("not_found");
  });
});
