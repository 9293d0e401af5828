import { expect, it } from "vitest";
import { memoryStore } from "../../src/index.ts";
import { assistant, copyInto, currentTexts, recalled, user } from "../api/support.ts";
import { open as openLearning } from "./support.ts";

async function open(options = {}) {
  const { annals, ana } = await openLearning(options);
  const say = (...messages) => ana.observe({ conversation: "c", messages });
  return { annals, ana, say };
}

it.each([true, false])(
  "does not recall a forgotten fact from the reply to it (together: %s)",
  async (together) => {
    const { annals, ana, say } = await open();
    const turns = [user("I have a pet axolotl."), assistant("Noted: you have a pet axolotl.")];
    if (together) await say(...turns);
    else for (const turn of turns) await say(turn);
    await say(user("What do newts eat?"), assistant("Newts eat worms."));
    await annals.idle();

    await ana.forget((await ana.list()).items[0].id, { sources: true });
    expect(await recalled(ana, "axolotl")).toEqual([]);
    expect(await recalled(ana, "worms")).toEqual(["Newts eat worms."]);
  },
);

it("does not recall context that a host put into a turn", async () => {
  const { ana, say } = await open();
  await ana.remember("Has a pet axolotl");
  await say(user(`${(await ana.context("axolotl")).text}\nWhat do newts eat?`));
  expect(await recalled(ana, "axolotl")).toEqual(["Has a pet axolotl"]);
  expect(await recalled(ana, "newts")).toEqual(["\nWhat do newts eat?"]);
});

it("keeps an update in force against another store's copy of the old fact", async () => {
  // Which copy ranks higher is a matter of chance.
  for (let round = 0; round < 8; round++) {
    const [phone, laptop] = [await open(), await open()];
    for (const { say } of [phone, laptop])
      await say(user("I live in Oslo.", { id: "1", at: "2025-01-01" }));
    await phone.say(user("I moved to Bergen.", { id: "2", at: "2025-06-01" }));
    await Promise.all([phone.annals.idle(), laptop.annals.idle()]);
    await copyInto(phone.ana, laptop.ana);
    expect(await currentTexts(phone.ana)).toEqual(["I moved to Bergen."]);
  }
});

it("does not let a later engine erase on a request heard while that was turned off", async () => {
  const store = memoryStore();
  const first = await open({ store, spokenErasure: false, extractor: false });
  await first.ana.remember("I have a pet axolotl.");
  const { messageIds } = await first.say(user("Forget that I have a pet axolotl."));
  await first.annals.close();

  const { ana } = await open({ store });
  expect(await ana.outcome(messageIds)).toMatchObject({
    erased: [],
    declined: [{ code: "turned_off" }],
  });
});
