import { expect, it } from "vitest";
import { poll, usePanel } from "./panel-driver.ts";

const openPanel = usePanel();

const inFull = () => open({ store: "idb://annals" });

const stored = (tab, status = "current") =>
  tab.evaluate(async (wanted) => (await me.list({ status: wanted })).items, status);
const statement = (tab) => tab.details.locator(".statement").textContent();

it("adds, corrects, updates and brings back a memory", async () => {
  const tab = await openPanel({ isSeeded: false });
  await tab.sees("No memories yet");
  await tab.press("Add memory");
  await tab.getByLabel("What should be remembered?").fill("Plays the viola");
  await tab.getByText("Dates and labels").click();
  await tab.getByLabel("True from").fill("2019-13");
  await tab.confirm("Save");
  expect(await tab.dialog.getByRole("alert").textContent()).toContain("2019-13");
  await tab.getByLabel("True from").fill("2019");
  await tab.dialog.getByLabel("People and things").fill("Orchestra, Viola");
  await tab.confirm("Save");
  await tab.choose("Plays the viola");
  expect(await stored(tab)).toMatchObject([
    { validFrom: "2019", entities: ["Orchestra", "Viola"] },
  ]);

  for (const [text, reason] of [
    ["Plays the violin", "It was wrong"],
    ["Plays the cello", "It has changed"],
  ]) {
    await tab.press("Edit");
    await tab.getByLabel("What should be remembered?").fill(text);
    await tab.getByLabel(reason).check();
    await tab.confirm("Save");
    await tab.dialog.waitFor({ state: "detached" });
    await poll(() => statement(tab)).toBe(text);
    await poll(tab.texts).toEqual([text]);
  }
  const [cello, violin, viola] = await stored(tab, "all");
  expect(cello.validFrom).not.toBe("2019");
  expect(violin).toMatchObject({ retiredAs: "update", validFrom: "2019" });
  expect(viola.retiredAs).toBe("correction");

  await tab.getByLabel("Show", { exact: true }).selectOption("Replaced");
  await poll(tab.texts).toEqual(["Plays the violin", "Plays the viola"]);
  await tab.details.getByRole("button", { name: /Plays the viola Corrected/ }).click();
  await tab.press("Bring back");
  await tab.sees("Memory brought back");
  expect((await stored(tab))[0].text).toBe("Plays the viola");
});

it("searches, shows sources, and deletes with or without them", async () => {
  const tab = await openPanel();
  const said = (id) =>
    tab.evaluate(async (name) => JSON.stringify(await me.conversation(name)), id);
  await tab.getByRole("searchbox").fill("Pippin");
  await poll(tab.texts).toEqual(
    expect.arrayContaining([
      expect.stringContaining("whippet"),
      expect.stringContaining("unpacked"),
    ]),
  );
  await tab.getByLabel("Search in").selectOption("Memories");
  await poll(tab.texts).toEqual(["Has a whippet called Pippin"]);
  await tab.getByLabel("Search in").selectOption("Messages");
  await tab.choose("unpacked");
  await tab.details.getByText("Fjellveien is flat").waitFor();
  await tab.getByRole("searchbox").fill("zeppelin");
  await tab.sees("Nothing found");
  await tab.getByRole("searchbox").fill("");

  await tab.choose("allergic to peanuts");
  await tab.details.getByText("Peanuts make my throat swell up").waitFor();
  await tab.press("Delete");
  await tab.confirm("Cancel");
  expect(JSON.stringify(await stored(tab))).toContain("peanuts");
  await tab.details.getByRole("button", { name: "Delete" }).click();
  await tab.getByLabel("Also delete the message").check();
  await tab.confirm("Delete");
  await tab.sees(/Memory and \d messages? deleted/);
  await poll(tab.everything).not.toMatch(/peanuts/i);
  expect(await said("dinner")).not.toMatch(/peanuts/i);

  await tab.choose("near the harbour");
  await tab.press("Delete");
  await tab.confirm("Delete");
  await tab.sees("Memory deleted");
  await poll(tab.everything).not.toContain("near the harbour");
  expect(await said("runs")).toContain("unpacked");
});

it("browses the timeline, names and the profile, and resolves a conflict", async () => {
  const tab = await openPanel();
  await tab.visit("Timeline");
  await poll(async () => (await tab.texts())[0]).toContain("Sandviken");
  await tab.getByLabel("Jump to").selectOption("2022-09");
  await poll(tab.texts).toEqual(["Works as a marine biologist at Norrvik", "Lives in Oslo"]);
  await tab.getByLabel("As of").fill("2022-01-01");
  await poll(tab.texts).toEqual(["Lives in Oslo"]);
  await tab.press("Show all time");
  await tab.sees("Sandviken");

  await tab.visit("People");
  await poll(async () => (await tab.texts())[0]).toBe("Bergen");
  await tab.getByLabel("Find a name").fill("ingr");
  await poll(tab.texts).toEqual(["Ingrid"]);
  await tab.choose("Ingrid");
  await poll(tab.texts).toEqual(["Her sister Ingrid is getting married in Lisbon"]);

  await tab.visit("Conflicts, 1 to look at");
  await tab
    .locator(".claim", { hasText: "A positive" })
    .getByRole("button", { name: "Keep this" })
    .click();
  await tab.sees("No conflicts");
  const claims = (await stored(tab)).filter(({ text }) => text.includes("blood"));
  expect(claims).toMatchObject([{ text: "My blood type is A positive", contradicts: [] }]);

  await tab.visit("Profile");
  await tab.press("Refresh");
  await tab.sees("Profile is up to date");
  await tab.getByRole("listitem").filter({ hasText: "A positive" }).getByRole("button").click();
  expect(await statement(tab)).toBe("My blood type is A positive");
});

it("shows a failed job and retries it", async () => {
  const tab = await openPanel({ isSeeded: false });
  await tab.evaluate(async () => {
    steps.isBroken = true;
    await me.observe({
      conversation: "c",
      messages: [{ role: "user", content: "Note: Likes tea" }],
    });
  });
  await tab.visit("Activity, 1 to look at");
  await tab.sees("Learning from a message: The model did not answer.");
  await tab.evaluate(() => void (steps.isBroken = false));
  await tab.press("Retry");
  await tab.sees("All tasks finished");
  await tab.choose("Saved a memory");
  expect(await statement(tab)).toBe("Likes tea");
  await poll(tab.everything).not.toContain("1 task failed");
});

it("shows three bars, and follows indexing that writes no events", async () => {
  const start = () => open({ embedder: (window.held = heldEmbedder()).embedder, judge: false });
  const tab = await openPanel({ isSeeded: false, start });
  const bars = () =>
    tab
      .getByRole("progressbar")
      .evaluateAll((all) => all.map(({ ariaLabel, value }) => [ariaLabel, value]));
  await tab.evaluate(() => me.remember("Likes tea"));
  await poll(bars).toEqual([
    ["By words", 1],
    ["By meaning", 0],
    ["Saved memories", 0],
  ]);
  await tab.press("About search progress");
  await tab.dialog.getByText("0 of 1 saved memories").waitFor();
  await tab.confirm("Close");
  await tab.evaluate(() => held.release());
  await poll(bars).toEqual([
    ["By words", 1],
    ["By meaning", 1],
    ["Saved memories", 1],
  ]);
});

it("drops what another tab corrects or erases, from results, details and dialogs", async () => {
  const tab = await openPanel({ isSeeded: false, start: inFull });
  const other = await openPanel({ beside: tab, start: inFull });
  await other.evaluate(() => me.remember("Works as a marine biologist"));
  await tab.getByRole("searchbox").fill("biologist");
  await poll(tab.texts).toHaveLength(1);
  await tab.choose("biologist");
  await tab.press("Edit");

  const { id } = await other.evaluate(async () => {
    const [{ memory }] = (await me.recall("biologist")).hits;
    return me.correct(memory.id, "Works as a soil biologist");
  });
  await poll(tab.texts).toEqual(["Works as a soil biologist"]);
  await poll(() => statement(tab)).toBe("Works as a soil biologist");
  await tab.dialog.getByText("just changed somewhere else").waitFor();

  await other.evaluate((memory) => me.forget(memory), id);
  await tab.sees("This memory has been deleted");
  await poll(tab.everything).not.toContain("biologist");
});

it("offers the store's scopes only when it was given none", async () => {
  const tab = await openPanel({ isSeeded: false });
  await tab.evaluate(() => me.remember("Likes tea"));
  await poll(tab.texts).toEqual(["Likes tea"]);
  expect(await tab.getByLabel("Memory of").count()).toBe(0);
  await tab.evaluate(() => void (panel.scope = undefined));
  await tab.evaluate(() => annals.scope({ user: "ben" }).remember("Likes coffee"));
  await tab.getByLabel("Memory of").selectOption("ben");
  await poll(tab.texts).toEqual(["Likes coffee"]);
});

it("says when a search is partial, and repeats it until the model has loaded", async () => {
  const tab = await openPanel({ isSeeded: false });
  await tab.evaluate(async () => {
    await me.remember("Likes tea");
    window.cause = "loading";
    const recall = async (query) => {
      const { cause } = window;
      const found = await me.recall(cause ? query : "tea");
      const semantic = { indexed: 1, total: 1, complete: !cause, cause };
      return { ...found, coverage: { ...found.coverage, semantic } };
    };
    panel.annals = altered(annals, { recall });
  });
  await tab.getByRole("searchbox").fill("beverage");
  await tab.sees("Search by meaning is still loading");
  expect(await tab.everything()).not.toContain("Nothing found");
  await tab.evaluate(() => void (window.cause = undefined));
  await poll(tab.texts).toEqual(["Likes tea"]);
  expect(await tab.everything()).not.toContain("so far");

  await tab.evaluate(() => void (window.cause = "failed"));
  await tab.getByRole("searchbox").fill("tea");
  await tab.sees("Part of search is not working");
});

it("offers every source, and gives no month to a date that has none", async () => {
  const tab = await openPanel({ isSeeded: false });
  await tab.evaluate(async () => {
    const messages = "abcdefghijkl"
      .split("")
      .map((id) => ({ id, role: "user", content: `Tea ${id}` }));
    await me.observe({ conversation: "c", messages, learn: false });
    const sources = messages.map(({ id }) => ({ conversation: "c", messageId: id }));
    await me.remember("Likes tea", { sources });
    await me.remember("The house was built", { occurredAt: "1901" });
  });
  await tab.visit("Timeline");
  await tab.choose("Likes tea");
  expect(await tab.locator(".histogram span").first().textContent()).toBe("1901");
  expect(await tab.everything()).not.toContain("January 1901");
  await tab.press("Show more messages (2 left)");
  await poll(() => tab.details.locator(".source").count()).toBe(12);
});
