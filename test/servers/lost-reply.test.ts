import { describe, expect, it } from "vitest";
import { eventually, listed, open } from "../engine/support.ts";
import { proxyTo } from "./support/proxy.ts";
import { newPostgres, newRedis } from "./support/stores.ts";

describe.each([
  ["Postgres", newPostgres, /COMMIT\0/],
  ["Redis", newRedis, /"erasure":[1-9]/],
])("a write to %s whose reply is lost", (_, newUrl, erasingCommit) => {
  it("is applied once, and acknowledged", async () => {
    const network = await proxyTo(await newUrl());
    const { annals, ana } = await open(network.url);
    await ana.remember("Likes tea");
    network.loseReplyTo(/Keeps bees/);
    const { id } = await ana.remember("Keeps bees");
    expect([network.repliesLost, await listed(ana)]).toEqual([1, ["Likes tea", "Keeps bees"]]);
    await annals.idle();
    network.loseReplyTo(erasingCommit);
    expect(await ana.forget(id)).toEqual({ memories: 1, messages: 0 });
    expect([network.repliesLost, (await annals.audit()).problems]).toEqual([2, []]);
  });
});

it.each([
  ["Postgres", newPostgres, /SCRAM/],
  ["Redis", newRedis, /AUTH/],
])("connects to %s again when a handshake is cut short", async (_, newUrl, handshake) => {
  const network = await proxyTo(await newUrl());
  const { ana } = await open(network.url);
  network.loseReplyTo(handshake);
  network.heal();
  await ana.remember("Likes tea");
  await eventually(() => expect(network.repliesLost).toBe(1));
  expect(await listed(ana)).toEqual(["Likes tea"]);
});
