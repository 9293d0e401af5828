import { expect, it } from "vitest";
import { assistant, clockAt, currentTexts, user } from "../api/support.ts";
import { bytesIn, scratchFolder } from "../engine/support.ts";
import { open, profileOf } from "../learning/support.ts";

const DAYS = {
  "2025-01-13": [
    "Hi! I live in Oslo and I work as a nurse.",
    "I'm allergic to peanuts. What can I cook tonight?",
    "Please always keep your answers short.",
  ],
  "2025-02-02": ["What's the capital of Peru?", "My dog is called Rex.", "hang on, rebooting"],
  "2025-02-03": ["I have a pet axolotl.", "I love olives."],
  "2025-06-20": ["I moved to Bergen in May.", "I can't stand olives any more."],
  "2025-06-21": [
    "No, actually my dog is called Max.",
    "Please forget that I have an axolotl.",
    "I am allergic to peanuts.",
  ],
};

it("follows a user over months, with the default embedder and steps", async () => {
  const [store, clock] = [scratchFolder(), clockAt("2025-01-01")];
  let engine = await open({ store, clock, embedder: undefined });
  for (const [day, said] of Object.entries(DAYS)) {
    const messages = [];
    for (const [minute, content] of said.entries()) {
      clock.set(`${day}T18:0${minute}:00Z`);
      messages.push(user(content), assistant(`Noted, at ${minute} past.`));
      const { messageIds } = await engine.ana.observe({ conversation: day, messages });
      expect(await engine.ana.outcome(messageIds)).toMatchObject({ failed: [], declined: [] });
    }
    await engine.annals.idle();
    engine = await engine.reopen();
  }

  const { ana } = engine;
  const current = await currentTexts(ana);
  for (const fact of [/Bergen/, /nurse/, /peanuts/, /short/, /Max/, /stand olives/]) {
    expect(current.filter((text) => fact.test(text))).toHaveLength(1);
  }
  expect(current).toHaveLength(6);
  expect((await profileOf(ana))[0]).toMatch(/Max/);

  const { text } = await ana.context("Where should I take my pet for a walk in my town?");
  expect(text).toMatch(/Bergen/);
  expect(text).not.toMatch(/Oslo\b(?!.*nurse)|Rex|love olives|axolotl/);
  const then = await ana.recall("Where did I live in February 2025?", { only: "memories" });
  expect(then.hits[0].text).toMatch(/Oslo/);

  await ana.forgetConversation("2025-02-03");
  await ana.forgetConversation("2025-06-21");
  expect(bytesIn(store)).not.toContain("axolotl");
});
