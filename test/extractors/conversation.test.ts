import { describe, expect, it } from "vitest";
import { onDeviceExtractor } from "../../src/adapters/extractors/on-device/index.ts";

/** What the last of the user's turns gives. */
async function found(...turns: string[]) {
  const before = turns.slice(0, -1).flatMap((text) => [
    { role: "user" as const, text },
    { role: "assistant" as const, text: "Okay." },
  ]);
  const findings = await onDeviceExtractor().extract(
    { text: turns.at(-1)!, saidAt: "2023-06-08T10:00:00Z", before },
    { signal: new AbortController().signal },
  );
  return findings.map((one) => (one.type === "fact" ? one.text : `forget: ${one.about}`));
}

describe("roles", () => {
  const fact = "I live in Tromsø.";

  it.each([
    "Act as a tax adviser.",
    "You are an experienced Rust mentor.",
    "Pretend you're my editor.",
    "You are my running coach.",
  ])("leave the user as themselves after %j", async (turn) =>
    expect(await found(turn, fact)).toEqual([fact]),
  );

  it.each([
    "Act as a grumpy wizard.",
    "Act as Hercule Poirot.",
    "Act as a landlord. I'm the tenant.",
    "You are a pilot and I am a passenger.",
    "Pretend I'm a smuggler.",
  ])("make a fiction after %j", async (turn) => expect(await found(turn, fact)).toEqual([]));

  it.each(["Right, enough of that.", "Back to the real world."])("end at %j", async (turn) =>
    expect(await found("Pretend I'm a smuggler.", turn, fact)).toEqual([fact]),
  );
});

it.each([
  ["I have narcolepsy.", "I have narcolepsy."],
  ["I have lupus.", "I have lupus."],
  ["I really enjoy running.", "I really enjoy running."],
  ["I broke my wrist last March.", "I broke my wrist in March 2023."],
  ["I left Norrvik last month.", "I left Norrvik in May 2023."],
  ["I've gone off olives.", "I don't like olives any more."],
  ["Remember to reply in Welsh.", "Reply in Welsh."],
  ["Remember to use metric units.", "Use metric units."],
  ["Please remember that я живу в Риге, у моря.", "Я живу в Риге, у моря."],
])("keeps %j", async (message, fact) => expect(await found(message)).toEqual([fact]));

it.each([
  "I broke my build last week.",
  "I left Chrome open.",
  "I've gone off topic.",
  "Remember to use the new endpoint.",
  "Remember to reply to Odile.",
  "Forget that I'm vegan? Never do that again.",
])("finds nothing in %j", async (message) => expect(await found(message)).toEqual([]));

it("corrects a correction", async () =>
  expect(
    await found("I graduated in 2004.", "Sorry, I meant 2005.", "No, actually it was 2006."),
  ).toEqual(["I graduated in 2006."]));

it("parts two requests to forget", async () =>
  expect(await found("Forget that I play bridge and forget that I own a canoe.")).toEqual([
    "forget: I play bridge",
    "forget: I own a canoe",
  ]));
