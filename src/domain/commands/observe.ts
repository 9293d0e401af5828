import { findConversation, findMessage, revisionsOf, searchableText } from "../conversation.ts";
import type { Metadata } from "../events.ts";
import { talliedAs } from "../head.ts";
import { messageAlias } from "../keys.ts";
import type { Ledger } from "../ledger.ts";
import { isoOf } from "../time.ts";
import { defined } from "../values.ts";
import type { Circumstances, Decider, Draft } from "./decision.ts";
import { identify, type IncomingMessage } from "./transcript.ts";
import { type Edit, withdrawUnsupported } from "./withdraw.ts";

export interface Observation {
  readonly conversation: string;
  readonly messages: readonly IncomingMessage[];
  readonly title?: string | undefined;
  readonly timeZone?: string | undefined;
  readonly metadata?: Metadata | undefined;
  readonly learn?: boolean | undefined;
}

export interface Provenance {
  readonly origin: "host" | "import";
  /** Write it even if it was forgotten before. */
  readonly reviveForgotten?: boolean | undefined;
  /** Kept with each message, because another engine may be the one to distil it. */
  readonly spokenErasure?: boolean | undefined;
}

export interface Observed {
  /** One for each message given, in order. */
  readonly messageIds: string[];
  /** New messages, and edits. */
  readonly added: number;
  /** Messages that were known already, of which `forgotten` stay forgotten. */
  readonly unchanged: number;
  readonly forgotten: number;
  readonly isNewConversation: boolean;
}

export const observe =
  (
    observation: Observation,
    { origin, reviveForgotten, spokenErasure }: Provenance,
  ): Decider<Observed> =>
  (ledger, circumstances) => {
    const { conversation } = observation;
    const { key: parent, description, erasedKeys } = findConversation(ledger, conversation);
    // A host may carry on in a forgotten conversation; a later export of it is the same one again.
    const isClosed =
      origin === "import" && !reviveForgotten && !description && erasedKeys.length > 0;
    const messages = identify(ledger, conversation, [...erasedKeys, parent], observation.messages);

    const drafts: Draft[] = [];
    const written = new Map<string, Edit>();
    let forgotten = 0;
    // Of two messages with one id the later counts, or each retry would edit it there and back.
    const lastWithId = new Map(messages.map((message) => [message.id, message]));
    let asked: string | undefined;
    for (const incoming of lastWithId.values()) {
      const { id, role, content, attachments, fingerprint, repeats } = incoming;
      const { key, message: stored, erasedKey } = findMessage(ledger, conversation, id);
      const staysForgotten =
        isClosed || repeats === "forgotten" || (erasedKey && !stored && !reviveForgotten);
      if (role === "user") asked = staysForgotten ? erasedKey : key;
      if (staysForgotten) {
        forgotten++;
        continue;
      }
      const text = searchableText({ content, attachments });
      // An old export must not undo an edit, so any revision counts as knowing it.
      const isKnown =
        repeats === "held" ||
        (stored && searchableText(stored.body) === text) ||
        (origin === "import" &&
          revisionsOf(ledger, key).some(({ body }) => searchableText(body) === text));
      if (isKnown) continue;

      const revision = stored ? (stored.revision ?? 0) + 1 : 0;
      const at = incoming.at ?? stored?.body.at ?? isoOf(circumstances.now);
      written.set(key, { text, revision });
      // An edit changes the words. What it leaves unsaid stays, above all a wish not to be learned.
      const { learn = stored?.learn } = observation;
      const labels = {
        author: incoming.author ?? stored?.body.author,
        timeZone: observation.timeZone ?? stored?.body.timeZone,
        metadata: observation.metadata ?? stored?.body.metadata,
      };
      const question = () => (stored ? stored.answers : (asked ?? lastAsked(ledger, parent)));
      drafts.push({
        type: "message.observed",
        id: circumstances.newId(),
        origin,
        key,
        parent,
        alias: messageAlias(id),
        role: stored?.role ?? role,
        fingerprint,
        revision: revision || undefined,
        answers: role === "assistant" ? question() : undefined,
        learn: learn === false ? false : undefined,
        erases: spokenErasure === false && role === "user" ? false : undefined,
        body: { conversation, id, content, at, attachments, ...labels },
      });
    }

    const reply: Observed = {
      messageIds: messages.map(({ id }) => id),
      added: drafts.length,
      unchanged: messages.length - drafts.length,
      forgotten,
      isNewConversation: !description && drafts.length > 0,
    };
    const mayDescribe = drafts.length > 0 || (description !== undefined && origin === "host");
    return {
      events: [
        ...(mayDescribe ? describe(ledger, observation, origin, circumstances) : []),
        ...drafts,
        ...withdrawUnsupported(ledger, written, origin, circumstances),
      ],
      reply: () => reply,
    };
  };

/** How far back to look, in turn. Most often the newest message settles it. */
const LOOKBACKS = [1, 16, 256];

/** The key of the user's newest message. Tool output, prompts and edits may have followed it. */
function lastAsked(ledger: Ledger, conversation: string): string | undefined {
  for (const lookback of LOOKBACKS) {
    const recent = ledger.children(conversation, lookback);
    const turn = recent.findLast((event) => talliedAs(event) === "messages");
    if (turn) return turn.role === "user" ? turn.key : turn.answers;
    if (recent.length < lookback) break;
  }
  return undefined;
}

function describe(
  ledger: Ledger,
  { conversation, title, messages }: Observation,
  origin: Provenance["origin"],
  { newId, now }: Circumstances,
): Draft[] {
  const { key, description } = findConversation(ledger, conversation);
  if (description && (!title || title === description.body.title)) return [];
  const startedAt = description?.body.startedAt ?? messages[0]?.at ?? isoOf(now);
  return [
    {
      type: "conversation.described",
      id: newId(),
      origin,
      key,
      revision: description && (description.revision ?? 0) + 1,
      body: defined({ conversation, title: title || undefined, startedAt }),
    },
  ];
}
