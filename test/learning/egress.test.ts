import { describe, expect, it } from "vitest";
import { memoryStore } from "../../src/index.ts";
import { modelJudge, openAiCompatible } from "../../src/models.ts";
import { faultyStore } from "../../src/testing/index.ts";
import { toyEmbedder } from "../engine/embedder.ts";
import { chat, open } from "../engine/support.ts";
import { scriptedSteps } from "./steps.ts";

const destination = "https://models.example";

function remoteSteps() {
  const steps = scriptedSteps();
  for (const step of Object.values(steps)) step.destination = destination;
  return steps;
}
const remoteEmbedder = () => Object.assign(toyEmbedder(), { destination });

const callsOf = async (scope, wanted?) =>
  (await scope.egress()).items
    .filter(({ purpose }) => purpose === (wanted ?? purpose))
    .toReversed();

describe("the record of what left the device", () => {
  it("is empty when nothing has a destination", async () => {
    const { annals, ana } = await open(memoryStore(), {
      ...scriptedSteps(),
      embedder: toyEmbedder(),
    });
    await ana.observe(chat("c", ["My home is Oslo."]));
    await annals.idle();
    await ana.context("home");
    expect(await ana.egress()).toEqual({ items: [] });
  });

  it("has each call to a step, with what that was shown", async () => {
    const steps = remoteSteps();
    const { annals, ana } = await open(memoryStore(), steps);
    const ids = [];
    for (const content of ["My home is Oslo.", "My home is Bergen.", "No, my home is Bodø."]) {
      const turn = { conversation: "c", messages: [{ role: "user", content }] };
      ids.push({ conversation: "c", messageId: (await ana.observe(turn)).messageIds[0] });
      await annals.idle();
    }
    await ana.summarise("c");

    const distilled = await callsOf(ana, "distil");
    expect(distilled).toHaveLength(steps.extractor.calls.length);
    expect(distilled[1]).toMatchObject({ destination, messages: ids.slice(0, 2), memories: [] });

    const judged = await callsOf(ana, "judge");
    expect(judged).toHaveLength(steps.judge.calls.length);
    const texts = await Promise.all(judged[0].memories.map(async (id) => (await ana.get(id)).text));
    expect(texts).toEqual(["My home is Bergen.", "My home is Oslo."]);
    expect(judged[1].messages).toEqual([ids[2]]);

    const written = [...(await callsOf(ana, "profile")), ...(await callsOf(ana, "summarise"))];
    expect(written).toHaveLength(steps.summariser.calls.length);
    expect(written.at(-1).messages).toContainEqual(ids[2]);
    expect(await annals.audit()).toMatchObject({ ok: true });
  });

  it("has each retry, and is written before the call", async () => {
    const onRecord = [];
    const extract = async () => {
      onRecord.push((await callsOf(ana)).length);
      throw new Error("Down.");
    };
    const { annals, ana } = await open(memoryStore(), {
      extractor: { id: "x", destination, extract },
    });
    await ana.observe(chat("c", ["My home is Oslo."]));
    await annals.idle();
    expect(onRecord).toEqual([1, 2, 3]);
  });

  it("has what was embedded and that a query was, without its words", async () => {
    const { annals, ana } = await open(memoryStore(), { embedder: remoteEmbedder() });
    await ana.remember("Owns a car", { id: "car" });
    await annals.idle();
    expect((await ana.recall("automobile")).hits).toHaveLength(1);
    await annals.idle();
    expect(await callsOf(ana)).toMatchObject([
      { purpose: "embed", memories: ["car"] },
      { purpose: "query", memories: [], messages: [] },
    ]);
    expect(JSON.stringify(await ana.events())).not.toContain("automobile");
  });

  it("keeps a query on the device if it cannot be written", async () => {
    const [store, embedder] = [faultyStore(memoryStore()), remoteEmbedder()];
    const { annals, ana } = await open(store, { embedder });
    await ana.remember("Owns a car");
    await annals.idle();
    const asked = [];
    embedder.answer = async (texts) => (asked.push(texts), embedder.answerWell(texts));
    store.inject({ methods: ["append"], lasts: true });
    const { hits, coverage } = await ana.recall("car");
    expect([hits.length, asked]).toEqual([1, []]);
    expect(coverage.semantic.reason).toContain("could not be recorded");
  });

  it("has what a context holds, its profile included, when told where that goes", async () => {
    const { annals, ana } = await open(memoryStore(), { summariser: scriptedSteps().summariser });
    expect((await ana.context("ferry", { destination })).text).toBe("");
    await ana.remember("Is allergic to nuts", { id: "nuts" });
    const { messageIds } = await ana.observe(chat("c", ["The ferry leaves at noon."]));
    await annals.idle();
    await ana.context("ferry", { destination });
    expect(await callsOf(ana)).toMatchObject([
      {
        purpose: "context",
        memories: ["nuts"],
        messages: [{ conversation: "c", messageId: messageIds[0] }],
      },
    ]);
  });

  it("outlives a forgotten memory without its id, and goes with the scope", async () => {
    const { annals, ana } = await open(memoryStore(), { embedder: remoteEmbedder() });
    await ana.remember("Sees a doctor", { id: "private-name" });
    await annals.idle();
    await ana.forget("private-name");
    expect(await callsOf(ana)).toMatchObject([{ purpose: "embed", memories: [], forgotten: 1 }]);
    expect(JSON.stringify(await ana.events())).not.toContain("private-name");

    await ana.forgetAll();
    await ana.recall("doctor");
    await annals.idle();
    expect([await callsOf(ana), (await annals.scopes()).items]).toEqual([[], []]);
  });

  it("does not gain the source of a forgotten memory, or the reply to it, at a rebuild", async () => {
    const embedder = remoteEmbedder();
    const { annals, ana } = await open(memoryStore(), { ...scriptedSteps(), embedder });
    const messages = [
      { role: "user", content: "My illness is gout." },
      { role: "assistant", content: "Gout hurts." },
      { role: "user", content: "Any news?" },
    ];
    const { messageIds } = await ana.observe({ conversation: "c", messages });
    await ana.forget((await ana.outcome(messageIds)).saved[0].id);
    await annals.idle();
    embedder.documents.length = 0;
    await annals.rebuild();
    expect(embedder.documents).toContain("Any news?");
    expect(embedder.documents.join()).not.toMatch(/gout/i);
    expect((await callsOf(ana, "embed")).at(-1).messages).toHaveLength(1);
    expect((await ana.coverage()).semantic.complete).toBe(true);
    expect((await annals.audit()).problems).toEqual([]);
  });

  it("is not sent again what was forgotten since a failed call", async () => {
    let calls = 0;
    const extract = async () => {
      calls++;
      await ana.forgetConversation("c");
      throw new Error("Down.");
    };
    const { annals, ana } = await open(memoryStore(), {
      extractor: { id: "x", destination, extract },
    });
    await ana.observe(chat("c", ["My home is Oslo."]));
    await annals.idle();
    expect(calls).toBe(1);
    expect(await ana.jobs()).toMatchObject({ pending: 0, failed: [] });
  });

  it("names a model's server without its credentials", () => {
    const model = openAiCompatible({
      model: "m",
      baseUrl: "https://me:secret@models.example/v1?key=k",
    });
    expect(modelJudge(model).destination).toBe("https://models.example/v1");
  });

  it("refuses a destination that is not text", async () => {
    const model = { destination: new URL(destination), generate: async () => ({}) };
    await expect(open(memoryStore(), { model })).rejects.toMatchObject({ code: "invalid_input" });
  });
});
