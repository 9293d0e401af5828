import { describe, expect, it } from "vitest";
import { loadTagger } from "../../src/adapters/english/tagger.ts";
import { onDeviceExtractor } from "../../src/adapters/extractors/on-device/index.ts";
import { datesIn } from "../../src/domain/wording/dates.ts";
import { ownWords } from "../../src/domain/wording/own-words.ts";

const saidAt = "2023-06-08T10:00:00Z";

async function facts(message: string, previous?: string) {
  const before = previous ? [{ role: "assistant" as const, text: previous }] : [];
  const findings = await onDeviceExtractor().extract(
    { text: ownWords(message), saidAt, before },
    { signal: new AbortController().signal },
  );
  return findings.flatMap((finding) => (finding.type === "fact" ? [finding.text] : []));
}

describe("figures stay with what they count", () => {
  it.each([
    [
      "I've been learning the oboe - it's already been 5 weeks!",
      "I've been learning the oboe for 5 weeks now.",
    ],
    ["I bought a new fern, which brings my plant count to 14.", "My plant count is now 14."],
    [
      "I've been playing in a darts league, we're 4-1 so far.",
      "I've been playing in a darts league; we're 4-1 so far.",
    ],
  ])("in %j", async (message, fact) => expect(await facts(message)).toContain(fact));
});

it.each([
  "Shellfish gives me a rash.",
  "My iguana Pickle eats kale.",
  "My cousin Odile breeds newts.",
  "I applied for a job at a bakery.",
  "I hope to open a bakery.",
])("keeps %j", async (message) => expect(await facts(message)).toEqual([message]));

it.each([
  ["Have you ever been to Peru?", "No, not yet.", "I have not been to Peru."],
  [
    "How long have you lived in Ghent?",
    "It's been six years.",
    "I have lived in Ghent for six years.",
  ],
  ["What is your favourite cheese?", "Oh, it's definitely Comte.", "My favourite cheese is Comte."],
])("completes the answer to %j", async (question, answer, fact) => {
  expect(await facts(answer, question)).toEqual([fact]);
});

it.each([
  ["No, not yet.", "Have you checked the fuse?"],
  ["I want to see an example.", "What would you like next?"],
  ["This error makes me sick.", undefined],
  ["My character Aldric hates goblins.", undefined],
  ["Set it to a waltz:\n\nI am a sailor and I live in Cork", undefined],
  ["I've sailed these seas for ten years.", 'The captain frowns. "Who goes there?"'],
])("saves nothing from %j", async (message, previous) => {
  expect(await facts(message, previous)).toEqual([]);
});

it.each(["I booked a cabin in October", "I was in Rome on March 3rd and 9th"])(
  "leaves the doubtful time in %j alone",
  (text) => expect(datesIn(text, { saidAt })).toEqual({ text }),
);

it("reads two days in a row as a range", () => {
  expect(datesIn("I was in Rome on March 3rd and 4th", { saidAt })).toMatchObject({
    validFrom: "2023-03-03",
    validTo: "2023-03-04",
  });
});

it("gives every token a lemma", async () => {
  const tokens = (await loadTagger())("I cannot go, so dont ask").flat();
  expect(tokens.filter(({ lemma }) => !lemma)).toEqual([]);
});
