import { expect, it, vi } from "vitest";
import { streamOf } from "../../src/domain/keys.ts";
import { memoryStore } from "../../src/index.ts";
import { MemoryWords } from "../../src/projections/lexical/memory-words.ts";
import { lexicalFormat } from "../../src/projections/lexical/segment.ts";
import { open, user } from "../api/support.ts";

const STREAM = streamOf({ user: "ana" });

it("gives the judge the same words from stored segments as from the log", async () => {
  const store = memoryStore();
  const { annals, ana } = await open({ store });
  const contents = async (words) => {
    const { segments, indexed, catalog } = await words.snapshot(await store.log.head(STREAM));
    const bytes = lexicalFormat.encode(lexicalFormat.merge(segments, new Set()));
    return { bytes, indexed, rows: catalog.rows, totalLength: catalog.totalLength };
  };
  const fromLog = () => contents(new MemoryWords(store.log, STREAM));
  const bees = await ana.remember("Ana keeps bees.");
  await ana.observe({ conversation: "c", messages: [user("The hens got out.")] });
  await ana.remember("Ana grows plums.");
  await annals.idle();

  const words = new MemoryWords(store.log, STREAM, store);
  const expected = await fromLog();
  const read = vi.spyOn(store.log, "read");
  expect(await contents(words)).toEqual(expected);
  expect(read).not.toHaveBeenCalled();

  await ana.remember("Ana likes moss.");
  expect(await contents(words)).toEqual(await fromLog());
  await ana.forget(bees.id);
  expect(await contents(words)).toEqual({
    ...(await fromLog()),
    indexed: { messages: 0, memories: 2 },
  });
});
