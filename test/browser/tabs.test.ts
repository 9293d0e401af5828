import { describe, expect, it } from "vitest";
import { claudeExport } from "../engine/exports.ts";
import { enginePages } from "./engine-page.ts";

const newProfile = enginePages();

const roleOf = (tab) => tab.evaluate(async () => (await annals.status()).role);
const becomes = (tab, role) => expect.poll(() => roleOf(tab), { timeout: 60_000 }).toBe(role);
const recalled = (tab, query) =>
  tab.evaluate(async (words) => textsOf(await ana.recall(words)), query);

/** Each tab counts the calls to its own extractor and embedder. */
async function tabs(count) {
  const newTab = await newProfile();
  const all = [];
  while (all.length < count) {
    const tab = await newTab();
    await tab.evaluate(countTransactions);
    await tab.evaluate(() => {
      window.extracted = [];
      window.embedder = toyEmbedder();
      const extract = async ({ text }) => {
        extracted.push(text);
        return [{ type: "fact", text }];
      };
      return start({ embedder, extractor: { id: "echo", extract }, judge: false });
    });
    await becomes(tab, all.length === 0 ? "leader" : "follower");
    all.push(tab);
  }
  return all;
}

const say = (tab, content) =>
  tab.evaluate(
    (text) => ana.observe({ conversation: "c", messages: [{ role: "user", content: text }] }),
    content,
  );

function countTransactions() {
  window.openTransactions = 0;
  IDBDatabase.prototype.transaction = new Proxy(Reflect.get(IDBDatabase.prototype, "transaction"), {
    apply(begin, database, parameters) {
      const transaction = Reflect.apply(begin, database, parameters);
      openTransactions++;
      for (const end of ["complete", "abort"])
        transaction.addEventListener(end, () => openTransactions--);
      return transaction;
    },
  });
}

/**
 * Stops the tab's script with no warning, so that it keeps its lock. It stops between transactions,
 * since one that is left open blocks every tab.
 */
async function hang(tab) {
  const session = await tab.context().newCDPSession(tab);
  await session.send("Debugger.enable");
  const paused = new Promise((resolve) => session.once("Debugger.paused", resolve));
  await tab.evaluate(`{
    const timer = setInterval(() => {
      if (openTransactions > 0) return;
      clearInterval(timer);
      debugger;
    }, 20);
  }`);
  await paused;
  return () => session.send("Debugger.resume");
}

describe("tabs", () => {
  it("leave background work to the leader, asked or not", async () => {
    const [leader, follower] = await tabs(2);
    await say(follower, "I own a canine");
    await expect
      .poll(() => follower.evaluate(async () => textsOf(await ana.list())), { timeout: 60_000 })
      .toEqual(["I own a canine"]);

    const { messageIds } = await say(follower, "I drive a car");
    const { saved } = await follower.evaluate((ids) => ana.outcome(ids), messageIds);
    expect(saved.map(({ text }) => text)).toEqual(["I drive a car"]);
    await follower.evaluate(() => annals.idle());

    expect(await recalled(follower, "dog")).toContain("I own a canine");
    expect(await follower.evaluate(() => [extracted, embedder.documents])).toEqual([[], []]);
    expect(await leader.evaluate(() => extracted)).toEqual(["I own a canine", "I drive a car"]);
  });

  it("never show what another has corrected or erased", async () => {
    const both = await tabs(2);
    for (const [writer, reader] of [both, both.toReversed()]) {
      const { id } = await writer.evaluate(() => ana.remember("Lives in Oslo"));
      await reader.evaluate(() => annals.idle());
      expect(await recalled(reader, "lives")).toEqual(["Lives in Oslo"]);

      await writer.evaluate((old) => ana.correct(old, "Lives in Bergen"), id);
      expect(await recalled(reader, "lives")).toEqual(["Lives in Bergen"]);
      expect(await reader.evaluate(async () => (await ana.context("lives")).text)).not.toContain(
        "Oslo",
      );

      await writer.evaluate(
        async (old) => ana.forget((await ana.get(old, { latest: true })).id),
        id,
      );
      expect(await recalled(reader, "lives")).toEqual([]);
      expect(await reader.evaluate(async () => textsOf(await ana.list({ status: "all" })))).toEqual(
        [],
      );
    }
  });

  it("settle a correction that is saved while the leader closes, once however often it is retried", async () => {
    const [leader, second, third] = await tabs(3);
    const { id } = await leader.evaluate(() => ana.remember("Lives in Oslo"));
    const correct = () =>
      second.evaluate(async (old) => {
        const memory = await ana.correct(old, "Lives in Bergen", { id: "move" });
        await annals.idle();
        return memory.id;
      }, id);

    const [first] = await Promise.all([correct(), leader.close()]);
    expect([first, await correct()]).toEqual(["move", "move"]);
    for (const tab of [second, third]) {
      expect(await recalled(tab, "lives")).toEqual(["Lives in Bergen"]);
      expect(await tab.evaluate(async (old) => (await ana.history(old)).length, id)).toBe(2);
    }
    expect([await roleOf(second), await roleOf(third)]).toEqual(["leader", "follower"]);
  });

  it("let a follower forget everything while the leader keeps writing", async () => {
    const [leader, follower] = await tabs(2);
    await follower.evaluate((file) => ana.import([new Blob([file])]), claudeExport(200));
    await leader.evaluate(() => {
      void (async () => {
        for (let n = 0; !window.isDone; n++) await ana.noteScreen({ app: `app ${n}` });
      })();
    });
    expect(await follower.evaluate(() => ana.forgetAll())).toMatchObject({ messages: 2000 });
    await leader.evaluate(() => (window.isDone = true));
    expect(await recalled(leader, "chat")).toEqual([]);
  });

  it("hold the leader's jobs until a follower's import has ended", async () => {
    const [leader, follower] = await tabs(2);
    await follower.evaluate(async (file) => {
      // One import stays open, for want of its bytes, while another writes.
      const stream = new ReadableStream({
        start(controller) {
          window.finish = () => (
            controller.enqueue(new TextEncoder().encode(file)),
            controller.close()
          );
        },
      });
      window.imported = ana.import([stream]);
      // Time for the leader to hear of it.
      await new Promise((resolve) => setTimeout(resolve, 1000));
      await ana.import([new Blob([file])]);
    }, claudeExport(30));
    const total = () => leader.evaluate(async () => (await ana.coverage()).lexical.total);
    await expect.poll(total, { timeout: 60_000 }).toBeGreaterThan(0);
    expect(await leader.evaluate(() => annals.idle().then(() => extracted))).toEqual([]);

    await follower.evaluate(() => (finish(), imported));
    await expect
      .poll(() => leader.evaluate(() => extracted[0]), { timeout: 60_000 })
      .toMatch(/^Turn/);
  });

  it("do their own background work if the leader is not set up for it", async () => {
    const newTab = await newProfile();
    const [leader, follower] = [await newTab(), await newTab()];
    await leader.evaluate(() => start(withoutLearning));
    await becomes(leader, "leader");
    await follower.evaluate(() =>
      start({ embedder: toyEmbedder() }).then(() => ana.remember("Owns a canine")),
    );
    await expect
      .poll(() => recalled(follower, "dog"), { timeout: 60_000 })
      .toEqual(["Owns a canine"]);
    expect(await roleOf(follower)).toBe("follower");
  });

  it("hand the lead on when the leader's engine closes, with the work that it left", async () => {
    const [leader, follower] = await tabs(2);
    await leader.evaluate(async () => {
      const hung = hangAfter(embedder, 0);
      await ana.remember("Owns a canine");
      await hung;
      await annals.close();
    });
    await expect
      .poll(() => recalled(follower, "dog"), { timeout: 60_000 })
      .toEqual(["Owns a canine"]);
  });

  it("go on without a leader that hangs, and replace it", async () => {
    const [leader, follower] = await tabs(2);
    const { id } = await leader.evaluate(() => ana.remember("Owes money"));
    await leader.evaluate(() => annals.idle());
    const resume = await hang(leader);

    await say(follower, "I own a canine");
    expect(await recalled(follower, "canine")).toContain("I own a canine");
    expect(await follower.evaluate((old) => ana.forget(old), id)).toEqual({
      memories: 1,
      messages: 0,
    });
    await follower.evaluate(() => annals.idle());
    expect([await roleOf(follower), await follower.evaluate(() => extracted)]).toEqual([
      "leader",
      ["I own a canine"],
    ]);

    await resume();
    await becomes(leader, "follower");
    expect(await recalled(leader, "money")).toEqual([]);
    expect((await leader.evaluate(() => annals.audit())).problems).toEqual([]);
  });

  it("give up the lead when the browser freezes them, and rejoin afterwards", async () => {
    const [leader, follower] = await tabs(2);
    await leader.evaluate(() => document.dispatchEvent(new Event("freeze")));
    expect(await roleOf(leader)).toBe("follower");
    await becomes(follower, "leader");
    await leader.evaluate(() => document.dispatchEvent(new Event("resume")));
    await follower.close();
    await becomes(leader, "leader");
  });
});
