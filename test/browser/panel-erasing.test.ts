import { expect, it } from "vitest";
import { poll, usePanel } from "./panel-driver.ts";

const openPanel = usePanel();

it("deletes a message, a conversation and everything, each after asking", async () => {
  const tab = await openPanel();
  await tab.evaluate(() => annals.scope({ user: "ben" }).remember("Likes coffee"));
  await tab.getByRole("searchbox").fill("satay");
  await tab.choose("satay");
  await tab.button("Delete message").last().click();
  await tab.dialog.getByText("A fish soup").waitFor();
  await tab.confirm("Delete");
  await tab.sees("Message deleted");
  await poll(tab.everything).not.toContain("fish soup");
  await tab.press("Delete message");
  await tab.confirm("Delete");
  await tab.sees("Message and 1 memory deleted");

  await tab.getByRole("searchbox").fill("unpacked");
  await tab.choose("unpacked");
  await tab.press("Delete conversation");
  await tab.confirm("Delete");
  await tab.sees("Conversation and 1 memory deleted");
  expect(await tab.evaluate(() => me.conversation("runs"))).toBeUndefined();

  await tab.visit("Import and export");
  await tab.press("Delete everything");
  await tab.confirm("Delete everything");
  expect((await tab.evaluate(() => me.list())).items).not.toEqual([]);
  await tab.getByLabel("Yes, delete all of it").check();
  await tab.confirm("Delete everything");
  await tab.sees("Everything deleted");
  expect(await tab.evaluate(() => annals.scopes())).toEqual({ items: [{ user: "ben" }] });
});

it("drops text that is erased elsewhere from headings, dialogs and drafts", async () => {
  const tab = await openPanel({ isSeeded: false });
  await tab.evaluate(async () => {
    await me.remember("Sees Zelda on Fridays", { id: "zelda", entities: ["Zelda"] });
    await me.remember("Owes Quentin money", { id: "debt", entities: [] });
  });
  await tab.visit("People");
  await tab.choose("Zelda");
  await tab.choose("on Fridays");
  await tab.press("Delete");
  await tab.dialog.waitFor();
  await tab.evaluate(() => me.forget("zelda"));
  await tab.sees("This name has been deleted");
  await tab.dialog.waitFor({ state: "detached" });
  await poll(tab.everything).not.toContain("Zelda");

  await tab.visit("Memories");
  await tab.choose("Quentin");
  await tab.press("Edit");
  await tab.getByLabel("What should be remembered?").fill("Owes Quentin a lot");
  await tab.evaluate(() => me.correct("debt", "Owes nothing"));
  await tab.sees("just changed somewhere else");
  await tab.evaluate(() => me.forget("debt"));
  await tab.dialog.waitFor({ state: "detached" });
});

it("starts at a scope that exists, and drops its name when it is erased", async () => {
  const tab = await openPanel({ isSeeded: false });
  await tab.evaluate(async () => {
    await annals.scope({ user: "zelda" }).remember("Likes coffee");
    panel.scope = undefined;
  });
  await poll(tab.texts).toEqual(["Likes coffee"]);
  await tab.evaluate(() => annals.forgetScopes({ user: "zelda" }));
  await tab.sees("Everything in that memory was deleted");
  await poll(tab.everything).not.toContain("zelda");
});
