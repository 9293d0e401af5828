import { type Observation, observe } from "./domain/commands/observe.ts";
import { searchableText } from "./domain/conversation.ts";
import { checkSize, copyOfMetadata } from "./domain/limits.ts";
import type { ScopeAccess } from "./scope-access.ts";

export interface Observed {
  /** One for each message given, in order. */
  messageIds: string[];
  /** New messages, and edits. */
  added: number;
  /** Messages that were known already, or had been forgotten. */
  unchanged: number;
}

/** Writes a host's messages, unless any of them breaks a limit. */
export async function observeIn(access: ScopeAccess, observation: Observation): Promise<Observed> {
  const { limits, runtime } = access.host;
  const metadata = copyOfMetadata(observation.metadata, limits);
  checkSize("The title", observation.title ?? "", limits, "metadataBytes");
  for (const [index, message] of observation.messages.entries()) {
    checkSize(`messages[${index}]`, searchableText(message), limits, "messageBytes");
  }
  const { spokenErasure } = runtime.services.learning;
  const { messageIds, added, unchanged } = await access.write(
    observe({ ...observation, metadata }, { origin: "host", spokenErasure }),
  );
  return { messageIds, added, unchanged };
}
