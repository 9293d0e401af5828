import type { Memory, Message } from "../../../index.ts";
import type { PanelScope } from "../engine.ts";

interface Source {
  conversation: string;
  title: string | undefined;
  message: Message;
}

export interface Dossier {
  memory: Memory;
  versions: Memory[];
  sources: Source[];
  /** How many more sources were not asked for. */
  unread: number;
}

async function sourcesOf(scope: PanelScope, memory: Memory, most: number): Promise<Source[]> {
  const wanted = memory.sources.slice(0, most);
  const ids = [...new Set(wanted.map(({ conversation }) => conversation))];
  const conversations = await Promise.all(ids.map((id) => scope.conversation(id)));
  return wanted.flatMap(({ conversation, messageId }) => {
    const { title, messages } = conversations[ids.indexOf(conversation)] ?? {};
    const message = messages?.find(({ id }) => id === messageId);
    return message ? [{ conversation, title, message }] : [];
  });
}

/** Null once the memory has been erased. */
export async function dossierOf(
  scope: PanelScope,
  id: string,
  latest: boolean,
  mostSources: number,
): Promise<Dossier | null> {
  const memory = await scope.get(id, { latest });
  if (!memory) return null;
  const [versions, sources] = await Promise.all([
    scope.history(memory.id),
    sourcesOf(scope, memory, mostSources),
  ]);
  return { memory, versions, sources, unread: Math.max(0, memory.sources.length - mostSources) };
}
