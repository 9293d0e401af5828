import { describe, expect, it, onTestFinished } from "vitest";
import { storeBrowser } from "./store-support.ts";

const browser = storeBrowser();

async function anotherTab() {
  const tab = await browser.openTab();
  onTestFinished(() => tab.close());
  return tab;
}

const openIn = (tab, name) =>
  tab.evaluate(async (wanted) => void (window.store = await openIndexedDbStore(wanted)), name);

describe("two tabs", () => {
  it("never both win a position, and each hears of the other", async () => {
    const tabs = [browser.tab, await anotherTab()];
    for (const tab of tabs) await openIn(tab, "race");
    await tabs[0].evaluate(() => {
      window.heard = [];
      store.log.watch((_, after, through) => {
        for (let seq = after + 1; seq <= through; seq++) heard.push(seq);
      });
    });
    const race = async (body) => {
      const won = [];
      while (won.length < 20) {
        const after = (await store.log.head(A))?.seq ?? 0;
        const append = sampleAppend(A, after, after + 1, { bodyOf: () => body });
        if (await store.log.append([append])) won.push(after + 1);
      }
      return won;
    };
    const won = await Promise.all(tabs.map((tab, n) => tab.evaluate(race, `tab ${n}`)));
    const events = await tabs[1].evaluate(() => store.log.read(A, ALL));
    const writtenBy = (n) => events.filter(({ body }) => body === `tab ${n}`).map(({ seq }) => seq);
    expect([writtenBy(0), writtenBy(1)]).toEqual(won);
    await expect
      .poll(() => tabs[0].evaluate(() => heard), { timeout: 30_000 })
      .toEqual(expect.arrayContaining(won[1]));
  });

  it("lose nothing, and see nothing of it, when one closes in the middle of a write", async () => {
    const writer = await anotherTab();
    for (const tab of [browser.tab, writer]) await openIn(tab, "closing");
    await writer.evaluate(async () => {
      await store.log.append([sampleAppend(A, 0, 5)]);
      const isUnderWay = holdNextWrite(() => true);
      void store.log.append([sampleAppend(A, 5, 500, { erase: [1] })]);
      await isUnderWay;
    });
    await writer.close();
    const left = await browser.tab.evaluate(async () => ({
      bodies: (await store.log.read(A, ALL)).map(({ body }) => body),
      tagged: (await store.log.lookUp(A, { tags: ["even"] })).length,
      goesOn: await store.log.append([sampleAppend(A, 5, 6)]),
    }));
    const bodies = [1, 2, 3, 4, 5].map((seq) => `body ${seq}`);
    expect(left).toEqual({ bodies, tagged: 2, goesOn: true });
  });

  it("give up on a lock that the other never lets go, and outwait a long write of their own", async () => {
    const holder = await anotherTab();
    await openIn(browser.tab, "held");
    await holder.evaluate(
      () =>
        new Promise((resolve) => {
          window.held = withRecords("held", async (records) => {
            while (!window.isReleased) resolve(await promisifyRequest(records.count(0)));
          });
        }),
    );
    const outcomes = await browser.tab.evaluate(async () => {
      // In another database, one write of this tab's own lasts until after the others have given up.
      const own = await openIndexedDbStore("slow");
      let isSlow = true;
      void holdNextWrite(() => isSlow);
      const slow = [0, 1].map((after) => own.log.append([sampleAppend(A, after, after + 1)]));
      const blocked = await Promise.all(
        [
          store.log.append([sampleAppend(A, 0, 3)]),
          store.log.head(A),
          openIndexedDbStore("held"),
        ].map(outcomeOf),
      );
      isSlow = false;
      return { blocked, slow: await Promise.all(slow) };
    });
    expect(outcomes).toEqual({ blocked: Array(3).fill("store_busy"), slow: [true, true] });

    await holder.evaluate(() => ((window.isReleased = true), held));
    expect(await browser.tab.evaluate(() => store.log.read(A, ALL))).toEqual([]);
    expect(await browser.tab.evaluate(() => store.log.append([sampleAppend(A, 0, 1)]))).toBe(true);
  });
});

describe("a database that changes", () => {
  it("is refused untouched once its format is newer, even by a store that was open", async () => {
    const outcome = await browser.tab.evaluate(async () => {
      const { log } = await openIndexedDbStore("newer");
      await log.append([sampleAppend(A, 0, 1)]);
      (await promisifyRequest(indexedDB.open("newer", 2))).close();
      return {
        append: await outcomeOf(log.append([sampleAppend(A, 1, 2)])),
        open: await outcomeOf(openIndexedDbStore("newer")),
        bodies: await wordsIn("newer", ["body 1", "body 2"]),
      };
    });
    expect(outcome).toEqual({ append: "store_too_new", open: "store_too_new", bodies: ["body 1"] });
  });

  it("is not taken for empty once deleted, nor for the one made in its place", async () => {
    const outcome = await browser.tab.evaluate(async () => {
      const { log } = await openIndexedDbStore("deleted");
      await promisifyRequest(indexedDB.deleteDatabase("deleted"));
      const gone = await log.head(A).catch(({ message }) => message);
      const isRemade = (await indexedDB.databases()).some(({ name }) => name === "deleted");
      const fresh = await openIndexedDbStore("deleted");
      const replaced = await log.head(A).catch(({ message }) => message);
      return { gone, isRemade, replaced, fresh: await fresh.log.append([sampleAppend(A, 0, 1)]) };
    });
    const said = expect.stringContaining("was deleted while it was open");
    expect(outcome).toEqual({ gone: said, isRemade: false, replaced: said, fresh: true });
  });

  it("is connected to again when only the connection was lost", async () => {
    const seq = await browser.tab.evaluate(async () => {
      const { log } = await openIndexedDbStore("dropped");
      beforeNext(IDBDatabase, "transaction", (connection) => connection.close());
      await log.append([sampleAppend(A, 0, 2)]);
      return (await log.head(A)).seq;
    });
    expect(seq).toBe(2);
  });

  it("is repaired from a backup, with a copy kept of the damage", async () => {
    const outcome = await browser.tab.evaluate(async () => {
      const open = async () => openAnnals({ store: await openIndexedDbStore("hurt"), ...QUIET });
      const [first, passphrase] = [await open(), "correct horse battery staple"];
      await first.scope({ user: "ana" }).remember("I live in Bergen.");
      const backup = await new Response(await first.backup({ passphrase })).blob();
      await first.close();
      await withRecords("hurt", async (records) => {
        const keys = await promisifyRequest(records.getAllKeys());
        const key = keys.find((each) => each.includes("events"));
        const block = JSON.stringify(await promisifyRequest(records.get(key)));
        records.put(JSON.parse(block.replace("Bergen", "Narvik")), key);
      });
      const annals = await open();
      const { original, problems } = await annals.repair(backup, { passphrase });
      const { items } = await annals.scope({ user: "ana" }).list();
      await annals.close();
      return {
        problems,
        texts: items.map(({ text }) => text),
        inStore: await wordsIn("hurt", ["Narvik"]),
        inCopy: await wordsIn(original.replace("idb://", ""), ["Narvik"]),
      };
    });
    const texts = ["I live in Bergen."];
    expect(outcome).toEqual({ problems: [], texts, inStore: [], inCopy: ["Narvik"] });
  });

  it("is copied whole, however many records it has", async () => {
    const [original, copied] = await browser.tab.evaluate(async () => {
      const store = await openIndexedDbStore("copied");
      await store.log.append([sampleAppend(A, 0, 2000)]);
      const copy = await openIndexedDbStore((await store.keepCopy()).replace("idb://", ""));
      const oddOf = async ({ log }) => JSON.stringify(await log.read(A, { tag: "odd", ...ALL }));
      return [await oddOf(store), await oddOf(copy)];
    });
    expect(JSON.parse(copied)).toHaveLength(1000);
    expect(copied).toBe(original);
  });
});

describe("a place that cannot be used", () => {
  it("says so when the database is another program's", async () => {
    const code = await browser.tab.evaluate(async () => {
      (await promisifyRequest(indexedDB.open("theirs", 7))).close();
      return outcomeOf(openIndexedDbStore("theirs"));
    });
    expect(code).toBe("store_damaged");
  });

  it("says so when there is no IndexedDB", async () => {
    const tab = await anotherTab();
    const code = await tab.evaluate(() => {
      Object.defineProperty(window, "indexedDB", { value: undefined });
      return outcomeOf(openIndexedDbStore("none"));
    });
    expect(code).toBe("store_unavailable");
  });

  it("opens without waiting for the answer about persistence, and reports it", async () => {
    const tab = await anotherTab();
    const outcome = await tab.evaluate(async () => {
      let asked = 0;
      navigator.storage.persist = () => new Promise(() => asked++);
      const store = await openIndexedDbStore("asking");
      const before = await store.room();
      navigator.storage.persisted = async () => true;
      return { asked, before, after: (await store.room()).persistent };
    });
    const [usedBytes, quotaBytes] = [expect.any(Number), expect.any(Number)];
    const before = { persistent: false, usedBytes, quotaBytes };
    expect(outcome).toEqual({ asked: 1, before, after: true });
  });
});
