/** What an engine serves from a scope, and how that differs from the model. */
import type { Message } from "../../domain/conversation.ts";
import type { Memory } from "../../domain/memory.ts";
import { everyItem } from "../../projections/browse/page.ts";
import type { Hit } from "../../projections/recall/gate.ts";
import type { Scope } from "../../scope.ts";
import { COMMON_WORD, copyName, TRACER } from "./actions.ts";
import { CONVERSATIONS } from "./arbitraries.ts";
import { learnedName, type ReferenceModel } from "./model.ts";

export interface Served {
  readonly memories: readonly Memory[];
  readonly messages: readonly Message[];
  readonly hits: readonly Hit[];
}

export async function servedBy(scope: Scope): Promise<Served> {
  const memories: Memory[] = [];
  for await (const memory of everyItem((paging) => scope.list({ ...paging, status: "all" }))) {
    memories.push(memory);
  }
  const messages: Message[] = [];
  for (const id of CONVERSATIONS)
    messages.push(...((await scope.conversation(id))?.messages ?? []));
  const limit = memories.length + messages.length + 1;
  return { memories, messages, hits: (await scope.recall(COMMON_WORD, { limit })).hits };
}

export function nameOf({ id, text, extractor, recordedAt }: Memory): string {
  if (extractor !== undefined) return learnedName(text);
  return id.startsWith("id-") ? id : copyName(recordedAt);
}

/** Empty if they agree. */
export function differences({ memories, messages, hits }: Served, model: ReferenceModel): string[] {
  const expected = model.memories
    .map((memory) => ({ ...memory, status: model.statusOf(memory.name) }))
    .filter(({ status }) => status !== "erased");
  // Stores that each learned one fact hold twins, which the model counts once.
  const current = memories.filter(({ status }) => status === "current");
  const retired = new Map(memories.map((memory) => [nameOf(memory), memory]));
  for (const memory of current) retired.delete(nameOf(memory));
  const audible = model.messages.filter(({ name }) => !model.isSilenced(name));

  return [
    ...compare(
      "memory",
      [...current, ...retired.values()].map((m) => `${nameOf(m)}, ${m.status}: ${m.text}`),
      expected.map(({ name, status, text }) => `${name}, ${status}: ${text}`),
    ),
    ...compare(
      "message",
      messages.map(({ id, content }) => `${id}: ${content}`),
      model.messages.flatMap(({ name, text }) =>
        model.erased.has(name) ? [] : `${name}: ${text}`,
      ),
    ),
    ...compare(
      "recalled memory",
      hits.flatMap((hit) => (hit.type === "memory" ? [nameOf(hit.memory)] : [])),
      expected.flatMap(({ name, status }) => (status === "current" ? [name] : [])),
    ),
    ...hits.flatMap((hit) =>
      hit.type === "passage" && !audible.some(({ name }) => name === hit.messageId)
        ? [`unexpected passage ${hit.messageId}`]
        : [],
    ),
  ];
}

/** The words in `stored` that only erased memories and messages had. */
export function erasedWordsIn(stored: string, model: ReferenceModel): string[] {
  const wordsOf = (isErased: boolean) =>
    [...model.memories, ...model.messages]
      .filter(({ name }) => model.erased.has(name) === isErased)
      .flatMap(({ text }) => text.match(TRACER) ?? []);
  const [found, kept] = [new Set(stored.match(TRACER)), new Set(wordsOf(false))];
  return wordsOf(true).filter((word) => found.has(word) && !kept.has(word));
}

function compare(what: string, actual: readonly string[], expected: readonly string[]): string[] {
  const missing = new Set(expected);
  const unexpected = actual.filter((line) => !missing.delete(line));
  return [
    ...unexpected.map((line) => `unexpected ${what} ${line}`),
    ...Array.from(missing, (line) => `missing ${what} ${line}`),
  ];
}
