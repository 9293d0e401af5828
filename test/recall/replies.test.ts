import { describe, expect, it } from "vitest";
import { assistant, system, user } from "../api/support.ts";
import { range } from "../engine/support.ts";
import { found, open } from "./support.ts";

const SAID = user("I live in Oslo.", { id: "said" });
const REPLY = assistant("Since you live in Oslo, bring a coat.");
const SOURCES = [{ conversation: "c", messageId: "said" }];

const tool = (n: number) => ({ role: "tool", content: `Forecast ${n}` });

describe.each([
  ["tool output", [tool(0)]],
  ["much tool output", range(40).map(tool)],
  ["a system prompt", [system("Be brief.")]],
  ["another reply", [assistant("Let me look."), tool(0)]],
])("a reply that follows %s", (_, between) => {
  it.each([
    ["in one call", [[SAID, ...between, REPLY]]],
    ["one by one", [SAID, ...between, REPLY].map((message) => [message])],
  ])("goes with the fact that it answers, observed %s", async (__, calls) => {
    const { ana } = await open();
    for (const messages of calls) await ana.observe({ conversation: "c", messages });
    const { id } = await ana.remember("Lives in Oslo", { sources: SOURCES });
    expect((await ana.context("coat")).text).toContain("Oslo");

    const corrected = await ana.correct(id, "Lives in Bergen");
    expect((await ana.context("coat")).text).not.toContain("Oslo");
    await ana.forget(corrected.id);
    expect(await found(ana, "coat")).toEqual([]);
  });
});

it("does not take an edit of an older message for the one that a reply answers", async () => {
  const { ana } = await open();
  for (const message of [user("Hi", { id: "hi" }), SAID, user("Hello", { id: "hi" }), REPLY])
    await ana.observe({ conversation: "c", messages: [message] });
  await ana.forget((await ana.remember("Lives in Oslo", { sources: SOURCES })).id);
  expect(await found(ana, "coat")).toEqual([]);
});

it("outdates a reply to words that an edit took back, and not the reply to the edit", async () => {
  const { ana } = await open();
  await ana.observe({ conversation: "c", messages: [SAID, REPLY] });
  await ana.remember("Lives in Oslo", { sources: SOURCES });
  const edited = [
    { ...SAID, content: "I live in Bergen." },
    assistant("Bring a raincoat to Bergen."),
  ];
  await ana.observe({ conversation: "c", messages: edited });
  const { text } = await ana.context("What should I bring?");
  expect(text).toContain("raincoat");
  expect(text).not.toContain("Oslo");

  await ana.observe({ conversation: "c", messages: [{ ...SAID, content: "I live in Bergen!" }] });
  expect((await ana.context("What should I bring?")).text).toContain("raincoat");
});

it("withholds a reply that comes with a forgotten message sent again", async () => {
  const { ana } = await open();
  await ana.observe({ conversation: "c", messages: [SAID] });
  await ana.remember("Lives in Oslo", { sources: SOURCES });
  await ana.forgetMessage("c", "said");
  await ana.observe({ conversation: "c", messages: [SAID, REPLY] });
  expect(await found(ana, "coat")).toEqual([]);
});
