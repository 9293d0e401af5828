import { expect, it } from "vitest";
import { gptChat, gptMessage } from "./other-products.ts";
import { file, read, zip } from "./support.ts";

const hello = gptMessage("user", "Hello");
const readChat = (chat: object) => read([file("conversations.json", [chat])]);

it("keeps what the user saw, and nothing else", async () => {
  const parts = [{ asset_pointer: "sediment://x" }, "What is this?"];
  const spoken = [{ content_type: "audio_transcription", text: "Thank you" }];
  const { messages, problems } = await readChat(
    gptChat("c", [
      gptMessage("system", "Rules"),
      gptMessage("user", "Profile", { metadata: { is_visually_hidden_from_conversation: true } }),
      gptMessage("user", "", {
        content: { parts },
        metadata: { attachments: [{ name: "a.png" }] },
      }),
      gptMessage("assistant", "", { content: { content_type: "thoughts", parts: ["Hmm"] } }),
      gptMessage("assistant", "Likes birds", { recipient: "bio" }),
      gptMessage("tool", "Saved"),
      gptMessage("assistant", "A wren.\uE200cite\uE202turn0search1\uE201", { create_time: null }),
      gptMessage("user", "", { content: { parts: spoken } }),
    ]),
  );
  const at = "2025-06-15T15:06:40.125Z";
  expect(problems).toEqual([]);
  expect(messages).toEqual([
    { id: "m2", role: "user", content: "What is this?", at, attachments: [{ name: "a.png" }] },
    { id: "m6", role: "assistant", content: "A wren.", at: "2025-02-19T21:20:00.000Z" },
    { id: "m7", role: "user", content: "Thank you", at },
  ]);
});

it.each([
  ["m1", "First"],
  [null, "Retry"],
  ["gone", "Retry"],
])("follows current_node %s", async (current_node, content) => {
  const chat = gptChat("c", [hello, gptMessage("assistant", "First")]);
  const retry = {
    parent: "m0",
    message: gptMessage("assistant", "Retry", { create_time: 1.76e9 }),
  };
  const { conversations } = await readChat({
    ...chat,
    current_node,
    mapping: { retry, ...chat.mapping },
  });
  expect(conversations).toMatchObject([{ messages: [{}, { content }], offBranchMessages: 1 }]);
});

it("reads a chain too long for recursion", async () => {
  const chain = Array.from({ length: 20_000 }, () => hello);
  expect((await readChat(gptChat("c", chain))).messages).toHaveLength(20_000);
});

it("reads shards in a zip in a zip, skips the rest, and names a missing shard", async () => {
  const inner = await zip({
    "conversations-000.json": [gptChat("a", [hello])],
    "conversations-002.json": [gptChat("b", [hello])],
    "chat.html": "<html>",
    "file-1-notes.txt": "- Someone else is a pilot",
  });
  expect(await read([file("p.zip", await zip({ "in.zip": inner }))])).toMatchObject({
    ids: ["a", "b"],
    memories: [],
    skipped: ["p.zip/in.zip/chat.html", "p.zip/in.zip/file-1-notes.txt"],
    problems: [
      { code: "missing_part", message: expect.stringContaining("conversations-001.json") },
    ],
  });
});

it.each([
  [gptChat("", [hello]), "no id"],
  [gptChat("c", [hello], { mapping: null }), "mapping is malformed"],
  [gptChat("c", [hello, 7]), "malformed message"],
  [gptChat("c", [gptMessage("critic", "No")]), "unknown sender"],
  [gptChat("c", [gptMessage("user", "Hi", { create_time: 1.75e12 })]), "not in seconds"],
])("reports fault %#", async (chat, words) => {
  expect((await readChat(chat)).problems).toMatchObject([
    { code: "invalid_item", message: expect.stringContaining(words) },
  ]);
});

it("keeps the whole conversations of a short zip that is cut off", async () => {
  const chats = [gptChat("a", [hello]), gptChat("b", [gptMessage("user", "Cut here")])];
  const packed = await zip({ "conversations.json": chats }, { level: 0 });
  const { ids, problems } = await read([file("a.zip", packed.subarray(0, packed.indexOf("Cut")))]);
  expect(ids).toEqual(["a"]);
  expect(problems.map(({ code }) => code)).toContain("truncated");
});
