import { describe, expect, it } from "vitest";
import { folder } from "../importers/support.ts";
import { all, assistant, contentsOf, copyInto, currentTexts, eventsOf } from "./support.ts";
import { exportOf, memoriesOf, open, recalled, refusal, system, user } from "./support.ts";

const NOTHING = { memories: 0, messages: 0 };

async function beekeeper() {
  const { annals, ana } = await open();
  const messages = [system("Be brief"), user("I keep bees", { id: "1" }), assistant("Lovely")];
  await ana.observe({ conversation: "c", title: "Hives", messages });
  const sources = [{ conversation: "c", messageId: "1" }];
  await ana.remember("Keeps bees", { id: "bees", sources });
  await ana.remember("Likes tea");
  return { annals, ana, sources };
}

describe("forget", () => {
  it("silences the source, and erases it when asked to", async () => {
    const { ana, sources } = await beekeeper();
    expect(await ana.forget("bees")).toEqual({ memories: 1, messages: 0 });
    expect(await ana.forget("bees")).toEqual(NOTHING);
    expect(await recalled(ana, '"bees"')).toEqual([]);
    expect(await contentsOf(ana)).toContain("I keep bees");
    expect((await refusal(ana.remember("Again", { sources }))).code).toBe("forgotten");
    expect(await ana.forget("bees", { sources: true })).toEqual({ memories: 0, messages: 1 });
    expect(await exportOf(ana)).not.toContain("bees");
    expect(await currentTexts(ana)).toEqual(["Likes tea"]);
  });

  it("takes earlier versions and their sources, and no later version", async () => {
    const { ana } = await beekeeper();
    await ana.correct("bees", "Keeps hens", { id: "hens" });
    await ana.correct("hens", "Keeps goats", { id: "goats" });
    expect(await ana.forget("hens", { sources: true })).toEqual({ memories: 2, messages: 1 });
    expect(await ana.history("goats")).toMatchObject([{ status: "current", supersedes: [] }]);
  });

  it("takes a reinstated copy", async () => {
    const { ana } = await beekeeper();
    await ana.correct("bees", "Keeps hens");
    await ana.reinstate("bees");
    expect(await ana.forget("bees")).toEqual({ memories: 2, messages: 0 });
    expect(await currentTexts(ana)).toEqual(["Keeps hens", "Likes tea"]);
    expect(await ana.conflicts()).toEqual([]);
  });
});

it("forgets a message with its edits and memories, but not a correction of those", async () => {
  const { ana } = await beekeeper();
  await ana.correct("bees", "Keeps hens");
  await ana.observe({ conversation: "c", messages: [user("I keep many bees", { id: "1" })] });
  expect(await ana.forgetMessage("c", "1")).toEqual({ memories: 1, messages: 1 });
  expect(await ana.forgetMessage("c", "1")).toEqual(NOTHING);
  expect(await exportOf(ana)).not.toContain("bees");
  expect(await currentTexts(ana)).toEqual(["Keeps hens", "Likes tea"]);
});

it("forgets a conversation with its title and memories", async () => {
  const { ana } = await beekeeper();
  expect(await ana.forgetConversation("c")).toEqual({ memories: 1, messages: 3 });
  expect(await ana.forgetConversation("c")).toEqual(NOTHING);
  expect(await ana.conversations()).toEqual({ items: [] });
  expect(await exportOf(ana)).not.toMatch(/bees|Hives|Lovely/);
});

it("counts once a message that two merged stores each observed", async () => {
  const [{ ana: here }, { ana: there }] = [await beekeeper(), await beekeeper()];
  await copyInto(here, there);
  expect(await contentsOf(here)).toHaveLength(3);
  expect((await here.forgetConversation("c")).messages).toBe(3);
});

it("refuses to forget what was never there", async () => {
  const { ana } = await beekeeper();
  for (const attempt of [
    () => ana.forget("x"),
    () => ana.forgetMessage("c", "x"),
    () => ana.forgetConversation("x"),
  ]) {
    expect((await refusal(attempt)).code).toBe("not_found");
  }
});

it("forgets a whole scope with its keys and writes in flight, and can use it again", async () => {
  const { annals, ana } = await beekeeper();
  const [, , counts] = await Promise.all([
    ana.remember("One"),
    ana.remember("Two"),
    ana.forgetAll(),
  ]);
  expect(counts).toEqual({ memories: 4, messages: 3 });
  expect(await ana.forgetAll()).toEqual(NOTHING);
  expect((await eventsOf(ana)).filter(({ body }) => body)).toEqual([]);
  expect(await annals.scopes()).toEqual({ items: [] });
  await ana.remember("Fresh");
  expect(await annals.scopes()).toEqual({ items: [{ user: "ana" }] });
});

describe("scopes", () => {
  it("erases all of one user and none of another, for good", async () => {
    const store = folder();
    const { annals, ana } = await open({ store });
    await Promise.all(Array.from({ length: 250 }, (_, n) => ana.remember(`Fact ${n}`)));
    for (const n of [1, 2, 3]) await annals.scope({ user: "bo" }).remember(`Fact ${n}`);
    for (const match of [{}, { user: undefined }, { user: "" }, undefined]) {
      expect((await refusal(annals.forgetScopes(match))).code).toBe("invalid_input");
    }
    expect(await annals.forgetScopes({ user: "ana" })).toEqual({ memories: 250, messages: 0 });
    await annals.close();

    const again = await open({ store });
    expect([await memoriesOf(again.ana), await recalled(again.ana, "fact")]).toEqual([[], []]);
    expect(await recalled(again.annals.scope({ user: "bo" }), "fact")).toHaveLength(3);
  });

  it("never recalls, deduplicates or retires across scopes", async () => {
    const store = folder();
    const [work, home] = [{ project: "work/app" }, { project: "home/app" }];
    const { annals } = await open({ store });
    await annals.scope(work).remember("Deploys to staging", { id: "target" });
    await annals.scope(home).remember("Deploys to the attic", { id: "target" });
    const { id } = await annals.scope(work).correct("target", "Deploys to production");
    expect((await refusal(annals.scope(home).forget(id))).code).toBe("not_found");
    await annals.close();

    const { annals: again } = await open({ store });
    expect(await recalled(again.scope(work), "deploys")).toEqual(["Deploys to production"]);
    expect(await recalled(again.scope(home), "deploys")).toEqual(["Deploys to the attic"]);
  });

  it("matches keys exactly, in any order", async () => {
    const { annals, ana } = await open();
    await annals.scope({ user: "ana", app: "x" }).remember("Both");
    expect(await currentTexts(annals.scope({ app: "x", user: "ana" }))).toEqual(["Both"]);
    expect(await currentTexts(ana)).toEqual([]);
    expect((await annals.scopes()).items).toEqual([{ user: "ana", app: "x" }]);
  });

  it("lists and erases more matching scopes than fill a page", async () => {
    const { annals } = await open();
    for (let n = 0; n < 110; n++) await annals.scope({ user: "ana", chat: `${n}` }).remember("x");
    await annals.scope({ user: "bo", chat: "1" }).remember("x");
    const match = { user: "ana" };
    expect(await all((paging) => annals.scopes({ ...paging, match, limit: 30 }))).toHaveLength(110);
    expect(await annals.forgetScopes(match)).toEqual({ memories: 110, messages: 0 });
    expect((await annals.scopes()).items).toEqual([{ user: "bo", chat: "1" }]);
  });
});
