/** The record of what left the device. It names what was sent, and holds none of its text. */
import { type Decider, nothingToWrite } from "./commands/decision.ts";
import { hasName } from "./commands/name-scope.ts";
import { findMessage, revisionsOf } from "./conversation.ts";
import { type Event, isLive, type Live } from "./events.ts";
import { refOf } from "./learning/jobs.ts";
import { latestRevision, type Ledger } from "./ledger.ts";
import { Memories } from "./memory.ts";
import { defined, unique } from "./values.ts";

export type Purpose =
  | "distil"
  | "judge"
  | "summarise"
  | "profile"
  | "embed"
  | "query"
  | "rerank"
  | "context";

/** Messages and memories, by the ids that a host knows. */
export interface Subjects {
  memories: string[];
  messages: { conversation: string; messageId: string }[];
}

/** One call to a remote model or server. */
export interface Egress extends Subjects {
  seq: number;
  at: string;
  /** `distil`, `judge`, `summarise`, `profile`, `embed`, `query`, `rerank`, `context` or `operation`. */
  purpose: string;
  destination: string;
  /** How many more were sent, and have been forgotten since. */
  forgotten: number;
  /** The sources of an AgentPM operation. */
  records?: readonly { package: string; space: string; id: string }[] | undefined;
}

export interface Sending {
  readonly purpose: Purpose;
  readonly destination: string;
  readonly sent: readonly Event[] | Subjects;
}

/** Written before the call, so that a crash cannot hide one. Resolves to whether it may go ahead. */
export type Declare = (sending: Sending) => Promise<boolean>;

const eventWith = (ledger: Ledger, ref: string): Event | undefined =>
  ledger.byId(ref, "memory.saved") ?? latestRevision(revisionsOf(ledger, ref));

function eventsIn(ledger: Ledger, sent: Sending["sent"], now: number): (Event | undefined)[] {
  if (!("memories" in sent)) return sent.map((event) => eventWith(ledger, refOf(event)));
  const memories = new Memories(ledger, now);
  return [
    ...sent.memories.map((id) => memories.find(id)),
    ...sent.messages.map((each) => findMessage(ledger, each.conversation, each.messageId).message),
  ];
}

/** Replies false, and writes nothing, if any of it has been forgotten since it was read. */
export const recordSending =
  ({ purpose, destination, sent }: Sending): Decider<boolean> =>
  (ledger, { newId, now }) => {
    const events = eventsIn(ledger, sent, now);
    const refs = events.flatMap((event) => (event?.body ? [refOf(event)] : []));
    if (!hasName(ledger) || refs.length < events.length) return nothingToWrite(false);
    const body = { purpose, destination, sent: unique(refs) };
    return {
      events: [{ type: "text.sent", id: newId(), origin: "engine", body }],
      reply: () => true,
    };
  };

export const recordOperationCall =
  (destination: string, records: Egress["records"]): Decider<void> =>
  (_, { newId }) => {
    const body = { purpose: "operation", destination, sent: [], records };
    return {
      events: [{ type: "text.sent", id: newId(), origin: "engine", body }],
      reply: () => undefined,
    };
  };

export function viewEgress(ledger: Ledger, { seq, at, body }: Live<"text.sent">): Egress {
  const { purpose, destination, sent, records } = body;
  const known = new Memories(ledger, 0);
  const events = sent.flatMap((ref) => eventWith(ledger, ref) ?? []);
  const memories = events
    .filter((event) => isLive(event, "memory.saved"))
    .map((memory) => known.idOf(memory));
  const messages = events
    .filter((event) => isLive(event, "message.observed"))
    .map(({ body: { conversation, id } }) => ({ conversation, messageId: id }));
  const forgotten = sent.length - memories.length - messages.length;
  return defined({ seq, at, purpose, destination, memories, messages, forgotten, records });
}
