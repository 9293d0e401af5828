/** Turns what was typed into a whole id. An exact id always wins, even one that was forgotten. */
import type { Conversation, Scope } from "../../index.ts";
import { Failure, isAnnalsError, misuse } from "./failure.ts";
import { everyItem } from "./paging.ts";
import { accent, hanging } from "./terminal/lines.ts";
import { excerpt, numeral } from "./views/words.ts";

/** Anything shorter is too easily a slip, and forgetting cannot be undone. */
const MIN_PREFIX_LENGTH = 4;
const MAX_CANDIDATES_SHOWN = 10;
const GENERATED_ID = /^[\da-f-]{16,}$/i;

export const orIfNotFound = <T>(exact: Promise<T>, byPrefix: () => Promise<T>): Promise<T> =>
  exact.catch((error: unknown) => {
    if (isAnnalsError(error) && error.code === "not_found") return byPrefix();
    throw error;
  });

export function memoryId(scope: Scope, given: string): Promise<string> {
  // Unlike `get`, `history` tells a forgotten id from one that never was.
  const exact = scope.history(given).then(() => given);
  return orIfNotFound(exact, () => {
    const memories = everyItem((paging) => scope.list({ ...paging, status: "all" }));
    return complete(given, "memory in this scope", memories, ({ text }) => text);
  });
}

export async function findConversation(scope: Scope, given: string): Promise<Conversation> {
  const exact = await scope.conversation(given);
  if (exact) return exact;
  const all = everyItem((paging) => scope.conversations(paging));
  const id = await complete(given, "conversation in this scope", all, ({ title = "" }) => title);
  return findConversation(scope, id);
}

export async function messageId({ messages }: Conversation, given: string): Promise<string> {
  if (messages.some(({ id }) => id === given)) return given;
  return complete(given, "message of that conversation", messages, ({ content }) => content);
}

/** Completes a prefix of the id of a message in any conversation. */
export function anyMessageId(scope: Scope, given: string): Promise<string> {
  async function* messages() {
    for await (const { id } of everyItem((paging) => scope.conversations(paging))) {
      yield* (await scope.conversation(id))?.messages ?? [];
    }
  }
  return complete(given, "message in this scope", messages(), ({ content }) => content);
}

/** Reads `CONVERSATION/MESSAGE`, where either id may itself hold slashes. */
export async function findSource(scope: Scope, given: string) {
  const splits = Array.from(given.matchAll(/(?<=.)\/(?=.)/gs), ({ index }) => ({
    before: given.slice(0, index),
    after: given.slice(index + 1),
  }));
  let split = splits[0];
  if (!split) throw misuse(`--source takes CONVERSATION/MESSAGE, and got "${given}".`);
  for (const other of splits) if (await scope.conversation(other.before)) split = other;
  const conversation = await findConversation(scope, split.before);
  return { conversation: conversation.id, messageId: await messageId(conversation, split.after) };
}

/** "note-1" is another id than "note-12", and not short for it. */
const cutsNumber = (prefix: string, id: string): boolean =>
  !GENERATED_ID.test(id) && /^\d\d+(?![\da-z])/i.test(id.slice(prefix.length - 1));

async function complete<Item extends { readonly id: string }>(
  prefix: string,
  what: string,
  items: AsyncIterable<Item> | Iterable<Item>,
  describe: (item: Item) => string,
): Promise<string> {
  const matches: Item[] = [];
  for await (const item of items) if (item.id.startsWith(prefix)) matches.push(item);
  const [first] = matches;
  if (!first || (matches.length === 1 && cutsNumber(prefix, first.id))) {
    throw new Failure("not_found", `No ${what} has the id "${prefix}".`, {
      details: { id: prefix },
    });
  }
  if (matches.length === 1 && prefix.length >= MIN_PREFIX_LENGTH) return first.id;

  const shown = matches.slice(0, MAX_CANDIDATES_SHOWN);
  const message =
    matches.length === 1
      ? `"${prefix}" is too short to stand for an id. Give ${MIN_PREFIX_LENGTH} characters or more.`
      : `${numeral(matches.length)} ids begin with "${prefix}". Give more of the one you mean.`;
  throw new Failure("ambiguous_id", message, {
    details: { id: prefix, candidates: shown.map(({ id }) => id) },
    advice: shown.map((item) => hanging(accent(`  ${item.id}  `), excerpt(describe(item), 60))),
  });
}
