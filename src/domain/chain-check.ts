import * as Result from "effect/Result";
import { chain, envelopeAlone, type StoredEvent, unseal } from "./codec.ts";
import { messageOf } from "./errors.ts";
import type { Event } from "./events.ts";
import { afterEvent, emptyHead, type Head } from "./head.ts";

/** The union may gain members. */
type FlawCode =
  | "event_missing"
  | "event_altered"
  | "body_altered"
  | "body_missing"
  | "not_erased"
  | "head_altered"
  | "unreadable"
  | "lookup_altered"
  | "projection_altered"
  | "tables_differ"
  | "tail_missing"
  | "stream_missing"
  | "chain_rewritten"
  | "diverged"
  | "file_damaged";

/** Something wrong with one stream. */
export interface Flaw {
  readonly code: FlawCode;
  readonly message: string;
  readonly seq?: number;
  readonly eventId?: string;
}

export interface Checked {
  /** Nothing, if its envelope cannot be trusted. One whose body was altered has none. */
  readonly event: Event | undefined;
  readonly flaw: Flaw | undefined;
  /** It follows from the envelope before it, so only that event's hash was damaged. */
  readonly provesPrevious?: boolean;
}

/** Follows a stream from its start, and works out the head that its events add up to. */
export class ChainCheck {
  head: Head;
  /** What the last event's hash should be. If only that was damaged, the next event still follows. */
  #dueHash: string | undefined;

  constructor(stream: string) {
    this.head = emptyHead(stream);
  }

  /** After a flaw it carries on from the event's own hash, so each flaw is named once. */
  see(stored: StoredEvent): Checked {
    const provesPrevious =
      this.#dueHash !== undefined && chain(this.#dueHash, stored.envelope) === stored.hash;
    const checked = this.#check(stored, provesPrevious);
    return provesPrevious ? { ...checked, provesPrevious } : checked;
  }

  #check(stored: StoredEvent, provesPrevious: boolean): Checked {
    const { seq, hash, envelope } = stored;
    const expected = this.head.seq + 1;
    const due = chain(this.head.hash, envelope);
    const isLinked = due === hash || provesPrevious;
    this.#dueHash = isLinked ? undefined : due;
    const whole = Result.try(() => unseal(stored, seq));
    const event = Result.getOrElse(whole, () => envelopeAlone(stored));
    this.head = event ? afterEvent(this.head, event, hash) : { ...this.head, seq, hash };

    const named = { seq, ...(event && { eventId: event.id }) };
    if (seq > expected) {
      const which =
        seq === expected + 1 ? `Event ${expected} is` : `Events ${expected} to ${seq - 1} are`;
      return {
        event,
        flaw: { code: "event_missing", seq: expected, message: `${which} missing.` },
      };
    }
    if (seq < expected || !isLinked || !event) {
      const message = `Event ${seq} was edited or moved: it does not follow from the one before it.`;
      return { event: undefined, flaw: { code: "event_altered", ...named, message } };
    }
    if (Result.isSuccess(whole)) return { event, flaw: undefined };
    const message = `Event ${seq} was altered: ${messageOf(whole.failure).replaceAll(/\s+/g, " ")}.`;
    return { event, flaw: { code: "body_altered", ...named, message } };
  }
}
