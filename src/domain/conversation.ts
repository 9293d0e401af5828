import { type Event, type Attachment, is, isErased, isLive, type Live } from "./events.ts";
import type { Metadata, Role } from "./events.ts";
import { conversationKey, messageKey } from "./keys.ts";
import { latestRevision, type Ledger } from "./ledger.ts";
import { defined } from "./values.ts";
import { withoutSecrets } from "./wording/secrets.ts";

export interface Message {
  id: string;
  role: Role;
  content: string;
  at: string;
  author?: string;
  attachments?: readonly Attachment[];
  metadata: Metadata;
}

export interface Conversation {
  id: string;
  title?: string;
  startedAt: string;
  summary?: string;
  /** Oldest first, each as last edited. */
  messages: Message[];
}

export type ObservedMessage = Live<"message.observed">;
export type Description = Live<"conversation.described">;

export const revisionsOf = (ledger: Ledger, key: string): ObservedMessage[] =>
  ledger.withKey(key).filter((event) => isLive(event, "message.observed"));

export const descriptionOf = (ledger: Ledger, key: string): Description | undefined =>
  latestRevision(ledger.withKey(key).filter((event) => isLive(event, "conversation.described")));

export function findMessage(ledger: Ledger, conversation: string, id: string) {
  const { key, erased } = ledger.generations(messageKey(conversation, id));
  const message = latestRevision(revisionsOf(ledger, key));
  return { key, message, erasedKey: erased.at(-1) };
}

export function findConversation(ledger: Ledger, id: string) {
  const { key, erased } = ledger.generations(conversationKey(id));
  return { key, description: descriptionOf(ledger, key), erasedKeys: erased };
}

/** The source of a forgotten memory, like a request to forget, is kept and no longer recalled. */
export const isSilenced = (ledger: Ledger, key: string): boolean =>
  ledger
    .derivedFrom(key)
    .some((event) => is(event, "job.finished") || (is(event, "memory.saved") && isErased(event)));

/** The same, or a reply to such a message, which tends to repeat it. */
export const isWithheld = (ledger: Ledger, { key, answers }: Event): boolean =>
  [key, answers].some((said) => said !== undefined && isSilenced(ledger, said));

/** All of a message that can be searched. */
export const searchableText = (
  message: Pick<ObservedMessage["body"], "content" | "attachments">,
): string =>
  [message.content, ...(message.attachments ?? []).flatMap(({ name, text }) => [name, text])]
    .filter(Boolean)
    .join("\n\n");

/** Context that a host put into a turn would otherwise outlive the memories in it. */
function withoutContext(text: string): string {
  const [before = "", ...blocks] = text.split("<memory>\nWhat is remembered");
  return (
    before + blocks.map((block) => block.split("</memory>").slice(1).join("</memory>")).join("")
  );
}

/** As indexes hold it and recall returns it. Only the conversation itself keeps a secret, or context. */
export const recallableText = (message: ObservedMessage): string =>
  withoutSecrets(withoutContext(searchableText(message.body)));

function viewMessage({ role = "user", body }: ObservedMessage): Message {
  const { id, content, at, author, attachments, metadata = {} } = body;
  return defined({ id, role, content, at, author, attachments, metadata });
}

export function viewConversation(ledger: Ledger, { key = "", body }: Description): Conversation {
  // A Map keeps the place of a key's first entry, so an edited message stays where it was said.
  const messages = new Map<string | undefined, ObservedMessage>();
  for (const event of ledger.children(key)) {
    if (!isLive(event, "message.observed")) continue;
    messages.set(event.key, latestRevision([messages.get(event.key) ?? event, event]) ?? event);
  }
  return defined({
    id: body.conversation,
    title: body.title,
    startedAt: body.startedAt,
    messages: [...messages.values()].map(viewMessage),
  });
}
