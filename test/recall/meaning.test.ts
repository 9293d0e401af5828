import { describe, expect, it } from "vitest";
import { passagesOf } from "../../src/projections/text/passages.ts";
import { found, open, say, topicEmbedder } from "./support.ts";

const embedder = topicEmbedder(/pet|greyhound/, /food|shellfish/);

describe("recall by meaning", () => {
  it("finds a text that shares no word with the query, and leaves out the unrelated", async () => {
    const { annals, ana } = await open({ embedder });
    await ana.remember("Has a greyhound");
    await ana.remember("Avoids shellfish");
    await annals.idle();
    expect(await found(ana, "any pets?")).toEqual(["Has a greyhound"]);
  });

  it("finds the end of a long message, and returns that part", async () => {
    const { annals, ana } = await open({ embedder });
    await say(
      ana,
      "c",
      `${"The committee met and discussed the budget. ".repeat(500)}I got a greyhound.`,
    );
    await annals.idle();
    const [text] = await found(ana, "any pets?");
    expect(text).toMatch(/^… .{0,800}I got a greyhound\.$/);
  });

  it("gives each message its own vector, though they are embedded in batches of like length", async () => {
    const { annals, ana } = await open({ embedder });
    const turns = Array.from({ length: 120 }, (_, n) => `Note ${n}${" and so on".repeat(n % 9)}`);
    await say(ana, "c", ...turns.with(3, "A greyhound".padEnd(200, ".")).with(110, "No shellfish"));
    await annals.idle();
    expect(await found(ana, "any pets?")).toEqual([expect.stringMatching(/^A greyhound/)]);
    expect(await found(ana, "any food?")).toEqual(["No shellfish"]);
  });

  it("does not bury what is not embedded yet", async () => {
    const { annals, ana } = await open({ embedder });
    for (let n = 0; n < 20; n++) await ana.remember(`pet fact ${n}`);
    await annals.idle();
    await ana.remember("The pet is called Pembleton");
    expect((await found(ana, "pet Pembleton"))[0]).toBe("The pet is called Pembleton");
  });
});

describe("passages", () => {
  it.each([
    ["prose", "A sentence of a few words. ".repeat(300)],
    ["text without stops", "word ".repeat(3000)],
    ["one endless word", "x".repeat(10_000)],
    ["Chinese", "我下个月要去杭州出差。".repeat(200)],
    ["emoji", "🐝".repeat(2000)],
  ])("hold all of %s, in short well-formed pieces", (_, text) => {
    const passages = passagesOf(text);
    expect(passages.join("")).toBe(text);
    expect(passages.length).toBeGreaterThan(5);
    expect(passages.every((passage) => passage.isWellFormed() && passage.length <= 1100)).toBe(
      true,
    );
  });
});
