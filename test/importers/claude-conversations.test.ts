import { describe, expect, it } from "vitest";
import { sample } from "./claude-samples.ts";
import { chat, file, message, read } from "./support.ts";

const readChat = (messages: readonly unknown[], fields: object = {}) =>
  read([file("c.json", [{ ...chat("c", messages), ...fields }])]);

describe("messages", () => {
  it("keeps visible blocks and attachment text, and nothing else", async () => {
    const { conversations } = await read([sample("claude-blocks.zip")]);
    expect(conversations.map(({ title }) => title)).toEqual(["Going north", undefined, undefined]);
    expect(conversations[0]?.messages.map(({ role, content }) => [role, content])).toEqual([
      ["user", "How do I get a ladder to the coast?"],
      ["assistant", "The night train to Vellmark has a luggage van."],
      ["user", "The sable brushes must come too."],
      ["assistant", "Of course.\n\nRoll them in a bamboo mat."],
    ]);
    expect(conversations[1]?.messages).toEqual([
      {
        id: "letter-0",
        role: "user",
        content: "",
        at: "2025-10-14T16:00:30.987Z",
        attachments: [{ name: "", text: "Hello, I am a travelling puppeteer and need a banner." }],
      },
    ]);
    expect(conversations[2]?.messages).toEqual([]);
  });

  it("ignores the flat text beside blocks, even when none is visible", async () => {
    const hidden = message("a", { content: [{ type: "thinking", thinking: "Hm" }] });
    const { messages } = await readChat([hidden, message("b", { content: [] })]);
    expect(messages.map(({ content }) => content)).toEqual(["Text of b"]);
  });

  it("skips an unknown block, and says so if it held all of a message's text", async () => {
    const novel = { type: "rich_text", text: "Novel" };
    const mixed = message("a", { content: [novel, { type: " Text", text: "Known" }] });
    expect(await readChat([mixed])).toMatchObject({
      messages: [{ content: "Known" }],
      problems: [],
    });
    expect(await readChat([message("b", { content: [novel] })])).toMatchObject({
      messages: [],
      problems: [{ message: expect.stringContaining("unknown kind of block") }],
    });
  });

  it("names a file once, with its text if that was exported", async () => {
    const attachments = [{ file_name: "a.txt", extracted_content: "Minutes" }];
    const files = [{ file_name: "a.txt" }, { file_name: "b.png" }];
    const { messages } = await readChat([message("m", { attachments, files })]);
    expect(messages[0]?.attachments).toEqual([
      { name: "a.txt", text: "Minutes" },
      { name: "b.png" },
    ]);
  });

  it("removes NUL and replaces lone surrogates everywhere", async () => {
    const [odd, clean] = ["a\0b\ud83d 🐝 \\u0000", "ab\ufffd 🐝 \\u0000"];
    const attachments = [{ file_name: odd, extracted_content: odd }];
    const { items } = await readChat([message(odd, { text: odd, attachments })], { name: odd });
    expect(items).toMatchObject([
      {
        title: clean,
        messages: [{ id: clean, content: clean, attachments: [{ name: clean, text: clean }] }],
      },
    ]);
  });

  it.each([
    ["2026-03-04T05:06:07.891234Z", "2026-03-04T05:06:07.891Z"],
    ["2026-03-04T05:06:07.891234+00:00", "2026-03-04T05:06:07.891Z"],
    ["2026-03-04T05:06:07-0730", "2026-03-04T12:36:07.000Z"],
    ["2026-03-04 05:06:07", "2026-03-04T05:06:07.000Z"],
    [null, "2026-01-01T09:00:00.000Z"],
  ])("reads the time %s", async (created_at, at) => {
    const { messages, problems } = await readChat([message("m", { created_at })]);
    expect({ at: messages[0]?.at, problems }).toEqual({ at, problems: [] });
  });

  it.each(["soon", "01/02/2026", "2026-02-30T00:00:00Z", "2026-01-01T25:00:00Z", 1770000000])(
    "falls back from the time %s to the conversation's, with a problem",
    async (created_at) => {
      const { messages, faults } = await readChat([message("m", { created_at })]);
      expect(messages[0]?.at).toBe("2026-01-01T09:00:00.000Z");
      expect(faults).toEqual([["invalid_item", "c.json"]]);
    },
  );

  it("reports bad messages and keeps the rest", async () => {
    const { messages, problems } = await readChat([
      null,
      message("a"),
      message("a", { text: "Again" }),
      message("b", { sender: "system" }),
      message("", { text: "Nameless" }),
    ]);
    expect(messages.map(({ id, content }) => [id, content])).toEqual([
      ["a", "Text of a"],
      ["#4", "Nameless"],
    ]);
    expect(problems.map((problem) => problem.message)).toEqual([
      expect.stringContaining("malformed message"),
      expect.stringContaining("repeats a message's uuid"),
      expect.stringContaining("unknown sender"),
    ]);
  });
});

describe("branches", () => {
  const reply = (id: string, parent: string | null, minute: number, fields: object = {}) =>
    message(id, {
      parent_message_uuid: parent,
      created_at: `2026-01-02T10:0${minute}:00Z`,
      ...fields,
    });
  const branchOf = async (...args: Parameters<typeof readChat>) => {
    const { messages, conversations } = await readChat(...args);
    return [messages.map(({ id }) => id).join(" "), conversations[0]?.offBranchMessages];
  };
  const retried = [reply("new", "q", 2), reply("old", "q", 1), reply("q", null, 0)];

  it("follows the newest message", async () => {
    expect(await branchOf(retried)).toEqual(["q new", 1]);
  });

  it("prefers the leaf pointer, unless it points nowhere", async () => {
    expect(await branchOf(retried, { current_leaf_message_uuid: "old" })).toEqual(["q old", 1]);
    expect(await branchOf(retried, { current_leaf_message_uuid: "gone" })).toEqual(["q new", 1]);
  });

  it("passes through a message with no text", async () => {
    const chain = [reply("a", null, 0), reply("b", "a", 1, { text: " " }), reply("c", "b", 2)];
    expect(await branchOf(chain)).toEqual(["a c", 0]);
  });

  it("keeps a reply that is no newer than its question", async () => {
    expect(await branchOf([reply("a", "q", 0), reply("q", null, 0)])).toEqual(["q a", 0]);
  });

  it("uses array order when no message links to another", async () => {
    expect(await branchOf([reply("b", null, 5), reply("a", null, 1)])).toEqual(["b a", 0]);
  });

  it("joins older messages without links to newer ones with them", async () => {
    expect(await branchOf([message("a"), message("b"), reply("c", "b", 5)])).toEqual(["a b c", 0]);
  });

  it("ends at a cycle", async () => {
    expect(await branchOf([reply("a", "b", 0), reply("b", "a", 1)])).toEqual(["b a", 0]);
  });

  it("reports a missing parent that cuts messages off", async () => {
    const broken = [reply("a", null, 0), reply("c", "b", 2), reply("d", "c", 3)];
    expect(await branchOf(broken)).toEqual(["c d", 1]);
    expect((await readChat(broken)).problems[0]?.message).toContain("chain of replies is broken");
  });

  it("walks a chain deeper than the call stack", async () => {
    const chain = Array.from({ length: 30_000 }, (_, n) => reply(`${n}`, n ? `${n - 1}` : null, 0));
    expect((await readChat(chain)).messages).toHaveLength(30_000);
  });
});

describe("a bad conversation", () => {
  it.each([
    ["null", "invalid_item"],
    ['"a, string]"', "invalid_item"],
    ['{"uuid":"x"}', "invalid_item"],
    ['{"chat_messages":[]}', "invalid_item"],
    ['{"uuid":"x","chat_messages":7}', "invalid_item"],
    ['{"uuid":"x","chat_messages":[oops]}', "damaged"],
  ])("%s costs only itself, first or last", async (bad, code) => {
    const text = `[${bad},${JSON.stringify(chat("a"))},${bad}]`;
    const { ids, faults } = await read([file("c.json", text)]);
    expect(ids).toEqual(["a"]);
    expect(faults).toEqual([
      [code, "c.json"],
      [code, "c.json"],
    ]);
  });

  it("is reported once when garbage runs on", async () => {
    const { ids, faults } = await read([file("c.json", [chat("a"), ...Array(5000).fill(0)])]);
    expect({ ids, faults }).toEqual({ ids: ["a"], faults: [["damaged", "c.json"]] });
  });
});
