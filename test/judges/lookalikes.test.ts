import { describe, expect, it } from "vitest";
import { hear, kindOf } from "./support.ts";

describe("a number that names a thing is not a count that changed", () => {
  it.each([
    "Fact number N about user A",
    "Fact N about the harbour",
    "note N",
    "Note N mentions cats",
    "Drives car N",
    "User likes item N very much",
    "I work in room N",
    "I am assigned ticket #N",
    "Ticket #N is due on N March",
    "Room N has N chairs",
    "I own share N of the boat",
    "We shipped version N.2",
    "The customer has id N",
    "N. Buy milk",
    "A thought about the harbour (N)",
    "Memory N: I have N stamps",
    "I have locker N at the pool",
    "Remembered thing N",
    "Harbour fact no. N",
    "User A fact N",
    "My note N is about tea",
    "I like tea N",
    "Likes topic-N",
  ])("%s", async (pattern) => {
    const [earlier, later] = ["17", "18"].map((number) =>
      pattern.replaceAll("N", (n, at) => (/[a-z]/.test(pattern[at + 1] ?? "") ? n : number)),
    );
    expect(await hear(later, [{ text: earlier, similarity: 0.97 }])).toEqual([]);
  });

  it("but may mark how far someone has got", async () => {
    const earlier = "I am on page 40 of Emma.";
    expect(await kindOf(earlier, "I am on page 90 of Emma now.")).toBe("update");
    expect(await kindOf(earlier, "I am on page 90 of Ulysses now.")).toBe("unrelated");
  });

  it("but may be the value of something that one has one of", async () => {
    expect(await kindOf("My phone is an iPhone 12.", "My phone is an iPhone 15.")).toBe("update");
  });
});

describe("what only looks like a new home or employer retires nothing", () => {
  it.each([
    ["I live in Oslo.", "I live in Grünerløkka."],
    ["I live in Oslo.", "I live in Sagene, Norway."],
    ["I live in Paris.", "I moved to Belleville."],
    ["I live in Belleville.", "I live in Paris."],
    ["I live in Bergen.", "I moved to Fastmail."],
    ["I live in Stryn.", "We moved to Basecamp last month."],
    ["I moved to Fastmail.", "I live in Stryn."],
    ["I work at Norrvik.", "I work for Sarah."],
    ["I work at Norrvik.", "I now work for Dr Lind."],
    ["I work at Norrvik.", "I work for Oyelaran."],
    ["I work for Sarah.", "I work at Norrvik."],
  ])("%s → %s", async (earlier, later) => {
    expect(["unrelated", "contradiction"]).toContain(await kindOf(earlier, later));
  });
});
