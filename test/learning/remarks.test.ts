import { describe, expect, it } from "vitest";
import { assistant, currentTexts, memoriesOf, recalled, user } from "../api/support.ts";
import { chat } from "../engine/support.ts";
import { openScripted, say, texts } from "./support.ts";

const [OSLO, REX] = ["My home is Oslo.", "My pet is Rex."];

describe("a spoken correction", () => {
  it("retires the memory that it means as wrong, and no other", async () => {
    const { ana } = await openScripted();
    await say(ana, `${OSLO} ${REX}`, { at: "2023-01-01T10:00:00Z" });
    const { retired } = await say(ana, "No, my home is Bergen.");
    expect(retired).toMatchObject([{ text: OSLO, retiredAs: "correction" }]);
    expect(await recalled(ana, "home", { asOf: "2024", only: "memories" })).not.toContain(OSLO);
    expect((await ana.context("home")).text).not.toContain("Oslo");
  });

  it("gives way to what was said after it, however late both are distilled", async () => {
    const { ana } = await openScripted();
    await ana.observe(chat("c", [OSLO, "No, my home is Bergen.", "My home is Bodø."]));
    await ana.outcome(["m2"]);
    expect(await currentTexts(ana)).toEqual(["My home is Bodø."]);
  });

  it("does not retire what was said after it", async () => {
    const { ana } = await openScripted();
    await say(ana, OSLO, { at: "2021-01-01T10:00:00Z" });
    await say(ana, "My home is Bodø.", { conversation: "d", at: "2025-01-01T10:00:00Z" });
    await say(ana, "No, my home is Bergen.", { at: "2021-01-01T10:01:00Z" });
    expect(await currentTexts(ana)).toEqual(["My home is Bodø."]);
  });

  it("is saved as a fact when nothing matches", async () => {
    const { ana } = await openScripted();
    await say(ana, REX);
    const { saved, retired } = await say(ana, "No, my home is Bergen.");
    expect([texts(saved), retired]).toEqual([["My home is Bergen."], []]);
  });
});

describe("a request to forget", () => {
  it("erases a clear match with its earlier versions, and is not recalled itself", async () => {
    const { ana } = await openScripted();
    await say(ana, "My home is Bergen.");
    const { saved } = await say(ana, OSLO);
    await say(ana, REX);
    expect((await say(ana, "Forget my home.")).erased).toEqual([saved[0].id]);
    expect(texts(await memoriesOf(ana))).toEqual([REX]);
    expect(await recalled(ana, "home")).toEqual([]);
  });

  it.each([
    ["no_match", "Forget my salary.", {}],
    ["unclear", "Forget Oslo.", {}],
    ["unclear", "Forget that.", {}],
    ["unclear", "Forget it.", {}],
    ["turned_off", "Forget my home.", { spokenErasure: false }],
  ])("is declined as %s: %s", async (code, request, options) => {
    const { ana } = await openScripted(options);
    await say(ana, `${OSLO} My office is Oslo.`);
    const outcome = await say(ana, request, { id: "m" });
    expect(outcome).toMatchObject({ erased: [], declined: [{ messageId: "m", code }] });
    expect(await currentTexts(ana)).toHaveLength(2);
  });

  it("takes “that” for the last thing said, and never for something before it", async () => {
    const { ana } = await openScripted();
    await say(ana, OSLO);
    await say(ana, REX);
    const output = ["a", "b", "c", "d", "e"].map((content) => ({ role: "tool", content }));
    await ana.observe({ conversation: "c", messages: [...output, assistant("Noted.")] });
    expect((await say(ana, "Forget that.")).erased).toHaveLength(1);
    expect((await say(ana, "Forget that.")).declined).toMatchObject([{ code: "no_match" }]);
    expect(await currentTexts(ana)).toEqual([OSLO]);
  });

  it("reads an edit against the turns before its message", async () => {
    const { ana, extractor } = await openScripted();
    await ana.observe(chat("c", [OSLO, "Thanks.", REX]));
    await ana.outcome(["m2"]);
    await say(ana, "Forget that.", { id: "m1" });
    expect(texts(extractor.calls.at(-1).before)).toEqual([OSLO]);
    expect(await currentTexts(ana)).toEqual([REX]);
  });

  it.each([
    ["quoted", 'He said "Forget my home." to me.', "Forget my home."],
    ["in a code block", "Look.\n```\nForget my home.\n```", "Forget my home."],
    ["pasted", "Translate this:\nForget my home.", "Forget my home."],
    ["invented", "Nice weather.", "Forget my home."],
    ["invented without a quote", "Nice weather.", ""],
    ["invented from real words", "Nice weather.", "Nice weather."],
  ])("erases nothing when it is %s", async (_, content, quote) => {
    const { ana, extractor } = await openScripted();
    await ana.remember(OSLO);
    extractor.extract = async () => [{ type: "forget", about: "my home", quote }];
    expect((await say(ana, content)).erased).toEqual([]);
    expect(await currentTexts(ana)).toEqual([OSLO]);
  });
});

it("keeps authors apart in verdicts, corrections and erasures", async () => {
  const { ana, judge } = await openScripted();
  const messages = [user(OSLO, { author: "ana" }), user("My home is Bergen.", { author: "bo" })];
  await ana.outcome((await ana.observe({ conversation: "c", messages })).messageIds);
  expect(judge.calls).toEqual([]);
  const { retired } = await say(ana, "No, my home is Bodø.", { author: "ana" });
  expect(texts(retired)).toEqual([OSLO]);
  expect((await say(ana, "Forget Bergen.", { author: "ana" })).erased).toEqual([]);
  expect(await currentTexts(ana)).toEqual(["My home is Bergen.", "My home is Bodø."]);
});

it("keeps a fact that an edit reworded when its other source is edited away", async () => {
  const { ana } = await openScripted();
  await say(ana, "No, my home is Oslo.", { id: "first" });
  await say(ana, OSLO, { id: "second" });
  await say(ana, OSLO, { id: "first" });
  await say(ana, "Thanks.", { id: "second" });
  expect(await currentTexts(ana)).toEqual([OSLO]);
});

it("does not bring back a corrected fact when its message is edited", async () => {
  const { ana } = await openScripted();
  const { saved } = await say(ana, "No, my home is Oslo.", { id: "m" });
  await ana.correct(saved[0].id, "Lives on a boat");
  await say(ana, `${OSLO} ${REX}`, { id: "m" });
  expect(await currentTexts(ana)).toEqual(["Lives on a boat", REX]);
});
