import { range } from "./support.ts";

/** A Claude export of `count` conversations, each of ten messages. */
export const claudeExport = (count) =>
  JSON.stringify(
    range(count).map((c) => ({
      uuid: `c${c}`,
      name: `Chat ${c}`,
      created_at: "2026-02-01T09:00:00Z",
      chat_messages: range(10).map((m) => ({
        uuid: `m${c}-${m}`,
        sender: m % 2 ? "assistant" : "human",
        text: `Turn ${m} of chat ${c}`,
        created_at: `2026-02-01T09:00:0${m}Z`,
      })),
    })),
  );
