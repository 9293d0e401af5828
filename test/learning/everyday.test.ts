/** What has gone wrong for the users of other memory systems. */
import { describe, expect, it } from "vitest";
import { assistant, clockAt, currentTexts, exportOf, memoriesOf } from "../api/support.ts";
import { recalled, system, user } from "../api/support.ts";
import { toyEmbedder } from "../engine/embedder.ts";
import { bytesIn, range, scratchFolder } from "../engine/support.ts";
import { open, profileOf, say, servedModel, summaryOf, texts } from "./support.ts";

const onDisk = (options = {}) => open({ store: scratchFolder(), ...options });
const holding = (pattern) => expect.stringMatching(pattern);

const TOKEN = ["ghp", "Zx81kQpL0aVt7RmN3cYw5HsD9fGj2UeB4iOq"].join("_");
const WITH_TOKEN = `export GITHUB_TOKEN=${TOKEN}\nI deploy on Fridays.`;

describe("on the device", () => {
  it("keeps a fact that a compatible one follows", async () => {
    const { ana, reopen } = await onDisk();
    await say(ana, "I am head of finance at Norrvik.");
    const { saved, retired } = await say(ana, "I also look after Norrvik's code hosting.");
    expect([texts(saved), retired]).toEqual([[holding(/code hosting/)], []]);
    expect(await currentTexts((await reopen()).ana)).toHaveLength(2);
  });

  it("replaces a taste that changed, names the cause, and can undo it", async () => {
    const { ana, reopen } = await onDisk();
    await say(ana, "I love olives.", { at: "2024-01-10T12:00:00Z" });
    const { saved, retired } = await say(ana, "I can't stand olives any more.");
    expect(retired).toMatchObject([{ retiredAs: "update", supersededBy: saved[0].id }]);
    expect(retired[0].verdicts).toMatchObject([{ judge: holding(/on-device/), reason: /\w/ }]);

    const { ana: again } = await reopen();
    expect(await currentTexts(again)).toEqual([holding(/can't stand olives/)]);
    expect(await again.history(saved[0].id)).toEqual([retired[0], saved[0]]);
    expect(await again.reinstate(retired[0].id)).toMatchObject({ status: "current" });
  });

  it("marks both tastes when nothing says which is newer", async () => {
    const { ana, reopen } = await onDisk();
    const at = "2024-01-10T12:00:00Z";
    await say(ana, "I love olives.", { conversation: "a", at });
    const { saved, retired } = await say(ana, "I hate olives.", { conversation: "b", at });
    expect([saved[0].contradicts.length, retired]).toEqual([1, []]);
    expect(await (await reopen()).ana.conflicts()).toHaveLength(1);
  });

  it("does not learn again what it recalled", async () => {
    const { annals, ana, reopen } = await onDisk();
    const { saved } = await say(ana, "I am allergic to peanuts.", { conversation: "first" });
    const { text } = await ana.context("peanuts");
    expect(text).toContain("allergic to peanuts");
    const messages = [system(text)];
    for (const turn of range(50)) {
      messages.push(user(`${text}\n\nWhat goes with dish ${turn}?`));
      messages.push(assistant("I am allergic to peanuts, you said. You are allergic to peanuts."));
      await ana.observe({ conversation: "c", messages });
    }
    await annals.idle();
    expect(await memoriesOf((await reopen()).ana)).toEqual(saved);
  });

  it("keeps one fact from a transcript full of noise", async () => {
    const { ana, reopen } = await onDisk();
    const { messageIds } = await ana.observe({
      conversation: "c",
      messages: [
        system("You are a helpful assistant. I am a system prompt and I live in a server."),
        user("ping"),
        assistant("I am online."),
        { role: "tool", content: "I am the build server. I have 4 jobs." },
        user("hang on, rebooting"),
        user("I am left-handed"),
        user("status?"),
      ],
    });
    const { saved } = await ana.outcome(messageIds);
    const sources = [{ conversation: "c", messageId: messageIds[5] }];
    expect(saved).toMatchObject([{ text: holding(/left-handed/), sources }]);
    expect(await memoriesOf((await reopen()).ana)).toEqual(saved);
  });

  it("keeps a habit and not the token beside it", async () => {
    const embedder = toyEmbedder();
    const { annals, ana, reopen } = await onDisk({ embedder });
    expect(texts((await say(ana, WITH_TOKEN)).saved)).toEqual([holding(/deploy on Fridays/)]);
    await say(ana, "I use a password manager.");
    await annals.idle();

    const { ana: again } = await reopen();
    expect(await currentTexts(again)).toContainEqual(holding(/^I use a password manager/));
    const derived = [
      await memoriesOf(again),
      await again.context("deploy token"),
      await again.recall(TOKEN),
      await summaryOf(again),
      embedder.documents,
    ];
    expect(JSON.stringify(derived)).not.toContain(TOKEN);
  });

  it("leaves nothing of an erased fact in what was derived from it", async () => {
    const store = scratchFolder();
    const { annals, ana, reopen } = await open({ store, embedder: toyEmbedder() });
    const { saved } = await say(ana, "I have a pet axolotl.");
    await say(ana, "I work as a nurse.");
    await annals.idle();
    expect(await profileOf(ana)).toContainEqual(holding(/axolotl/));
    expect(await summaryOf(ana)).toMatch(/axolotl/);

    expect(await ana.forget(saved[0].id, { sources: true })).toEqual({ memories: 1, messages: 1 });
    expect(bytesIn(store)).not.toContain("axolotl");
    const { annals: restarted, ana: again } = await reopen();
    await restarted.idle();
    expect(await again.history(saved[0].id)).toEqual([]);
    expect(await profileOf(again)).toEqual([holding(/nurse/)]);
    expect(await recalled(again, "nurse axolotl")).toEqual([holding(/nurse/), holding(/nurse/)]);
    expect((await exportOf(again)) + bytesIn(store)).not.toContain("axolotl");
  });

  it("dates an event by when it was said, also after a rebuild", async () => {
    const { ana, reopen } = await onDisk({ clock: clockAt("2026-02-01T10:00:00Z") });
    const { saved } = await say(ana, "I ran a marathon yesterday.", { at: "2023-05-08T10:00:00Z" });
    expect(saved).toMatchObject([{ occurredAt: "2023-05-07", recordedAt: holding(/^2026-02/) }]);
    const { annals, ana: again } = await reopen({ clock: clockAt("2027-01-01") });
    await annals.rebuild();
    expect(await memoriesOf(again)).toEqual(saved);
  });

  it("keeps one memory for four wordings, traceable to each", async () => {
    const { ana, reopen } = await onDisk();
    const wordings = [
      "Green is my favourite colour.",
      "My favourite colour is green.",
      "My favorite color is green!",
      "Green's my favourite colour.",
    ];
    for (const [index, said] of wordings.entries()) {
      const { saved, retired } = await say(ana, said, { conversation: `c${index}` });
      expect([saved.length, retired.length]).toEqual([1, Math.min(index, 1)]);
    }
    const current = await memoriesOf((await reopen()).ana, "current");
    expect(current.map(({ sources }) => sources.length)).toEqual([4]);
  });

  it("keeps one memory for a fact that is repeated many times at once", async () => {
    const { annals, ana } = await open();
    await Promise.all(range(70).map(() => ana.remember("My favourite colour is green.")));
    await annals.idle();
    expect(await currentTexts(ana)).toHaveLength(1);
  });

  it("corrects and forgets when asked in words", async () => {
    const { ana } = await open();
    await say(ana, "I live in Oslo.");
    const { retired } = await say(ana, "No, actually I live in Bergen.");
    expect(retired).toMatchObject([{ text: holding(/Oslo/), retiredAs: "correction" }]);
    expect((await say(ana, "Please forget that I live in Bergen.")).erased).toHaveLength(1);
    expect(await memoriesOf(ana)).toEqual([]);
  });

  it("settles the remarks of one transcript in the order they were made", async () => {
    const { ana } = await open();
    const said = ["I live in Oslo.", "No, actually I live in Bergen.", "I have a dog called Rex."];
    const messages = [...said, "Forget that.", "I moved to Tromsø."].map((text) => user(text));
    const { erased } = await ana.outcome(
      (await ana.observe({ conversation: "c", messages })).messageIds,
    );
    expect(erased).toHaveLength(1);
    expect(await currentTexts(ana)).toEqual([holding(/Tromsø/)]);
  });
});

describe("with a model on a server", () => {
  const asFact = (text, kind = "fact") => [{ quote: text, text, kind }];

  it("sends it no token", async () => {
    const facts = ({ message }) => asFact(message);
    const { model, requests } = await servedModel({ facts });
    const { annals, ana, reopen } = await onDisk({ model });
    expect(texts((await say(ana, WITH_TOKEN)).saved)).toEqual(["I deploy on Fridays."]);
    await ana.observe({
      conversation: "c",
      title: `Token ${TOKEN}`,
      messages: [assistant(`You set ${TOKEN}.`), user("I use a password manager.")],
    });
    await annals.idle();
    expect(requests.join()).toContain("I use a password manager.");
    expect(requests.join()).not.toContain(TOKEN);
    expect(await currentTexts((await reopen()).ana)).toHaveLength(2);
  });

  it("shows bad replies as a failure, and saves once after a restart", async () => {
    const replies = ["Sure! The user is left-handed.", '{"facts": [{"quote": "I am', "{}"];
    const { model } = await servedModel({
      facts: ({ message }) => replies.shift() ?? asFact(message),
    });
    const { ana, reopen } = await onDisk({ model });
    const failed = [{ messageId: "m", job: "distil", reason: holding(/reply/) }];
    expect(await say(ana, "I am left-handed.", { id: "m" })).toMatchObject({ saved: [], failed });
    expect(await ana.jobs()).toMatchObject({ pending: 0, failed });

    const second = await reopen();
    await second.annals.idle();
    expect(await second.ana.jobs()).toEqual({ pending: 0, failed: [] });
    const third = await second.reopen();
    expect(texts((await third.ana.outcome(["m"])).saved)).toEqual(["I am left-handed."]);
    expect(await memoriesOf(third.ana)).toHaveLength(1);
  });

  it.each([
    ["nothing", () => []],
    ["only the job", (job) => [{ text: "I work at Norrvik.", cites: [job] }]],
    ["only the job, citing all", () => [{ text: "I work at Norrvik.", cites: [0, 1, 2] }]],
  ])("keeps an allergy and a style when it proposes %s", async (_, propose) => {
    const { model } = await servedModel({
      facts: ({ message }) => asFact(message, "identity"),
      lines: ({ memories }) =>
        memories.length < 3 ? [] : propose(memories.findIndex(({ text }) => /Norrvik/.test(text))),
    });
    const { annals, ana, reopen } = await onDisk({ model });
    await ana.remember("I am allergic to peanuts.");
    await ana.remember("Answer briefly.", { kind: "instruction" });
    await annals.idle();
    await say(ana, "I work at Norrvik.");
    await annals.idle();
    const lines = ["Answer briefly.", "I am allergic to peanuts.", "I work at Norrvik."];
    expect((await profileOf(ana)).toSorted()).toEqual(lines);
    expect((await profileOf((await reopen()).ana)).toSorted()).toEqual(lines);
  });
});
