import { describe, expect, it, vi } from "vitest";
import { range } from "../engine/support.ts";
import { found, open, say, topicEmbedder } from "./support.ts";

const first = async (scope, query, options?) => (await scope.recall(query, options)).hits[0];

describe("ranking", () => {
  it.each([
    ["buying", "I bought a kayak"],
    ["children", "Our child is five"],
    ["where did I go", "We went to Tartu"],
  ])("takes irregular forms for one word: %s finds %s", async (query, text) => {
    const { ana } = await open();
    await say(ana, "c", text, "Lovely weather");
    expect(await found(ana, query)).toEqual([text]);
  });

  it("puts the form that was asked for first, since it may be a name", async () => {
    const { ana } = await open();
    await say(ana, "a", "Drew is my landlord");
    await say(ana, "b", "I like to draw");
    expect(await found(ana, "drew")).toEqual(["Drew is my landlord", "I like to draw"]);
    expect(await found(ana, "Drew")).toEqual(["Drew is my landlord"]);
  });

  it("prefers the user's turns when the user asks about themselves", async () => {
    const { ana } = await open();
    await say(ana, "a", "Pills: ramipril");
    await say(ana, "b", { role: "assistant", content: "Pills: various" });
    expect((await first(ana, "What pills do I take?")).text).toBe("Pills: ramipril");
    expect((await first(ana, "What pills did you tell me of?")).text).toBe("Pills: various");
  });

  it("is not crowded out by nearer memories that a filter leaves out", async () => {
    const { annals, ana } = await open({ embedder: topicEmbedder(/pet|terrier/, /adopted/) });
    for (const n of range(80)) await ana.remember(`Pet ${n}: a terrier`, { author: "Ines" });
    await say(ana, "a", { content: "We adopted a terrier", author: "Wren" });
    for (const n of range(12)) await say(ana, `b${n}`, { content: "Keep it", author: "Wren" });
    await annals.idle();
    const query = "Which pet is it that I could keep?";
    expect(await found(ana, query, { filter: { author: "Wren" } })).toContain(
      "We adopted a terrier",
    );
  });

  it("still tells forms apart inside quotes", async () => {
    const { ana } = await open();
    await say(ana, "c", "I bought a kayak", "I will buy a kayak");
    expect(await found(ana, '"buy a kayak"')).toEqual(["I will buy a kayak"]);
  });

  it("counts the words of the turns before", async () => {
    const { ana } = await open();
    await say(ana, "a", "About the boiler.", "The invoice came today.", "Fine.", "Good.", "Yes.");
    await say(ana, "b", "About the boiler.", "Fine.", "Good.", "Yes.", "The invoice came today.");
    const { hits } = await ana.recall("boiler invoice");
    const invoices = hits.filter(({ text }) => text.includes("invoice"));
    expect(invoices.map((hit) => hit["conversation"])).toEqual(["a", "b"]);
  });

  it("prefers a turn with a name when the question asks for one", async () => {
    const { ana } = await open();
    await say(ana, "a", "We camped at Lahemaa");
    await say(ana, "b", "We camped at dusk");
    expect((await first(ana, "Where did we camp?")).text).toBe("We camped at Lahemaa");
    expect((await first(ana, "camp")).text).toBe("We camped at dusk");
  });

  it("finds an answer that a filter parts from its question", async () => {
    const { ana } = await open();
    await say(
      ana,
      "c",
      { content: "Which ferry?", author: "Ines" },
      { content: "The late one.", author: "Wren" },
    );
    expect(await found(ana, "ferry", { filter: { author: "Wren" } })).toEqual(["The late one."]);
  });

  it("reaches a message by way of a nearer fact that came from it", async () => {
    const { annals, ana } = await open({ embedder: topicEmbedder(/pet|ferret/) });
    await say(ana, "a", "Meet Biscuit");
    await say(ana, "b", "Meet Tobiah");
    const sources = [{ conversation: "a", messageId: "m0" }];
    const fact = await ana.remember("Keeps a ferret", { sources });
    await annals.idle();
    expect(await found(ana, "pet", { only: "passages" })).toEqual(["Meet Biscuit"]);
    await ana.forget(fact.id);
    expect(await found(ana, "pet")).toEqual([]);
  });
});

describe("a speaker's name in a query", () => {
  async function chat() {
    const embedder = topicEmbedder(/bike/);
    const embed = vi.spyOn(embedder, "embed");
    const { annals, ana } = await open({ embedder });
    await say(ana, "a", { content: "My bike is red", author: "Katarina Lind" });
    await say(ana, "b", { content: "My bike is tan", author: "Tobiah" });
    await annals.idle();
    return { ana, asked: () => embed.mock.lastCall[0] };
  }

  it.each([
    ["Where is Tobiah’s bike?", "Where is my bike?"],
    ["What did Katarina Lind ride?", "What did I ride?"],
    ["Where is Ines's bike?", "Where is Ines's bike?"],
    ["Did Tobiah and Katarina ride?", "Did we ride?"],
    ["Did Tobiah see Katarina's bike? ❤️", "Did I see your bike? ❤️"],
    ["Who is Tobiah?", "Who is Tobiah?"],
    ["Is the lind tree in bloom?", "Is the lind tree in bloom?"],
    ["Who went to Tibet, or to Lund?", "Who went to Tibet, or to Lund?"],
    ["¿Dónde vive Tobiah?", "¿Dónde vive Tobiah?"],
  ])("is embedded in the first person: %s", async (query, reworded) => {
    const { ana, asked } = await chat();
    await ana.recall(query);
    expect(asked()).toEqual([reworded]);
  });

  it.each([
    ["Muhammad", "Mohamed", true],
    ["Catherine", "Katharine", true],
    ["John", "Jane", false],
    ["Maria", "Mario", false],
    ["Ken", "Kenya", false],
  ])("takes %s for the speaker when asked of %s: %s", async (author, asked, isSame) => {
    const { ana } = await open();
    await say(ana, "a", { content: "Tea", author });
    await say(ana, "b", { content: "Tea", author: "Wren" });
    expect((await first(ana, `Is tea for ${asked}?`))["author"]).toBe(isSame ? author : "Wren");
  });

  it("may be spelt another way, unless the chat knows somebody by that spelling", async () => {
    const { ana } = await chat();
    expect((await first(ana, "Is it Catherina's bike?")).text).toBe("My bike is red");
    await say(ana, "c", "Catherina is a neighbour");
    const bikes = (await found(ana, "Is it Catherina's bike?")).filter((text) => /bike/.test(text));
    expect(bikes).toEqual(["My bike is tan", "My bike is red"]);
  });
});
