import { unknownMemory } from "../../domain/commands/revise.ts";
import { type Conversation, descriptionOf, findConversation } from "../../domain/conversation.ts";
import { viewConversation } from "../../domain/conversation.ts";
import { type Egress, viewEgress } from "../../domain/egress.ts";
import { type Event, isLive } from "../../domain/events.ts";
import { type Filter, matches } from "../../domain/filter.ts";
import type { ScopeKeys } from "../../domain/keys.ts";
import { linesOf, type Profile, viewProfile } from "../../domain/learning/profile.ts";
import { summaryOf } from "../../domain/learning/summary.ts";
import type { Ledger } from "../../domain/ledger.ts";
import { Memories, type Memory } from "../../domain/memory.ts";
import type { EventLog } from "../../domain/ports/store.ts";
import { typeTag } from "../../domain/tags.ts";
import { endOf, overlaps, periodOf, startOf } from "../../domain/time.ts";
import { defined } from "../../domain/values.ts";
import { LogView } from "../log-view.ts";
import { DEFAULT_PAGE_SIZE, type Page, pageOfTag, type Paging, seqOfCursor } from "./page.ts";
import { type Point, replay, type State } from "./replay.ts";

export interface ListOptions extends Paging {
  /** The default is `current`. */
  readonly status?: Memory["status"] | "all" | undefined;
  readonly filter?: Filter | undefined;
}

export const isListed = (memory: Memory, { status = "current", filter }: ListOptions): boolean =>
  (status === "all" || memory.status === status) && matches(memory, filter);

export interface EventsOptions extends Paging {
  /** Only those that follow this `seq`. */
  readonly after?: number | undefined;
  /** A type, such as `memory.saved`, or its first word. */
  readonly type?: string | undefined;
  /** When they were recorded. Each includes its whole period. */
  readonly since?: string | undefined;
  readonly until?: string | undefined;
}

export interface ConversationInfo extends Omit<Conversation, "messages"> {
  messageCount: number;
}

export interface Entity {
  name: string;
  /** How many current memories mention it. */
  memories: number;
}

/** Reads a scope straight from its log, so nothing here can be stale. */
export class ScopeReader {
  readonly #log: EventLog;
  readonly #stream: string;
  readonly #now: number;

  constructor(log: EventLog, stream: string, now: number) {
    this.#log = log;
    this.#stream = stream;
    this.#now = now;
  }

  get(id: string, latest: boolean): Promise<Memory | undefined> {
    return this.#askMemories((memories) => {
      const named = memories.find(id);
      const member = named?.body && latest ? memories.family(named).latest(named) : named;
      return member && isLive(member, "memory.saved") ? memories.view(member) : undefined;
    });
  }

  history(id: string): Promise<Memory[]> {
    return this.#askMemories((memories) => {
      const member = memories.find(id);
      if (!member) throw unknownMemory(id);
      return member.body ? memories.history(member) : [];
    });
  }

  /** Walks the log, so it suits a list that most memories are in. The archive serves the others. */
  list(options: ListOptions, maxEvents?: number): Promise<Page<Memory>> {
    const itemsOf = (ledger: Ledger, events: readonly Event[]) => {
      const memories = new Memories(ledger, this.#now);
      return events.map((event) => {
        if (!isLive(event, "memory.saved")) return undefined;
        const memory = memories.view(event);
        return isListed(memory, options) ? memory : undefined;
      });
    };
    return pageOfTag(this.#log, this.#stream, typeTag("memory.saved"), options, itemsOf, maxEvents);
  }

  /** With a filter, only the lines whose memories all pass it. */
  async profile(filter?: Filter): Promise<Profile> {
    const view = await LogView.open(this.#log, this.#stream);
    return view.ask((ledger) => {
      const memories = new Memories(ledger, this.#now);
      const lines = linesOf(ledger, view.head, memories).filter(
        ({ cites }) => !filter || cites.every((memory) => matches(memories.view(memory), filter)),
      );
      return viewProfile(lines, memories);
    });
  }

  async conversation(id: string): Promise<Conversation | undefined> {
    const view = await LogView.open(this.#log, this.#stream);
    return view.ask((ledger) => {
      const { description } = findConversation(ledger, id);
      if (!description) return undefined;
      const summary = summaryOf(ledger, description.key ?? "", new Memories(ledger, this.#now));
      return defined({ ...viewConversation(ledger, description), summary });
    });
  }

  async conversations(paging: Paging): Promise<Page<ConversationInfo>> {
    const tag = typeTag("conversation.described");
    const page = await pageOfTag(this.#log, this.#stream, tag, paging, (ledger, events) =>
      events.map(({ seq, key = "" }) => {
        // Listed where it began, so that a new title does not move it past a reader's cursor.
        const isFirst = ledger.withKey(key).every((other) => other.seq >= seq);
        return isFirst ? descriptionOf(ledger, key)?.body.conversation : undefined;
      }),
    );
    const items: ConversationInfo[] = [];
    for (const id of page.items) {
      const conversation = await this.conversation(id);
      if (!conversation) continue;
      const { messages, ...info } = conversation;
      items.push({ ...info, messageCount: messages.length });
    }
    return { ...page, items };
  }

  egress(paging: Paging): Promise<Page<Egress>> {
    return pageOfTag(this.#log, this.#stream, typeTag("text.sent"), paging, (ledger, events) =>
      events.map((event) => (isLive(event, "text.sent") ? viewEgress(ledger, event) : undefined)),
    );
  }

  /** Oldest first. */
  async events({
    limit = DEFAULT_PAGE_SIZE,
    cursor,
    after,
    type,
    since,
    until,
  }: EventsOptions): Promise<Page<Event>> {
    const view = await LogView.open(this.#log, this.#stream);
    const period = {
      start: since ? startOf(since) : -Infinity,
      end: until ? endOf(until) : Infinity,
    };
    const isWanted = (event: Event) =>
      (type === undefined || event.type === type || event.type.startsWith(`${type}.`)) &&
      overlaps(period, periodOf(event.at));
    const items: Event[] = [];
    for await (const page of view.scan({ after: seqOfCursor(cursor) ?? after })) {
      for (const event of page.filter(isWanted)) {
        if (items.length === limit) return { items, cursor: String(event.seq - 1) };
        items.push(event);
      }
    }
    return { items };
  }

  replay(point: Point): Promise<State> {
    return replay(this.#log, this.#stream, point, this.#now);
  }

  /** Nothing, if the scope is empty or was forgotten whole. */
  async keys(): Promise<ScopeKeys | undefined> {
    const view = await LogView.open(this.#log, this.#stream);
    if (!view.head.named) return undefined;
    const names = await view.ask((ledger) => ledger.tagged(typeTag("scope.named")));
    return names.find((event) => isLive(event, "scope.named"))?.body.keys;
  }

  async #askMemories<T>(question: (memories: Memories) => T): Promise<T> {
    const view = await LogView.open(this.#log, this.#stream);
    return view.ask((ledger) => question(new Memories(ledger, this.#now)));
  }
}
