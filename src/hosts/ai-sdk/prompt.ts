/** Reads a conversation out of a prompt, and puts recalled text into one. */
import { isPlainObject } from "../../domain/values.ts";
import type { MessageInput } from "../../index.ts";
import { layOut } from "../../projections/recall/context-text.ts";
import type { Message, Part } from "./protocol.ts";

const CLOSING = "</memory>";
const OPENING = layOut([]).slice(0, -CLOSING.length).trimEnd();

/** A model may echo the block, and a host may have put one in its own transcript. */
function withoutContext(text: string): string {
  const [before = "", ...blocks] = text.split(OPENING);
  const after = (block: string) => block.split(CLOSING).slice(1).join(CLOSING);
  return before + blocks.map(after).join("");
}

const markOf = ({ providerOptions }: Message | Part): unknown => providerOptions?.["annals"];

const isUnderstood = (mark: unknown): mark is { observe?: boolean } | undefined =>
  mark === undefined ||
  (isPlainObject(mark) &&
    Object.entries(mark).every(
      ([name, value]) => name === "observe" && (value === undefined || typeof value === "boolean"),
    ));

/** A mark that is not understood was probably meant to keep its text private. */
function isKept(marked: Message | Part): boolean {
  const mark = markOf(marked);
  return isUnderstood(mark) && mark?.observe !== false;
}

/** The positions of messages with a mark that is not understood, on them or on a part. */
export const badlyMarked = (messages: readonly Message[]): number[] =>
  messages.flatMap((message, index) =>
    [message, ...partsOf(message.content)].map(markOf).every(isUnderstood) ? [] : [index],
  );

/** If nothing comes between it and a reply, it is that reply's beginning. */
const mayBePrefill = ({ role, content }: Message): boolean =>
  role === "assistant" && partsOf(content).every(({ type }) => type === "text");

export const withoutPrefill = (prompt: readonly Message[]): readonly Message[] =>
  prompt.slice(0, prompt.findLastIndex((message) => !mayBePrefill(message)) + 1);

/** Text alone: no system prompt, tool traffic, reasoning or file. */
export function turnsOf(messages: readonly Message[]): MessageInput[] {
  const texts: string[] = [];
  return messages.flatMap((message, index) => {
    const { role, content } = message;
    if (role !== "user" && role !== "assistant") return [];
    for (const part of isKept(message) ? partsOf(content) : [])
      if (part.type === "text" && isKept(part)) texts.push(String(part.text));
    if (mayBePrefill(message) && messages[index + 1]?.role === "assistant") return [];
    // A reply is joined as `result.text` is, so that it is recognised in either form when resent.
    const text = withoutContext(texts.splice(0).join(role === "user" ? "\n\n" : "")).trim();
    return text === "" ? [] : [{ role, content: text }];
  });
}

const partsOf = (content: Message["content"]): readonly Part[] =>
  typeof content === "string" ? [{ type: "text", text: content }] : content;

/**
 * In the user's latest message, and not in the system prompt: what was stored may have come from a
 * pasted page, and must not outrank the host. Earlier messages stay as a provider has cached them.
 */
export function withContext(prompt: readonly Message[], text: string): readonly Message[] {
  const index = prompt.findLastIndex(({ role }) => role === "user");
  const message = prompt[index];
  if (!message || text === "") return prompt;
  const content = [{ type: "text", text: `${text}\n\n` }, ...partsOf(message.content)];
  return prompt.with(index, { ...message, content });
}
