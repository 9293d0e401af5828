import { describe, expect, it } from "vitest";
import { sample, sampleBytes } from "../importers/claude-samples.ts";
import { chat, chats, file, inChunks, bytesOf, message } from "../importers/support.ts";
import { IMPORT_CASES } from "./import-cases.ts";
import { all, contentsOf, currentTexts, eventsOf, exportOf, importText } from "./support.ts";
import { memoriesOf, open, recalled, refusal, user } from "./support.ts";

const NOTHING_ADDED = { conversations: 0, messages: 0, memories: 0 };

it.each(IMPORT_CASES)("imports $name", async (expected) => {
  const files = expected.files.map(sample);
  const { annals, ana } = await open();
  if (expected.after) await ana.import(expected.after.map(sample));
  const report = await ana.import(files);
  await annals.idle();

  const conversations = await all((paging) => ana.conversations(paging));
  expect(conversations).toHaveLength(expected.conversations);
  expect(conversations.reduce((sum, c) => sum + c.messageCount, 0)).toBe(expected.messages);
  expect(report).toMatchObject({
    conversations: expected.conversations,
    messages: expected.messages,
    ...expected.report,
  });
  expect(report.problems.map(({ code }) => code)).toEqual(
    expected.problem ? [expected.problem] : [],
  );

  for (const phrase of expected.findable) {
    expect((await recalled(ana, `"${phrase}"`, { only: "passages" })).join("\n")).toContain(phrase);
  }
  for (const phrase of expected.notFindable) {
    expect((await recalled(ana, phrase)).join("\n")).not.toContain(phrase);
  }
  const memories = await currentTexts(ana);
  expect(report.memories).toBe(memories.length);
  for (const phrase of expected.inMemory ?? []) expect(memories.join("\n")).toContain(phrase);
  for (const phrase of expected.notInMemory ?? [])
    expect(memories.join("\n")).not.toContain(phrase);
  for (const [phrase, at] of Object.entries(expected.saidAt ?? {})) {
    expect((await ana.recall(`"${phrase}"`)).hits).toMatchObject([{ at }]);
  }

  const events = await eventsOf(ana);
  expect(await ana.import(files)).toMatchObject({
    ...NOTHING_ADDED,
    unchanged: report.messages + report.memories + report.unchanged,
  });
  expect(await eventsOf(ana)).toEqual(events);
});

describe("importing again", () => {
  const blocks = [file("export.zip", sampleBytes("claude-blocks.zip"))];

  it("leaves out and counts what was forgotten, until asked to revive it", async () => {
    const { ana } = await open();
    const first = await ana.import(blocks);
    const [conversation] = (await ana.conversations()).items;
    const [memory] = await memoriesOf(ana);
    await ana.forgetConversation(conversation.id);
    await ana.forget(memory.id);
    const { messageCount } = conversation;
    expect(await ana.import(blocks)).toMatchObject({
      ...NOTHING_ADDED,
      forgotten: messageCount + 1,
    });

    const revived = { conversations: 1, messages: messageCount, memories: 1, forgotten: 0 };
    expect(await ana.import(blocks, { reviveForgotten: true })).toMatchObject(revived);
    expect(await ana.import(blocks)).toMatchObject({ ...NOTHING_ADDED, forgotten: 0 });
    expect(await ana.forgetAll()).toEqual({ memories: first.memories, messages: first.messages });
    expect(await ana.import(blocks)).toMatchObject({
      ...NOTHING_ADDED,
      forgotten: first.memories + first.messages,
    });
  });

  it("never makes a corrected memory current, even by reviving it", async () => {
    const { ana } = await open();
    await ana.import(blocks);
    const [wrong] = await memoriesOf(ana);
    await ana.correct(wrong.id, "The truth");
    await ana.import(blocks);
    expect(await currentTexts(ana)).not.toContain(wrong.text);
    await ana.forget(wrong.id);
    expect(await ana.import(blocks, { reviveForgotten: true })).toMatchObject({ forgotten: 1 });
    expect(await currentTexts(ana)).not.toContain(wrong.text);
  });

  it("keeps out the later messages of a forgotten conversation", async () => {
    const { ana } = await open();
    await ana.import([file("a.json", [chat("c", [message("1")])])]);
    await ana.forgetConversation("c");
    const later = file("a.json", [chat("c", [message("1"), message("2")])]);
    expect(await ana.import([later])).toMatchObject({ ...NOTHING_ADDED, forgotten: 2 });
  });

  it("does not undo an edit", async () => {
    const { ana } = await open();
    const source = file("a.json", [chat("c", [message("1")])]);
    await ana.import([source]);
    await ana.observe({ conversation: "c", messages: [user("Edited", { id: "1" })] });
    await ana.import([source]);
    expect(await contentsOf(ana)).toEqual(["Edited"]);
  });
});

it("reports a message that is too large, and takes the rest", async () => {
  const { ana } = await open({ limits: { messageBytes: 20 } });
  const messages = [message("1", { text: "x".repeat(21) }), message("2")];
  const report = await ana.import([file("a.json", [chat("c", messages)])]);
  expect(report).toMatchObject({ messages: 1, problems: [{ code: "too_large" }] });
});

it("reads a Claude export and an Annals export in one go", async () => {
  const { annals, ana } = await open();
  await ana.remember("Oslo");
  const sources = [file("ana.jsonl", await exportOf(ana)), file("a.json", chats(2))];
  const report = await annals.scope({ user: "bo" }).import(sources);
  expect(report).toMatchObject({ memories: 1, conversations: 2, problems: [] });
  expect((await refusal(importText(ana, "hello"))).code).toBe("import_unrecognised");
});

describe("a long import", () => {
  const source = file("a.json", chats(1200));
  const hollow = Array.from({ length: 40 }, (_, n) => ({
    ...chat(`c${n}`, []),
    summary: "x".repeat(2 ** 17),
  }));

  it("tells its progress up to the totals", async () => {
    const { ana } = await open();
    const ticks = [];
    await ana.import([source], { onProgress: (tick) => ticks.push(tick) });
    const counts = ticks.map(({ messages }) => messages);
    expect(counts).toEqual(counts.toSorted((a, b) => a - b));
    expect(new Set(counts).size).toBeGreaterThan(2);
    expect(ticks[0]).toMatchObject({ stage: "checking" });
    expect(ticks.at(-1)).toEqual({
      stage: "writing",
      bytes: source.size,
      totalBytes: source.size,
      conversations: 1200,
      messages: 1200,
      memories: 0,
    });
  });

  it("tells its progress while it finds nothing to write", async () => {
    const { ana } = await open();
    const bytes = new Set<number>();
    await ana.import([inChunks(bytesOf(hollow), [2 ** 16])], {
      onProgress: (tick) => bytes.add(tick.bytes),
    });
    expect(bytes.size).toBeGreaterThan(4);
  });

  it("stops with the fault of a progress listener", async () => {
    const { ana } = await open();
    const cause = new Error("No terminal");
    const onProgress = ({ bytes }) => {
      if (bytes > 0) throw cause;
    };
    expect((await refusal(ana.import([file("a.json", hollow)], { onProgress }))).cause).toBe(cause);
  });

  it("says what it kept when cancelled, and adds the rest when repeated", async () => {
    const { ana } = await open();
    const cancel = new AbortController();
    const onProgress = ({ messages }) => messages > 0 && cancel.abort();
    const { code, details } = await refusal(
      ana.import([source], { signal: cancel.signal, onProgress }),
    );
    const kept = (await ana.coverage()).lexical.total;
    expect([code, details.report.messages, kept > 0 && kept < 1200]).toEqual([
      "cancelled",
      kept,
      true,
    ]);
    expect(await ana.import([source])).toMatchObject({ messages: 1200 - kept, unchanged: kept });
  });
});
