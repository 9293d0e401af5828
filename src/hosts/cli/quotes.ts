import type { Conversation, Memory, Scope } from "../../index.ts";
import { dayOf, excerpt } from "./views/words.ts";

/** For each memory's id, what was said in the messages that it came from. */
export type Quotes = ReadonlyMap<string, readonly string[]>;

const MAX_LENGTH = 300;

export async function quotesOf(scope: Scope, memories: readonly Memory[]): Promise<Quotes> {
  const conversations = new Map<string, Conversation | undefined>();
  for (const { conversation } of memories.flatMap(({ sources }) => sources)) {
    if (conversations.has(conversation)) continue;
    conversations.set(conversation, await scope.conversation(conversation));
  }
  const quotesFor = ({ sources, text, retiredAs }: Memory) =>
    sources.flatMap(({ conversation, messageId }) => {
      const message = conversations.get(conversation)?.messages.find(({ id }) => id === messageId);
      if (!message) return [];
      const when = retiredAs === "withdrawn" ? "as since edited" : dayOf(message.at);
      return `${message.author ?? message.role}, ${when}: "${passageOf(message.content, text)}"`;
    });
  return new Map(memories.map((memory) => [memory.id, quotesFor(memory)]));
}

/** A short message whole, and of a long one the sentence that shares most words with the memory. */
function passageOf(content: string, memory: string): string {
  if (content.length <= MAX_LENGTH) return excerpt(content, MAX_LENGTH);
  const wanted = wordsOf(memory);
  const [best] = content
    .split(/(?<=[.!?])\s+|[。\n]+/)
    .map((sentence) => {
      const words = new Set(wordsOf(sentence));
      return { sentence, shared: wanted.filter((word) => words.has(word)).length };
    })
    .toSorted((a, b) => b.shared - a.shared);
  return `… ${excerpt(best?.sentence ?? content, MAX_LENGTH)} …`;
}

const wordsOf = (text: string): string[] => text.toLowerCase().match(/[\p{L}\p{N}]+/gu) ?? [];
