import { describe, expect, it } from "vitest";
import { storeContract } from "../../src/testing/store-contract.ts";
import { storeBrowser } from "./store-support.ts";

const browser = storeBrowser();

describe("the IndexedDB store", () => {
  for (const [index, { name }] of storeContract(undefined).entries()) {
    it(name, () =>
      expect(
        browser.tab.evaluate((at) => window.storeContract(stores)[at].run(), index),
      ).resolves.toBeUndefined(),
    );
  }

  it("agrees with the model through crashes, races and merges", async () => {
    const totals = await browser.tab.evaluate(() =>
      checkHistories({ stores, runs: 3, maxSteps: 15, seed: 5 }),
    );
    expect(totals.steps).toBeGreaterThan(0);
  });

  it("answers as the in-memory store does, across blocks, grafts and merged tags", async () => {
    const [got, wanted] = await browser.tab.evaluate(async () => {
      // The first two have the same checksum.
      const tags = ["plumless", "buckeroo", "odd", "n:7"];
      const step = fc.record({
        size: fc.integer({ min: 1, max: 70 }),
        isStaged: fc.boolean(),
        places: fc.array(fc.nat(), { minLength: 4, maxLength: 4 }),
        tag: fc.constantFrom(undefined, ...tags),
        newestFirst: fc.boolean(),
      });
      const steps = fc.sample(step, { seed: 1, numRuns: 36, unbiased: true });
      const bodyOf = (seq) => `${seq} `.repeat(seq % 11 ? 1 : 1500);
      const appendOf = (...where) => {
        const append = sampleAppend(...where, { bodyOf });
        for (const event of append.events) event.tags.push(tags[event.seq % 3 ? 0 : 1]);
        return append;
      };
      const answersOf = async ({ log }) => {
        const answers = [];
        let end = 0;
        for (const { size, isStaged, places, tag, newestFirst } of steps) {
          const [erased, ...seqs] = places.map((place) => 1 + (place % (end + size)));
          const erase = erased <= end ? [erased] : [];
          if (isStaged) {
            await log.append([appendOf(STAGING, 0, size)]);
            await log.graft(sampleGraft(end, end + size, { erase }));
          } else await log.append([{ ...appendOf(A, end, end + size), erase }]);
          end += size;
          const [after, through] = seqs.toSorted((a, b) => a - b);
          const range = { after, through, tag, newestFirst, limit: size, maxLength: 9000 };
          const found = await log.lookUp(A, { seqs, tags: ["buckeroo", `n:${size}`] });
          answers.push(
            await log.read(A, range),
            found.toSorted((a, b) => a.seq - b.seq),
          );
        }
        answers.push(await log.read(A, ALL));
        return answers
          .flat()
          .map(({ seq, hash, body }) => `${seq} ${hash} ${body?.slice(0, 5)} ${body?.length}`)
          .join("\n");
      };
      return [await answersOf(await stores()()), await answersOf(memoryStore())];
    });
    expect(wanted.split("\n").length).toBeGreaterThan(1000);
    expect(got).toBe(wanted);
  });
});

describe("forgetting", () => {
  it("leaves the text in no record", async () => {
    const found = await browser.tab.evaluate(async () => {
      const annals = await openAnnals({ store: await openIndexedDbStore("forget"), ...QUIET });
      const ana = annals.scope({ user: "ana" });
      const { id } = await ana.remember("My locker word is zanzibar.");
      await ana.remember("I like marzipan.");
      const content = `The code is quokka. ${"And so on. ".repeat(500)}`;
      await ana.observe({ conversation: "c", messages: [{ id: "m", role: "user", content }] });
      await annals.idle();
      const words = ["zanzibar", "quokka", "marzipan"];
      const before = await wordsIn("forget", words);
      await ana.forget(id);
      await ana.forgetMessage("c", "m");
      const after = await wordsIn("forget", words);
      await annals.close();
      return { before, after };
    });
    expect(found).toEqual({ before: ["zanzibar", "quokka", "marzipan"], after: ["marzipan"] });
  });

  it("reaches what was discarded, replaced, or beside a blob in its buffer", async () => {
    const found = await browser.tab.evaluate(async () => {
      const { log, blobs } = await openIndexedDbStore("leftovers");
      const write = (stream, word) =>
        log.append([sampleAppend(stream, 0, 20, { bodyOf: (seq) => word.repeat(seq * 30) })]);
      await write(A, "replaced");
      await write(STAGING, "discarded");
      await log.discard();
      await write(`${STAGING}2`, "overtaken");
      await write(STAGING, "adopted");
      await log.graft(sampleGraft(20, 20, { replaces: true }));
      const view = new TextEncoder().encode("shown beside").subarray(0, 5);
      await blobs.commit(sampleCommit({ put: new Map([["x", view]]) }));
      const words = ["replaced", "discarded", "overtaken", "adopted", "shown", "beside"];
      return wordsIn("leftovers", words);
    });
    expect(found).toEqual(["adopted", "shown"]);
  });
});

describe("what a browser holds for a while", () => {
  it("spools texts until it is closed", async () => {
    const texts = ["\uFEFF猫 🐈", "", "x".repeat(100_000)];
    const outcome = await browser.tab.evaluate(async (given) => {
      const spool = await browserSpool();
      const readers = await Promise.all(given.map((text) => spool.add(text)));
      const read = await Promise.all(readers.map((reader) => reader()));
      await spool.close();
      return { read, later: await outcomeOf(readers[0]()) };
    }, texts);
    expect(outcome).toEqual({ read: texts, later: "closed" });
  });

  it("makes a stream seekable, and refuses a path", async () => {
    const MIB = 2 ** 20;
    const outcome = await browser.tab.evaluate(async (size) => {
      async function* chunks() {
        const reused = new Uint8Array(size);
        for (let n = 1; n <= 5; n++) yield reused.fill(n);
      }
      const file = await browserFiles.spool(chunks());
      const at = async (offset) => [...(await file.read(offset, 2))];
      return {
        size: file.size,
        bytes: [await at(0), await at(4 * size - 1), await at(5 * size - 1)],
        refusal: await browserFiles.expand("chats.zip").catch(({ message }) => message),
      };
    }, MIB);
    expect(outcome).toEqual({
      size: 5 * MIB,
      bytes: [[1, 1], [4, 5], [5]],
      refusal: expect.stringContaining("Pass a File, a Blob or a stream"),
    });
  });
});
