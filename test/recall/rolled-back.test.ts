import { expect, it } from "vitest";
import { memoryStore } from "../../src/index.ts";
import { found, open, say, topicEmbedder } from "./support.ts";

const embedder = topicEmbedder(/cat|pet/, /sail|boat/);

async function storeOf(turns, options) {
  const store = memoryStore();
  const { annals, ana } = await open({ store, ...options });
  await say(ana, "c", ...turns);
  await annals.idle();
  // As if nobody had indexed it yet, so that a reader goes by its own tail.
  if (!options.embedder)
    await store.blobs.drop((await store.log.streams({ limit: 1 }))[0], "lexical");
  return store;
}

it.each([
  ["its words", { embedder: false }, ["cat", "sail"]],
  ["its meaning", { embedder }, ["pet", "boat"]],
])("finds by %s a log that has taken another's place", async (_, options, [before, after]) => {
  let current = await storeOf(["I have a cat", "Good night"], options);
  const other = await storeOf(["I sail", "Good morning", "Hello"], options);
  const following = (port) =>
    new Proxy(current[port], {
      get: (__, name) => {
        const member = current[port][name];
        return typeof member === "function" ? member.bind(current[port]) : member;
      },
    });
  const store = { ...current, log: following("log"), blobs: following("blobs") };
  const { ana } = await open({ store, ...options, sweep: false });

  expect(await found(ana, before)).toEqual(["I have a cat"]);
  current = other;
  expect([await found(ana, after), await found(ana, before)]).toEqual([["I sail"], []]);
});
