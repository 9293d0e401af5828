import { expect, it } from "vitest";
import { all, open, refusal, user } from "./support.ts";

it("lists what happened, newest first, with short text and nothing that was erased", async () => {
  const { ana } = await open();
  expect(await ana.activity()).toEqual({ items: [] });
  await ana.observe({ conversation: "c", title: "Moving", messages: [user("a".repeat(500))] });
  await ana.remember("I live in Oslo", { id: "home" });
  const bergen = await ana.correct("home", "I live in Bergen");
  await ana.forget((await ana.remember("My PIN is in the drawer")).id);

  const { items } = await ana.activity();
  expect(items).toMatchObject([
    { seq: 7, type: "subjects.forgotten", erased: false },
    { seq: 6, type: "memory.saved", erased: true },
    { seq: 5, origin: "user", link: "correction", text: bergen.text, memoryId: bergen.id },
    { seq: 4, text: "I live in Oslo", memoryId: "home" },
    { seq: 3, type: "message.observed", text: `${"a".repeat(200)}…` },
    { seq: 2, type: "conversation.described", text: "Moving" },
    { seq: 1, type: "scope.named" },
  ]);
  expect(Object.keys(items[1])).toEqual(["seq", "type", "origin", "at", "erased"]);
  expect(await all((paging) => ana.activity({ ...paging, limit: 2 }))).toEqual(items);
  expect((await ana.activity({ limit: 7 })).cursor).toBeUndefined();
  expect((await refusal(ana.activity({ cursor: "soon" }))).code).toBe("invalid_input");
});

it("shows how jobs came out, and why one failed", async () => {
  const extract = async ({ text }) => (text === "Fine" ? [] : Promise.reject(new Error("No idea")));
  const { annals, ana } = await open({ extractor: { id: "x", extract } });
  await ana.observe({ conversation: "c", messages: [user("Fine"), user("Not so")] });
  await annals.idle();
  const jobs = (await ana.activity()).items.filter(({ job }) => job === "distil");
  expect(jobs).toContainEqual(expect.objectContaining({ type: "job.finished", outcome: "done" }));
  expect(jobs).toContainEqual(expect.objectContaining({ type: "job.failed", text: "No idea" }));
});
