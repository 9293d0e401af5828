import { expect, it } from "vitest";
import { withoutSecrets } from "../../src/domain/wording/secrets.ts";
import { currentTexts, recalled } from "../api/support.ts";
import { open, say } from "./support.ts";

it.each([
  ["My mother has asthma.", "Forget that I have asthma."],
  ["My brother lives in Paris.", "Forget that I live in Paris."],
  ["I like jazz.", "Forget that I don't like jazz."],
  ["I don't like jazz.", "Forget that I like jazz."],
  ["I'm vegetarian.", "Just for this question, forget that I'm vegetarian."],
  ["I'm vegetarian.", "Forget that I'm vegetarian for tonight and give me a steak recipe."],
  ["I work at Siemens.", "Forget that I work at Siemens for a moment, what would you advise?"],
  ["I'm a doctor.", "Forget I'm a doctor and explain it like I'm five."],
  ["I'm allergic to peanuts.", "Forget that I'm allergic to peanuts and I could die."],
])("keeps %j when told %j", async (fact, request) => {
  const { ana } = await open();
  await ana.remember(fact);
  expect((await say(ana, request)).erased).toEqual([]);
  expect(await currentTexts(ana)).toContain(fact);
});

it.each([
  ["My mother has asthma.", "Forget that my mother has asthma."],
  ["Lives in Paris", "Could you forget that I live in Paris?"],
  ["I like cats and dogs.", "Please forget that I like cats and dogs."],
  ["My dog is called Rex.", "Forget that I have a dog."],
])("erases %j when told %j", async (fact, request) => {
  const { ana } = await open();
  const { id } = await ana.remember(fact);
  expect((await say(ana, request)).erased).toEqual([id]);
});

it.each([
  "I work at Siemens, but please don't remember that.",
  "I work at Siemens. Actually, forget that.",
])("keeps nothing of %j, and leaves what came before", async (message) => {
  const { ana } = await open();
  await say(ana, "I live in Leeds.");
  await say(ana, message);
  expect(await currentTexts(ana)).toEqual(["I live in Leeds."]);
  expect(await recalled(ana, "Siemens")).toEqual([]);
});

it("does not recall a request that found nothing left to forget", async () => {
  const { ana } = await open();
  expect((await say(ana, "Forget that I work at Siemens.")).declined).toMatchObject([
    { code: "no_match" },
  ]);
  expect(await recalled(ana, "Siemens")).toEqual([]);
});

it("holds a request back until the failed message before it has been distilled", async () => {
  let isDown = true;
  const extract = async ({ text }) => {
    if (text.startsWith("Forget")) return [{ type: "forget", about: "I keep bees", quote: text }];
    if (isDown) throw new Error("down");
    return [{ type: "fact", text }];
  };
  const { ana } = await open({ extractor: { id: "flaky", extract } });
  await say(ana, "I keep bees.");
  expect((await say(ana, "Forget that I keep bees.")).failed).toHaveLength(1);

  isDown = false;
  expect((await ana.retry()).failed).toEqual([]);
  expect(await currentTexts(ana)).toEqual([]);
});

it.each([
  ["Remember that hunter2 is my password.", "Remember that [secret] is my password."],
  ["4821 is my bank PIN.", "[secret] is my bank PIN."],
  ["My wifi password is blue horse battery.", "My wifi password is [secret]."],
  ["The passphrase is purple monkey dishwasher", "The passphrase is [secret]"],
  ["Which is my password?", "Which is my password?"],
  ["1Password is my password manager.", "1Password is my password manager."],
  ["My password is far too weak.", "My password is far too weak."],
  ["The password is stored elsewhere.", "The password is stored elsewhere."],
])("reads %j as %j", (text, masked) => {
  expect(withoutSecrets(text)).toBe(masked);
});
