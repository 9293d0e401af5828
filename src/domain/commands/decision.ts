import type { Sealed } from "../codec.ts";
import type { BodyOf, Envelope, EventType } from "../events.ts";
import type { Erasure, Head } from "../head.ts";
import type { Ledger } from "../ledger.ts";

export type Origin = "host" | "user" | "import" | "engine";

/** An event that a command wants written. The writer adds its time, version and digest. */
export type Draft = {
  [T in EventType]: Omit<Envelope, "type" | "version" | "at" | "digest" | "origin"> & {
    readonly type: T;
    readonly origin: Origin;
    readonly body: BodyOf<T>;
  };
}[EventType];

export interface Decision<Reply> {
  readonly events: readonly (Draft | Sealed)[];
  /** Asked once the events are folded in: the bodies that must go in the same commit. */
  readonly erase?: (ledger: Ledger) => Erasure;
  /** Asked last, of the state that the command leaves. */
  readonly reply: (ledger: Ledger, erasure: Erasure) => Reply;
}

/** All that a rule may know of the world outside the log. */
export interface Circumstances {
  readonly head: Head;
  readonly now: number;
  readonly newId: () => string;
}

/** A pure rule. It refuses by throwing an `AnnalsError`, and may be asked more than once. */
export type Decider<Reply> = (ledger: Ledger, circumstances: Circumstances) => Decision<Reply>;

export const nothingToWrite = <Reply>(reply: Reply): Decision<Reply> => ({
  events: [],
  reply: () => reply,
});
