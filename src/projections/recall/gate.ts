/** Indexes propose, the log decides: every hit passes through here, whatever an index believes. */
import { supports, wordingOf } from "../../domain/commands/withdraw.ts";
import { isWithheld, type ObservedMessage, revisionsOf } from "../../domain/conversation.ts";
import { recallableText } from "../../domain/conversation.ts";
import { type Event, isErased, isLive, type Metadata, type Role } from "../../domain/events.ts";
import { type Filter, matches } from "../../domain/filter.ts";
import { latestRevision, type Ledger } from "../../domain/ledger.ts";
import { Memories, type Memory, type SavedMemory } from "../../domain/memory.ts";
import { type Period, startOf } from "../../domain/time.ts";
import { defined } from "../../domain/values.ts";
import { repeatedIn } from "./repeats.ts";
import type { NamedTime } from "./times.ts";

export interface MemoryHit {
  type: "memory";
  text: string;
  score: number;
  memory: Memory;
}

export interface PassageHit {
  type: "passage";
  /** The message, or of a long one the part that matched. */
  text: string;
  score: number;
  conversation: string;
  messageId: string;
  role: Role;
  author?: string;
  at: string;
  metadata: Metadata;
  /** It was the source of, or a reply that repeats, a memory that has since been corrected or updated. */
  outdated: boolean;
}

export type Hit = MemoryHit | PassageHit;

export interface Conditions {
  readonly now: number;
  /** The time that the host asked about. */
  readonly asOf: Period | undefined;
  readonly namedTime: NamedTime | undefined;
  readonly filter: Filter | undefined;
  readonly excludeConversation: string | undefined;
  readonly dropsOutdated: boolean;
}

export class Gate {
  readonly #ledger: Ledger;
  readonly #memories: Memories;
  readonly #conditions: Conditions;

  constructor(ledger: Ledger, conditions: Conditions) {
    this.#ledger = ledger;
    this.#memories = new Memories(ledger, conditions.now);
    this.#conditions = conditions;
  }

  /** A passage comes back with all of its message's text. */
  admit(event: Event, score: number): Hit | undefined {
    if (isLive(event, "memory.saved")) return this.#admitMemory(event, score);
    if (isLive(event, "message.observed")) return this.#admitPassage(event, score);
    return undefined;
  }

  #admitMemory(saved: SavedMemory, score: number): MemoryHit | undefined {
    const { asOf, namedTime, filter } = this.#conditions;
    const memory = this.#memories.view(saved);
    const heldThen =
      !!namedTime && this.#memories.wasTrue(saved, namedTime.period, { sinceFirstSaid: false });
    const holdsNow = memory.status === "current" && !namedTime?.isTheQuestion;
    const holds = asOf ? this.#memories.wasTrue(saved, asOf) : heldThen || holdsNow;
    if (!holds || !matches(memory, filter)) return undefined;
    return { type: "memory", text: memory.text, score, memory };
  }

  #admitPassage(message: ObservedMessage, score: number): PassageHit | undefined {
    const { asOf, namedTime, filter, excludeConversation, dropsOutdated } = this.#conditions;
    const { key = "", role = "user", body } = message;
    const { conversation, id: messageId, author, at, metadata = {} } = body;
    if (conversation === excludeConversation || !matches(body, filter)) return undefined;
    if (asOf && startOf(at) >= asOf.end) return undefined;
    if (latestRevision(revisionsOf(this.#ledger, key))?.id !== message.id) return undefined;
    if (isWithheld(this.#ledger, message)) return undefined;

    const repeated = repeatedIn({ role, metadata }).flatMap((id) => this.#memories.find(id) ?? []);
    if (repeated.some(isErased)) return undefined;

    const outdated =
      [key, message.answers].some((said) => said && this.#memories.outdates(said)) ||
      this.#answersWithdrawn(message) ||
      repeated.some((memory) => {
        const family = this.#memories.family(memory);
        return family.isRetired(family.representative(memory));
      });
    const isOfThatTime = namedTime !== undefined && startOf(at) < namedTime.period.end;
    if (outdated && dropsOutdated && !isOfThatTime) return undefined;
    const text = recallableText(message);
    return defined({
      type: "passage",
      text,
      score,
      conversation,
      messageId,
      role,
      author,
      at,
      metadata,
      outdated,
    } as const);
  }

  /** It replied to words that an edit has since removed. */
  #answersWithdrawn({ answers, at, seq }: ObservedMessage): boolean {
    if (answers === undefined) return false;
    const sources = this.#memories.withdrawnSources(answers);
    if (sources.length === 0) return false;
    // By time first, since merged stores hold their events in different orders.
    const before = revisionsOf(this.#ledger, answers).filter(
      (said) => said.at < at || (said.at === at && said.seq < seq),
    );
    const seen = latestRevision(before);
    return sources.some(
      (source) => source.messageId === seen?.body.id && supports(wordingOf(seen), source),
    );
  }
}
