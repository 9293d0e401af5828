import { describe, expect, it, vi } from "vitest";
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
    ["Tobiah", "Tobiah"],
  ])("is embedded in the first person: %s", async (query, reworded) => {
    const { ana, asked } = await chat();
    await ana.recall(query);
    expect(asked()).toEqual([reworded]);
  });

  it("may be spelt another way, unless the chat knows somebody by that spelling", async () => {
    const { ana } = await chat();
    expect((await first(ana, "Is it Catherina's bike?")).text).toBe("My bike is red");
    await say(ana, "c", "Catherina is a neighbour");
    const bikes = (await found(ana, "Is it Catherina's bike?")).filter((text) => /bike/.test(text));
    expect(bikes).toEqual(["My bike is tan", "My bike is red"]);
  });
});
