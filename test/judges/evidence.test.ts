import { describe, expect, it } from "vitest";
import { NOTES } from "./notes.ts";
import { hear, kindOf } from "./support.ts";

const near = (text) => ({ text, similarity: 0.55 });

describe("texts on one topic that the exact rules cannot read", () => {
  it.each([
    ["My cousin lends me her kayak.", "I wish I had a cousin."],
    ["I rowed across the fjord with my terrier.", "I have always wanted a terrier."],
    ["I sculpt when the light is good.", "I try to avoid sculpting."],
    ["Basil is my favourite.", "My favourite herb is dill."],
    ["I only drink water.", "I drink cider."],
    ["I spent the weekend at the observatory.", "Actually I have never been there."],
  ])("are flagged when at odds: %s → %s", async (earlier, later) => {
    expect(await kindOf(near(earlier), later)).toBe("contradiction");
  });

  it.each([
    ["I drink cocoa.", "I don't drink cocoa at night."],
    ["I like cheese.", "I don't like blue cheese."],
    ["I booked the ferry to Kiel.", "I haven't booked the hotel in Kiel."],
    ["My niece is 7.", "My niece doesn't eat leeks."],
    ["I collect fossils.", "My brother hates fossils."],
    ["I never eat eel.", "I hate eel."],
  ])("are left when both can hold: %s → %s", async (earlier, later) => {
    expect(await kindOf(near(earlier), later)).toBe("unrelated");
  });
});

it("retires none of a team's notes, and flags under 1% of their pairs", async () => {
  const verdicts = [];
  for (const [i, note] of NOTES.entries())
    verdicts.push(...(await hear(note, NOTES.slice(0, i).map(near))));
  expect(verdicts.filter(({ kind }) => kind !== "contradiction")).toEqual([]);
  expect(verdicts.length).toBeLessThan((NOTES.length * (NOTES.length - 1)) / 200);
});

it("updates a range or a score, which is no label", async () => {
  expect(
    await kindOf("I've spent 3-4 hours on the quilt so far.", "I've spent 8-9 hours on the quilt."),
  ).toBe("update");
});
