import { descriptionOf, viewConversation } from "../../domain/conversation.ts";
import { type Event, type EventType, isErased, isLive } from "../../domain/events.ts";
import { canonicalJson, holdsRecords } from "../../domain/keys.ts";
import { linesOf, type Profile, viewProfile } from "../../domain/learning/profile.ts";
import { summaryOf } from "../../domain/learning/summary.ts";
import { latestRevision, type Ledger } from "../../domain/ledger.ts";
import { Memories, type Memory } from "../../domain/memory.ts";
import type { OperationState, WireRecord } from "../../domain/ports/memory-runtime.ts";
import type { EventLog } from "../../domain/ports/store.ts";
import { typeTag } from "../../domain/tags.ts";
import { endOf, startOf } from "../../domain/time.ts";
import { defined } from "../../domain/values.ts";
import { LogView } from "../log-view.ts";
import type { ConversationInfo } from "./reader.ts";

/** A place in a scope's past. With neither field, it is the present. */
export interface Point {
  /** Just after this event. 0 is before the first. */
  readonly seq?: number | undefined;
  /** What had been recorded by the end of this time. */
  readonly at?: string | undefined;
}

/** A scope as it stood. What has been forgotten since is gone from the past too. */
export interface State {
  /** Of every status, oldest first. */
  memories: Memory[];
  /** How many more there were. */
  forgotten: number;
  conversations: ConversationInfo[];
  profile: Profile;
  /** In the scope of an AgentPM package: its records, archived ones too, and its triggers' state. */
  records?: WireRecord[];
  operations?: OperationState[];
}

export interface Difference {
  added: Memory[];
  /** Only when the second point comes first. */
  removed: Memory[];
  changed: { before: Memory; after: Memory }[];
  /** How many more messages there were at the second point. */
  messages: number;
}

/** A stream up to a point. */
interface Past {
  /** Ends at the point's event, and takes no account of its time. */
  readonly end: LogView;
  readonly knownAt: number | undefined;
  /** The time that decides which memories have ended. */
  readonly now: number;
  /** A fresh view, so that what one page loaded is let go. */
  open(): Promise<LogView>;
}

export async function replay(
  log: EventLog,
  stream: string,
  { seq, at }: Point,
  present: number,
): Promise<State> {
  const knownAt = at === undefined ? undefined : endOf(at) - 1;
  const end = await LogView.open(log, stream, { through: seq });
  const [last] = seq === undefined ? [] : await end.at([end.head.seq]);
  const past: Past = {
    end,
    knownAt,
    now: Math.min(present, knownAt ?? Infinity, last ? startOf(last.at) : Infinity),
    open: () => LogView.open(log, stream, { through: end.head.seq, knownAt }),
  };
  return {
    ...(await memoriesIn(past)),
    conversations: await conversationsIn(past),
    profile: await profileIn(past),
    ...(holdsRecords(stream) &&
      (await (await import("../records/replay.ts")).replayRecords(end, knownAt))),
  };
}

async function memoriesIn(past: Past): Promise<Pick<State, "memories" | "forgotten">> {
  const saved = await gather(past, "memory.saved", (ledger, events) => {
    const memories = new Memories(ledger, past.now);
    return events.map((event) =>
      isLive(event, "memory.saved") ? memories.view(event) : undefined,
    );
  });
  const memories = saved.filter((memory) => memory !== undefined);
  return { memories, forgotten: saved.length - memories.length };
}

const conversationsIn = (past: Past): Promise<ConversationInfo[]> =>
  gather(past, "conversation.described", (ledger, events) =>
    events.flatMap((event) => {
      const description = isErased(event) ? undefined : descriptionOf(ledger, event.key ?? "");
      if (description?.id !== event.id) return [];
      const { messages, ...info } = viewConversation(ledger, description);
      const summary = summaryOf(ledger, description.key ?? "", new Memories(ledger, past.now));
      return [defined({ ...info, summary, messageCount: messages.length })];
    }),
  );

async function profileIn(past: Past): Promise<Profile> {
  const passes = await gather(past, "profile.consolidated", (_, events) =>
    events.map(({ id, revision = 0 }) => ({ id, revision })),
  );
  const head = { ...past.end.head, profile: latestRevision(passes) };
  const view = await past.open();
  return view.ask((ledger) => {
    const memories = new Memories(ledger, past.now);
    return viewProfile(linesOf(ledger, head, memories), memories);
  });
}

/** What `itemsOf` makes of every event of a type, a page at a time. */
async function gather<Item>(
  past: Past,
  type: EventType,
  itemsOf: (ledger: Ledger, events: Event[]) => Item[],
): Promise<Item[]> {
  const items: Item[] = [];
  for await (const page of past.end.scanStored({ tag: typeTag(type) })) {
    const view = await past.open();
    const events = await view.at(page.map((stored) => stored.seq));
    const known = events.filter((event) => startOf(event.at) <= (past.knownAt ?? Infinity));
    items.push(...(await view.ask((ledger) => itemsOf(ledger, known))));
  }
  return items;
}

export function difference(from: State, to: State): Difference {
  const byId = ({ memories }: State) => new Map(memories.map((memory) => [memory.id, memory]));
  const [earlier, later] = [byId(from), byId(to)];
  const messagesIn = ({ conversations }: State) =>
    conversations.reduce((sum, { messageCount }) => sum + messageCount, 0);
  return {
    added: to.memories.filter(({ id }) => !earlier.has(id)),
    removed: from.memories.filter(({ id }) => !later.has(id)),
    changed: to.memories.flatMap((after) => {
      const before = earlier.get(after.id);
      return before && canonicalJson(before) !== canonicalJson(after) ? [{ before, after }] : [];
    }),
    messages: messagesIn(to) - messagesIn(from),
  };
}
