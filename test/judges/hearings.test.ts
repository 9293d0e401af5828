import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { onDeviceJudge } from "../../src/adapters/judges/on-device/index.ts";
import { ONE_LIFE } from "./one-life.ts";
import { hear, imported, kindOf } from "./support.ts";

const outcomes = async (...hearing) =>
  (await hear(...hearing)).map(({ candidate, kind }) => [candidate, kind]);

describe("the facts of one life", () => {
  it("are never retired and hardly ever flagged, however similar an embedder finds them", async () => {
    const wrong = [];
    for (const memory of ONE_LIFE) {
      const others = ONE_LIFE.filter((text) => text !== memory);
      const verdicts = await hear(
        memory,
        others.map((text) => ({ text, similarity: 0.99 })),
      );
      wrong.push(...verdicts.map(({ candidate, kind }) => [others[candidate], memory, kind]));
    }
    expect(wrong.filter(([, , kind]) => kind !== "contradiction")).toEqual([]);
    // Each fact meets eight others in use, so this is under 1% of those pairs.
    expect(wrong.length).toBeLessThanOrEqual(8);
  });
});

describe("a hearing", () => {
  it("rules on each candidate, with a reason", async () => {
    const verdicts = await hear("I live in Oslo.", [
      "I like Oslo.",
      "I live in Bergen.",
      "Lives in Oslo",
    ]);
    expect(verdicts).toEqual([
      { candidate: 1, kind: "update", reason: "The later one gives a new home." },
      { candidate: 2, kind: "duplicate", reason: "The later one says all that the earlier does." },
    ]);
  });

  it("takes the order from the candidate, when an import brings something older", async () => {
    const newer = (text) => [{ text, isOlder: false }];
    expect(await outcomes("I have a car.", newer("I sold my car."))).toEqual([[0, "update"]]);
    expect(await outcomes("I have a dog called Rex.", newer("I have a dog."))).toEqual([]);
  });

  it("stops when it is cancelled", async () => {
    const claim = { text: "I ski.", kind: "fact", isImported: false };
    const hearing = { memory: claim, candidates: [{ ...claim, isOlder: true }] };
    await expect(onDeviceJudge().judge(hearing, { signal: AbortSignal.abort() })).rejects.toThrow(
      "aborted",
    );
  });

  it("finds any text to be a duplicate of itself, whatever it holds", async () => {
    const word = fc.constantFrom(...ONE_LIFE.join(" ").split(" "), "cannot", "dont", "?", "-", "(");
    const texts = fc.oneof(
      fc.string({ unit: "grapheme" }),
      fc.array(word).map((words) => words.join(" ")),
    );
    await fc.assert(
      fc.asyncProperty(texts, texts, async (text, other) => {
        expect((await outcomes(text, [text, other]))[0]).toEqual([0, "duplicate"]);
      }),
      { numRuns: 500 },
    );
  });

  it("retires a long document only for a copy of it", async () => {
    const long = "I live in Bergen. ".repeat(200);
    expect(await kindOf(long, "I moved to Oslo.")).toBe("unrelated");
    expect(await kindOf(long, long)).toBe("duplicate");
  });
});

describe("dates", () => {
  it("keep two events in the same words apart", async () => {
    const ran = (occurredAt) => ({ text: "I ran a marathon.", occurredAt });
    const said = (saidAt) => ({ text: "I ran a marathon yesterday.", saidAt });
    expect(await kindOf(ran("2023-05-07"), ran("2024-05-05"))).toBe("unrelated");
    expect(await kindOf(ran("2023"), ran("2023-05-07"))).toBe("duplicate");
    expect(await kindOf(said("2023-05-08T09:00:00Z"), said("2024-05-06T09:00:00Z"))).toBe(
      "unrelated",
    );
  });

  it("let facts of different periods stand", async () => {
    const then = { text: "I live in Bergen.", validTo: "2019" };
    expect(await kindOf(then, { text: "I live in Oslo.", validFrom: "2021" })).toBe("unrelated");
  });

  it("keep an old move from replacing a newer home", async () => {
    const home = { text: "I live in Bergen.", saidAt: "2024-03-01T09:00:00Z" };
    expect(await kindOf(home, "I moved to Oslo in 2010.")).toBe("contradiction");
    expect(await kindOf(home, "I moved to Oslo in 2025.")).toBe("update");
  });

  it.each([
    ["in the week of 21 December 2026", "2026-12", "update"],
    ["in November 2026", "2026-11", "update"],
    ["in March 2026", "2026-03", "contradiction"],
    ["in 2026", "2026", "contradiction"],
  ])("weigh a move %s against a home given at New Year", async (words, occurredAt, kind) => {
    const home = { text: "I live in Bergen.", saidAt: "2027-01-02T09:00:00Z" };
    expect(await kindOf(home, { text: `I moved to Oslo ${words}.`, occurredAt })).toBe(kind);
  });
});

describe("another assistant's notes", () => {
  const named = imported("Philippa lives in Swansea.");

  it("may call the user by name, and then drop the subject", async () => {
    expect(await kindOf(named, imported("Lives in Hobart"))).toBe("update");
  });

  it("are only flagged against the user's own words, until the name is known", async () => {
    expect(await outcomes("I live in Oslo.", [named])).toEqual([[0, "contradiction"]]);
    expect(await outcomes("I live in Oslo.", [named, "My name is Philippa."])).toEqual([
      [0, "update"],
    ]);
    expect(await outcomes("I live in Oslo.", [named, "My name is Ana."])).toEqual([]);
  });

  it("are left alone when the name may be someone else's", async () => {
    const [moved, tom] = [imported("Lives in Hobart"), imported("Tom lives in Leeds.")];
    expect(await outcomes(moved, [tom, imported("Tom is the user's brother.")])).toEqual([]);
    expect(await outcomes(moved, [tom, named])).toEqual([]);
  });

  it("may name the user more than once", async () => {
    const notes = [named, imported("Philippa has a dog.")];
    expect(await outcomes(imported("Lives in Hobart"), notes)).toEqual([[0, "update"]]);
  });
});

describe("a correction", () => {
  const held = [
    "I live in Bergen.",
    "I work in Bergen.",
    "I play the viola.",
    "I like tea.",
    "I like jazz.",
    "My sister's name is Ana.",
  ];

  it.each([
    ["I live in Oslo.", "", 0],
    ["I live in Oslo.", "Bergen", 0],
    ["I play the violin.", "the viola", 2],
    ["I play the violin.", "", 2],
    ["I like coffee.", "tea", 3],
    ["I don't like jazz.", "", 4],
    ["My sister's name is Anna.", "", 5],
  ])("%s (not %j) replaces only the memory meant", async (text, wrong, meant) => {
    expect(await outcomes(text, held, wrong)).toEqual([[meant, "update"]]);
  });

  it.each([
    ["I like opera.", ""],
    ["I have two cats.", ""],
    ["I like coffee.", "cocoa"],
    ["I play chess on Sundays with my neighbour.", ""],
  ])("%s (not %j) replaces nothing, since it is unclear", async (text, wrong) => {
    expect(await outcomes(text, held, wrong)).toEqual([]);
  });

  it("does not take one liking for another without words for what was wrong", async () => {
    expect(await outcomes("I like coffee.", ["I like jazz."], "")).toEqual([]);
  });

  it("does not reach a memory that came after it", async () => {
    expect(
      await outcomes("I live in Oslo.", [{ text: "I live in Bergen.", isOlder: false }], ""),
    ).toEqual([]);
  });
});

describe("whole turns of a chat", () => {
  it("are updated by a later turn", async () => {
    const [earlier, later] = [
      "Any tips for framing them? I have 40 maps in my collection.",
      "Thanks! I now have 45 maps in my collection. Where can I buy a chest?",
    ];
    expect(await kindOf(earlier, later)).toBe("update");
  });

  it("are flagged when one denies what the other speaks of", async () => {
    expect(
      await kindOf("Oh yes, I paint in the shed most evenings!", "Ugh, I hate painting."),
    ).toBe("contradiction");
  });

  it("use similarity to tell what a pronoun means, and then only flag", async () => {
    const earlier = (similarity) => ({ text: "Wow, I adore sushi!", similarity });
    expect(await kindOf(earlier(0.5), "No, I hate it.")).toBe("contradiction");
    expect(await kindOf(earlier(0.1), "No, I hate it.")).toBe("unrelated");
  });
});
