import { describe, expect, it } from "vitest";
import { range } from "../engine/support.ts";
import { found, open, say } from "./support.ts";

const from = (conversation) => ({ sources: [{ conversation, messageId: "m0" }] });

describe("a recall of both memories and passages", () => {
  it("gives a place to another message before it repeats one", async () => {
    const { ana } = await open();
    await say(ana, "a", "My kayak is red");
    await say(ana, "b", "That kayak shop closed");
    await ana.remember("Red kayak", from("a"));
    expect(await found(ana, "kayak", { only: "passages" })).toEqual([
      "My kayak is red",
      "That kayak shop closed",
    ]);
    expect(await found(ana, "kayak")).toEqual([
      "Red kayak",
      "That kayak shop closed",
      "My kayak is red",
    ]);
  });

  it("keeps a strong match's message ahead of weak matches", async () => {
    const { ana } = await open();
    await say(ana, "a", "My locker code at the pool is 4471");
    for (const n of range(20)) await say(ana, `b${n}`, `The pool was cold on day ${n}`);
    await ana.remember("Pool locker code: 4471", from("a"));
    expect(await found(ana, "pool locker code", { limit: 2 })).toEqual([
      "Pool locker code: 4471",
      "My locker code at the pool is 4471",
    ]);
  });

  it("does not lower a memory for a message that the search leaves out", async () => {
    const { ana } = await open();
    await say(ana, "a", "My kayak is red");
    await say(ana, "b", "That kayak shop closed");
    await ana.remember("Red kayak", from("a"));
    const { hits } = await ana.context("kayak", { excludeConversation: "a" });
    expect(hits.map(({ text }) => text)).toEqual(["Red kayak", "That kayak shop closed"]);
  });

  it("does not put the message that changed a fact behind the one that it outdates", async () => {
    const judge = {
      id: "newer-wins",
      judge: async ({ candidates }) =>
        candidates.map((_, candidate) => ({ candidate, kind: "update", reason: "Repainted." })),
    };
    const { ana } = await open({ judge });
    await say(ana, "a", "My kayak is red");
    await say(ana, "b", "My kayak is tan");
    const red = await ana.remember("Red kayak", from("a"));
    const tan = await ana.remember("Tan kayak", from("b"));
    await ana.idle();
    expect((await ana.get(tan.id)).supersedes).toEqual([red.id]);
    expect(await found(ana, "kayak")).toEqual(["Tan kayak", "My kayak is tan", "My kayak is red"]);
  });

  async function crowded(options: (n: number) => object) {
    const { ana } = await open();
    await say(ana, "told", "Saw my kayak on the lake");
    for (const n of range(30)) {
      await say(ana, `c${n}`, `Chat ${n}`);
      await ana.remember(`Saw kayak ${n} on the river`, options(n));
    }
    return ana;
  }

  it("does not let facts from other messages crowd out a message as good", async () => {
    const ana = await crowded((n) => from(`c${n}`));
    const { hits } = await ana.recall("kayak");
    expect(hits[0].type).toBe("memory");
    expect(hits.map(({ text }) => text)).toContain("Saw my kayak on the lake");
  });

  it("leaves their whole head start to memories that were given outright", async () => {
    const ana = await crowded(() => ({}));
    expect(await found(ana, "kayak")).not.toContain("Saw my kayak on the lake");
  });

  it("gives the start of the same list for a smaller limit, with scores in order", async () => {
    const ana = await crowded((n) => from(`c${n}`));
    const { hits } = await ana.recall("kayak", { limit: 31 });
    const scores = hits.map(({ score }) => score);
    expect(scores).toEqual(scores.toSorted((a, b) => b - a));
    for (const limit of range(12).slice(1)) {
      expect((await ana.recall("kayak", { limit })).hits).toEqual(hits.slice(0, limit));
    }
  });
});
