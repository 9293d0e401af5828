import { describe, expect, it, vi } from "vitest";
import { serverStore } from "../../src/servers.ts";
import { faultyStore } from "../../src/testing/index.ts";
import { toyEmbedder } from "../engine/embedder.ts";
import { chat, eventually, listed, open, range } from "../engine/support.ts";
import { scriptedSteps } from "../learning/steps.ts";
import { newPostgres, newRedis } from "./support/stores.ts";

const HELD = { now: () => new Date(), setTimeout() {}, clearTimeout() {} };

describe.each([
  ["Postgres", newPostgres],
  ["Redis", newRedis],
])("nodes on %s", (_, newUrl) => {
  it("call each step once between them, and take no lease to read", async () => {
    const [url, steps] = [await newUrl(), scriptedSteps()];
    const stores = await Promise.all(range(3).map(() => serverStore(url)));
    const nodes = await Promise.all(
      stores.map((store) => open(store, { ...steps, embedder: toyEmbedder() })),
    );
    const facts = range(6).map((n) => `My thing${n} is blue.`);
    for (const fact of facts) await nodes[0].ana.observe(chat(fact, [fact]));
    await Promise.all(nodes.map(({ ana }) => ana.idle()));
    expect(steps.extractor.calls.map(({ text }) => text)).toEqual(facts);
    expect(steps.judge.calls).toHaveLength(5);
    expect(await listed(nodes[2].ana)).toEqual(facts);

    const store = await serverStore(url);
    const take = vi.spyOn(store.leases, "take");
    const { ana } = await open(store, { ...steps, embedder: toyEmbedder() });
    await ana.recall("blue");
    await ana.idle();
    expect(take).not.toHaveBeenCalled();
  });

  it("renew a lease for as long as a job takes", async () => {
    const [url, steps] = [await newUrl(), scriptedSteps()];
    const store = await serverStore(url);
    const take = vi.spyOn(store.leases, "take");
    const extract = async (utterance) => {
      await eventually(() => expect(take.mock.calls.length).toBeGreaterThan(3));
      return steps.extractor.extract(utterance);
    };
    const { ana } = await open(store, {
      extractor: { id: "slow", extract },
      limits: { leaseMs: 150 },
    });
    await ana.observe(chat("c", ["My home is Oslo."]));
    await ana.idle();
    expect(new Set(take.mock.calls.map(([{ holder }]) => holder)).size).toBe(1);
    expect(await listed(ana)).toEqual(["My home is Oslo."]);
  });

  it("take up, unasked, the work of one that died before it began, unless told not to sweep", async () => {
    const [url, limits] = [await newUrl(), { leaseMs: 200 }];
    const [bystander, heir] = [scriptedSteps(), scriptedSteps()];
    await open(url, { ...bystander, limits, sweep: false });
    await open(url, { ...heir, limits });
    const store = faultyStore(await serverStore(url));
    const dying = await open(store, { ...scriptedSteps(), clock: HELD });
    await dying.ana.observe(chat("c", ["My home is Oslo."]));
    store.inject({ lasts: true });
    await eventually(() => expect(heir.extractor.calls).toHaveLength(1));
    expect(bystander.extractor.calls).toEqual([]);
  });
});
