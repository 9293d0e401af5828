import { spawn } from "node:child_process";
import { once } from "node:events";
import { fileURLToPath } from "node:url";
import { describe, expect, it, onTestFinished } from "vitest";
import { memoryStore } from "../../src/index.ts";
import { copyInto, currentTexts, eventsOf, exportOf } from "../api/support.ts";
import { assistant, memoriesOf, user } from "../api/support.ts";
import { chat, codeOf, range, scratchFolder } from "../engine/support.ts";
import { file } from "../importers/support.ts";
import { mergeAll, scriptedSteps } from "./steps.ts";
import { claudeExport, holdNext, openScripted, profileOf } from "./support.ts";
import { say, summaryOf, texts } from "./support.ts";

const NOTHING = { saved: [], retired: [], erased: [], declined: [], failed: [] };
const OSLO = "My home is Oslo.";

/** Makes a step reject until the returned function is called. */
function breakStep(step, method, reason = (_input) => "It is down.") {
  const answer = step[method];
  step[method] = (input) => Promise.reject(new Error(reason(input)));
  return () => void (step[method] = answer);
}

describe("outcome", () => {
  it("is empty for a reply, for small talk and for what is not to be learned", async () => {
    const { ana, extractor } = await openScripted();
    const replied = await ana.observe({ conversation: "c", messages: [assistant(OSLO)] });
    const kept = await ana.observe({ conversation: "d", messages: [user(OSLO)], learn: false });
    expect(await ana.outcome([...replied.messageIds, ...kept.messageIds])).toEqual(NOTHING);
    expect(await say(ana, "Thanks.", { conversation: "d" })).toEqual(NOTHING);
    expect(extractor.calls).toMatchObject([{ text: "Thanks.", before: [] }]);
    expect(await ana.outcome([])).toEqual(NOTHING);
    expect(await codeOf(ana.outcome(["unknown"]))).toBe("not_found");
  });

  it("tells conversations apart that share an id, even once one is forgotten", async () => {
    const { ana } = await openScripted();
    await say(ana, OSLO, { id: "m", conversation: "a" });
    await say(ana, "My pet is Rex.", { id: "m", conversation: "b" });
    expect(texts((await ana.outcome(["m"])).saved)).toEqual(["My pet is Rex."]);
    await ana.forgetConversation("b");
    expect(texts((await ana.outcome(["m"], { conversation: "a" })).saved)).toEqual([OSLO]);
    expect(await ana.outcome(["m"], { conversation: "b" })).toEqual(NOTHING);
    expect(await codeOf(ana.outcome(["m"], { conversation: "c" }))).toBe("not_found");
  });

  it("reports what an edit withdrew as retired, and saves nothing twice", async () => {
    const { ana } = await openScripted();
    await say(ana, `${OSLO} My pet is Rex.`, { id: "m" });
    const { saved, retired } = await say(ana, `${OSLO} My car is red.`, { id: "m" });
    expect(texts(saved)).toEqual([OSLO, "My car is red."]);
    expect(retired).toMatchObject([{ text: "My pet is Rex.", retiredAs: "withdrawn" }]);
  });

  it("does not wait for an import's conversations or memories", async () => {
    const { ana, judge } = await openScripted();
    const prose = range(40).map((n) => `- The shelf holds box ${n}.`);
    await ana.import([
      claudeExport(range(20).map((n) => [`${2000 + n}-01-01`, `My box ${n} is full.`])),
      file("memories.json", [{ conversations_memory: prose.join("\n") }]),
    ]);
    expect(texts((await say(ana, OSLO)).saved)).toEqual([OSLO]);
    expect(judge.calls.length).toBeLessThan(20);
    expect((await ana.jobs()).pending).toBeGreaterThan(30);
  });
});

describe("the order of jobs", () => {
  it("is that of the writes, with each message's facts judged before the next", async () => {
    const { ana, extractor, judge } = await openScripted();
    const held = holdNext(extractor, "extract");
    await ana.remember("My box0 is full.");
    await ana.observe(chat("c0", ["Hello."]));
    const { release } = await held;
    const calls = (extractor.calls = judge.calls = []);
    for (const n of [1, 3]) {
      await ana.remember(`My box${n} is full.`);
      await ana.observe(chat(`c${n}`, [`My box${n + 1} is full.`]));
    }
    await ana.remember("My box5 is full.");
    release();
    await ana.idle();
    const named = ({ text, memory }) => (memory ? `judge ${memory.text}` : `distil ${text}`);
    expect(calls.map(named)).toEqual([
      "distil Hello.",
      "judge My box1 is full.",
      "distil My box2 is full.",
      "judge My box2 is full.",
      "judge My box3 is full.",
      "distil My box4 is full.",
      "judge My box4 is full.",
      "judge My box5 is full.",
    ]);
  });

  it("judges a memory without waiting for the messages before it", async () => {
    const { ana, extractor, judge } = await openScripted();
    await ana.remember("My box0 is full.");
    await ana.idle();
    const held = holdNext(extractor, "extract");
    await ana.observe(chat("c", ["Hello.", "Hello again.", "Anyone there?"]));
    const { release } = await held;
    const calls = (extractor.calls = judge.calls = []);
    await ana.remember("My box1 is full.");
    release();
    await ana.idle();
    expect(calls.map(({ text }) => text ?? "judge")).toEqual([
      "Hello.",
      "judge",
      "Hello again.",
      "Anyone there?",
    ]);
  });

  it("honours a request to forget while memories come as fast as they are judged", async () => {
    const { ana, judge } = await openScripted();
    await ana.remember(OSLO);
    await ana.remember("The shelf holds box 0");
    await ana.idle();
    let held = holdNext(judge, "judge");
    await ana.remember("The shelf holds box 1");
    await ana.observe(chat("c", ["Forget my home."]));
    for (const n of [2, 3, 4]) {
      const { release } = await held;
      await ana.remember(`The shelf holds box ${n}`);
      held = holdNext(judge, "judge");
      release();
    }
    await held;
    expect(await currentTexts(ana)).not.toContain(OSLO);
  });
});

describe("a step that fails", () => {
  it.each([
    ["prose", "I found nothing."],
    ["an empty fact", [{ type: "fact", text: " " }]],
    ["an unreadable date", [{ type: "fact", text: "x", occurredAt: "last May" }]],
    ["an oversized fact", [{ type: "fact", text: "word ".repeat(4000) }]],
  ])("is recorded as failed when it replies with %s", async (_, reply) => {
    const { ana } = await openScripted({ extractor: { id: "bad", extract: async () => reply } });
    expect(await say(ana, OSLO)).toMatchObject({ saved: [], failed: [{ job: "distil" }] });
  });

  it("is tried again at once, and its late reply is ignored", async () => {
    const { ana, extractor } = await openScripted({ limits: { replyMs: 300 } });
    const held = holdNext(extractor, "extract");
    expect(texts((await say(ana, OSLO)).saved)).toEqual([OSLO]);
    const { signal, release } = await held;
    expect(signal.aborted).toBe(true);
    release();
    await say(ana, "Thanks.");
    expect(await memoriesOf(ana)).toHaveLength(1);
  });

  it("is waited for under a limit that is too long for a timer", async () => {
    const { ana, extractor } = await openScripted({ limits: { replyMs: 2 ** 40 } });
    const held = holdNext(extractor, "extract");
    const saying = say(ana, OSLO);
    const { signal, release } = await held;
    await new Promise((resolve) => setTimeout(resolve, 30));
    expect(signal.aborted).toBe(false);
    release();
    expect(texts((await saying).saved)).toEqual([OSLO]);
  });

  it("is recorded as failed when it never answers", async () => {
    const extractor = { id: "silent", extract: () => new Promise(() => {}) };
    const { ana } = await openScripted({ extractor, limits: { replyMs: 20 } });
    expect((await say(ana, OSLO)).failed[0].reason).toBe("No reply came within 20 ms.");
  });

  it("is listed by jobs, and run again by retry", async () => {
    const { ana, judge } = await openScripted();
    await say(ana, OSLO);
    const mend = breakStep(judge, "judge");
    const { saved, failed } = await say(ana, "My home is Bergen.");
    expect(failed).toMatchObject([{ job: "judge", reason: "It is down." }]);
    expect((await ana.retry()).failed).toMatchObject([
      { job: "judge", by: judge.id, memoryId: saved[0].id, times: 2 },
    ]);
    mend();
    expect(await ana.retry()).toEqual({ pending: 0, failed: [] });
    expect(await currentTexts(ana)).toEqual(["My home is Bergen."]);
  });

  it("stays failed when retried with the step turned off", async () => {
    const { ana, extractor, reopen } = await openScripted({ store: memoryStore() });
    breakStep(extractor, "extract");
    await say(ana, OSLO);
    const { ana: again } = await reopen({ extractor: false });
    expect(await again.retry()).toMatchObject({ pending: 0, failed: [{ job: "distil" }] });
  });

  it("leaves the rest pending while it is down, and gets past messages it cannot read", async () => {
    const { annals, ana, extractor } = await openScripted();
    const answer = extractor.extract.bind(extractor);
    extractor.extract = (said) =>
      /Garbled/.test(said.text) ? Promise.resolve(null) : answer(said);
    await ana.observe(chat("c", [...range(5).map((n) => `Garbled ${n}.`), OSLO, "Thanks."]));
    const { failed } = await ana.outcome(["m6"]);
    expect(failed).toMatchObject([{ reason: expect.stringMatching(/keeps failing/) }]);
    const jobs = await ana.jobs();
    expect([jobs.pending, jobs.failed.length, jobs.reason]).toEqual([2, 5, failed[0].reason]);

    await annals.idle();
    expect(await currentTexts(ana)).toEqual([OSLO]);
    expect((await ana.jobs()).failed.map(({ times }) => times)).toEqual([1, 1, 1, 1, 1]);
  });

  it("keeps no reason that quotes what is forgotten, and can still be retried", async () => {
    const { annals, ana, ...steps } = await openScripted();
    const { saved } = await say(ana, "My pet is an axolotl.");
    const mends = [
      breakStep(steps.judge, "judge", JSON.stringify),
      breakStep(steps.summariser, "profile", JSON.stringify),
      breakStep(steps.summariser, "conversation", JSON.stringify),
    ];
    await say(ana, "My pet is Rex.");
    await annals.idle();
    expect(JSON.stringify(await ana.jobs())).toContain("axolotl");
    await expect(ana.profile({ refresh: true })).rejects.toMatchObject({
      code: "model_unavailable",
    });

    await ana.forget(saved[0].id, { sources: true });
    expect(await exportOf(ana)).not.toContain("axolotl");
    expect((await ana.jobs()).failed.map(({ job }) => job)).toContain("judge");
    for (const mend of mends) mend();
    expect(await ana.retry()).toEqual({ pending: 0, failed: [] });
  });
});

describe("a job in flight", () => {
  async function withJobHeld(options = {}) {
    const engine = await openScripted(options);
    const held = holdNext(engine.extractor, "extract");
    await engine.ana.observe(chat("c", [OSLO]));
    return { ...engine, ...(await held) };
  }

  it("holds up no write, and shows as pending", async () => {
    const { ana, release } = await withJobHeld();
    await ana.observe(chat("d", ["My pet is Rex."]));
    expect(await ana.jobs()).toEqual({ pending: 2, failed: [] });
    release();
    expect((await ana.outcome(["m0"], { conversation: "d" })).saved).toHaveLength(1);
  });

  it.each([
    ["its message is erased", (ana) => ana.forgetMessage("c", "m0"), []],
    ["its scope is erased", (ana) => ana.forgetAll(), []],
    ["its message is edited", (ana) => ana.observe(chat("c", ["My pet is Rex."])), [/Rex/]],
  ])("is dropped when %s", async (_, change, left) => {
    const { annals, ana, release } = await withJobHeld();
    await change(ana);
    release();
    await annals.idle();
    expect(texts(await memoriesOf(ana))).toEqual(left.map((text) => expect.stringMatching(text)));
  });

  it("starts again when an earlier turn that it read is erased", async () => {
    const { annals, ana, extractor } = await openScripted();
    await say(ana, "Axolotls?", { id: "m" });
    extractor.extract = async ({ before }) => [
      { type: "fact", text: `I keep ${before[0]?.text ?? "pets"}` },
    ];
    const held = holdNext(extractor, "extract");
    await ana.observe(chat("c", ["I keep those."]));
    const { release } = await held;
    await ana.forgetMessage("c", "m");
    release();
    await annals.idle();
    expect(await currentTexts(ana)).toEqual(["I keep pets"]);
  });

  it("records no verdict about a memory that is erased meanwhile", async () => {
    const { annals, ana, judge } = await openScripted();
    const { id } = await ana.remember("My pet is an axolotl.");
    const held = holdNext(judge, "judge");
    await ana.remember("My pet is Rex.");
    const { release } = await held;
    await ana.forget(id);
    release();
    await annals.idle();
    expect(await exportOf(ana)).not.toContain("axolotl");
    expect(await ana.jobs()).toEqual({ pending: 0, failed: [] });
  });

  it.each([
    ["erased", (ana) => ana.forgetMessage("c", "m0"), "Hens? Moss?"],
    ["edited", (ana) => ana.observe(chat("c", ["Plums?"])), "Plums? Hens? Moss?"],
  ])("summarises again when a message is %s meanwhile", async (_, change, summary) => {
    const { annals, ana, summariser } = await openScripted();
    const held = holdNext(summariser, "conversation");
    await ana.observe(chat("c", ["Bees?", "Hens?", "Moss?"]));
    const { release } = await held;
    await change(ana);
    release();
    await annals.idle();
    expect(await summaryOf(ana)).toBe(summary);
  });

  it("writes no profile line about a memory that is erased meanwhile", async () => {
    const { annals, ana, summariser } = await openScripted();
    summariser.profile = mergeAll;
    const held = holdNext(summariser, "profile");
    const [{ id }] = await Promise.all([ana.remember("Keeps axolotls"), ana.remember("Skis")]);
    const { release } = await held;
    await ana.forget(id);
    release();
    await annals.idle();
    expect(await profileOf(ana)).toEqual(["Skis"]);
    expect(await exportOf(ana)).not.toContain("axolotl");
  });

  it("is stopped by close, and done by the next engine", async () => {
    const { ana, signal, release, reopen } = await withJobHeld({ store: scratchFolder() });
    const waiting = codeOf(ana.outcome(["m0"]));
    const next = await reopen();
    expect([signal.aborted, await waiting]).toEqual([true, "closed"]);
    release();
    await next.annals.idle();
    expect(texts(await memoriesOf(next.ana))).toEqual([OSLO]);
  });

  it("is done once after the process is killed", async () => {
    const store = scratchFolder();
    const program = fileURLToPath(new URL("hanging-program.ts", import.meta.url));
    const child = spawn(process.execPath, ["--import", "tsx", program, store]);
    onTestFinished(() => void child.kill("SIGKILL"));
    await once(child.stdout, "data");
    child.kill("SIGKILL");
    await once(child, "close");

    const { annals, ana, extractor } = await openScripted({ store });
    await annals.idle();
    expect([texts(await memoriesOf(ana)), extractor.calls.length]).toEqual([[OSLO], 1]);
  });

  it("is recorded once when a second engine does it too", async () => {
    const store = scratchFolder();
    const { annals, ana, release } = await withJobHeld({ store });
    await (await openScripted({ store })).annals.idle();
    release();
    await annals.idle();
    const receipts = (await eventsOf(ana)).filter(({ job }) => job === "distil");
    expect([texts(await memoriesOf(ana)), receipts.length]).toEqual([[OSLO], 1]);
  });
});

describe("what was decided", () => {
  async function withHistory() {
    const engine = await openScripted({ store: scratchFolder() });
    engine.summariser.profile = mergeAll;
    const said = [OSLO, "My pet is Rex.", "My car is red.", "My boat is old."];
    await engine.ana.observe(chat("c", said));
    await engine.annals.idle();
    await engine.ana.forgetMessage("c", "m1");
    await say(engine.ana, "My home is Bergen.", { conversation: "d" });
    await engine.annals.idle();
    return engine;
  }
  const stateOf = async (scope) => [
    await memoriesOf(scope),
    await scope.profile(),
    await summaryOf(scope),
  ];
  const callsTo = (steps) => Object.values(steps).flatMap(({ calls }) => calls);

  it("is rebuilt without any step", async () => {
    const { ana, reopen } = await withHistory();
    const [before, steps] = [await stateOf(ana), scriptedSteps()];
    const { annals, ana: again } = await reopen(steps);
    await annals.rebuild();
    await annals.idle();
    expect([await stateOf(again), callsTo(steps)]).toEqual([before, []]);
  });

  it("moves to another store without any step", async () => {
    const { ana } = await withHistory();
    const { annals, ana: copy, extractor, judge, summariser } = await openScripted();
    await copyInto(copy, ana);
    await annals.idle();
    expect(await stateOf(copy)).toEqual(await stateOf(ana));
    expect(callsTo({ extractor, judge, summariser })).toEqual([]);
  });
});
