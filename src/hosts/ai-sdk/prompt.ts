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

function isKept({ providerOptions }: Message | Part): boolean {
  const own = providerOptions?.["annals"];
  return !isPlainObject(own) || own.observe !== false;
}

/** Text alone: no system prompt, tool traffic, reasoning or file. */
export function turnsOf(messages: readonly Message[]): MessageInput[] {
  return messages.filter(isKept).flatMap(({ role, content }) => {
    if (role !== "user" && role !== "assistant") return [];
    const texts = partsOf(content)
      .filter((part) => part.type === "text" && isKept(part))
      .map(({ text }) => String(text));
    // A reply is joined as `result.text` is, so that it is recognised in either form when resent.
    const text = withoutContext(texts.join(role === "user" ? "\n\n" : "")).trim();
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
