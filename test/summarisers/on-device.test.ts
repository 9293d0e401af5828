import { expect, it } from "vitest";
import { onDeviceSummariser } from "../../src/adapters/summarisers/on-device.ts";

const options = { signal: new AbortController().signal };

/** The user speaks first, and then they take turns. */
const summaryOf = (...texts) =>
  onDeviceSummariser().conversation(
    { turns: texts.map((text, index) => ({ role: index % 2 ? "assistant" : "user", text })) },
    options,
  );

it("keeps the user's telling sentences in order, without small talk or repeats", async () => {
  const summary = await summaryOf(
    "Hi there! I'm planning three days in Lisbon with my son.",
    "Lisbon has a fine aquarium, and Sintra is near.",
    "Sounds great. Is the aquarium open on Mondays?",
    "The aquarium is open daily.",
    "Is the aquarium open on Mondays? Thanks!",
  );
  expect(summary).toBe(
    "I'm planning three days in Lisbon with my son. Is the aquarium open on Mondays?",
  );
});

it("finds a second topic at the end of a long, repetitive conversation", async () => {
  const asides = Array.from({ length: 40 }, (_, n) => [
    `Aside a${n}x mentions b${n}y briefly.`,
    "Noted.",
  ]);
  const summary = await summaryOf(
    ...asides.flat(),
    "My sourdough starter smells of acetone.",
    "A sourdough starter that smells of acetone is hungry.",
  );
  expect(summary).toContain("My sourdough starter smells of acetone.");
  expect(summary.length).toBeLessThanOrEqual(400);
});

it("shortens a sentence that runs on, and leaves out code", async () => {
  const summary = await summaryOf(
    `\`\`\`\nconst hidden = 1;\n\`\`\`\nFix ${"the parser and ".repeat(99)}`,
  );
  expect(summary).toMatch(/^Fix the parser.{100,190}…$/);
});

it("works in scripts without spaces", async () => {
  expect(await summaryOf("我下个月要去杭州出差。", "好的。")).toBe("我下个月要去杭州出差。");
});

it("says nothing of a conversation that holds nothing", async () => {
  expect(await summaryOf()).toBe("");
  expect(await summaryOf("Hello!", "Lisbon is lovely.", "OK, thanks")).toBe("");
});

it("leaves each memory its own profile line", async () => {
  const memories = [{ text: "I ski", kind: "fact", isImported: false }];
  expect(await onDeviceSummariser().profile(memories, options)).toEqual([]);
});
