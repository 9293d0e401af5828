import { chain, seal, type Sealed, unseal } from "../domain/codec.ts";
import type { Circumstances, Decider, Decision, Draft } from "../domain/commands/decision.ts";
import { hasName, nameScope } from "../domain/commands/name-scope.ts";
import { type Event, VERSION } from "../domain/events.ts";
import { afterErasure, afterEvent, Erasure, type Head } from "../domain/head.ts";
import type { ScopeKeys } from "../domain/keys.ts";
import type { Append, TaggedEvent } from "../domain/ports/store.ts";
import { tagsOf } from "../domain/tags.ts";
import { isoOf } from "../domain/time.ts";
import type { LogView } from "../projections/log-view.ts";

/** Decides, against the transaction so far, what to write. It may be run again in another. */
export type Command<Reply> = (transaction: Transaction) => Promise<Decision<Reply>>;

export const deciding =
  <Reply>(decider: Decider<Reply>): Command<Reply> =>
  ({ view, circumstances }) =>
    view.ask((ledger) => decider(ledger, circumstances));

/** Finds the transaction of another stream, to be committed in the same append. */
export type Companions = (stream: string, keys: ScopeKeys) => Promise<Transaction>;

/** Gathers the decisions of several commands into one append. Each sees those before it. */
export class Transaction {
  /** In a burst its head is an earlier one, and only its ledger is up to date. */
  readonly view: LogView;
  /** As the ledger holds them, so an erasure later in the transaction shows. */
  readonly events: Event[] = [];
  readonly on: Companions;
  readonly #now: number;
  readonly #at: string;
  readonly #newId: () => string;
  readonly #records: TaggedEvent[] = [];
  readonly #after: number;
  #erased: number[] = [];
  #head: Head;

  constructor(
    view: LogView,
    now: number,
    newId: () => string,
    on: Companions = async () => this,
    head = view.head,
  ) {
    this.on = on;
    this.view = view;
    this.#now = now;
    this.#at = isoOf(now);
    this.#newId = newId;
    this.#after = head.seq;
    this.#head = head;
  }

  get circumstances(): Circumstances {
    return { head: this.#head, now: this.#now, newId: this.#newId };
  }

  /** `keys` name the stream, if it has no name and this gives it something to hold. */
  async apply<Reply>({ events, erase, reply }: Decision<Reply>, keys?: ScopeKeys): Promise<Reply> {
    if (keys && !this.#head.named && events.some(({ body }) => body !== null)) {
      this.#write(nameScope(keys, this.circumstances));
    }
    for (const event of events) this.#write(event);

    const erasure = erase ? await this.view.ask(erase) : new Erasure();
    if (erasure.seqs.length > 0) {
      this.#erased = this.#erased.concat(erasure.seqs);
      this.view.assumeErased(erasure.seqs);
      // Merged stores each bring a name, and an erasure may take only some of them.
      const named = erasure.unnames ? await this.view.ask(hasName) : this.#head.named;
      this.#head = { ...afterErasure(this.#head, erasure), named };
    }
    return this.view.ask((ledger) => reply(ledger, erasure));
  }

  /** With no events, it only holds the stream to the head that was read. */
  toAppend(stream: string): Append {
    // A body that is erased as it arrives never reaches the store.
    const events = this.#records.map((record, index) =>
      this.events[index]?.body === null ? { ...record, body: null } : record,
    );
    return { stream, after: this.#after, head: this.#head, events, erase: this.#erased };
  }

  #write(written: Draft | Sealed): void {
    const sealed = "envelope" in written ? written : this.#seal(written);
    // Read back before it is stored: what cannot be decoded now could never be removed.
    const event = unseal(sealed, this.#head.seq + 1, true);
    const { envelope, body } = sealed;
    const hash = chain(this.#head.hash, envelope);
    this.#records.push({ seq: event.seq, hash, tags: tagsOf(event), envelope, body });
    this.events.push(this.view.ledger.add(event));
    // A new id can have nothing in the store, which saves asking.
    if (sealed !== written) this.view.ledger.markLoaded(event.id);
    this.#head = afterEvent(this.#head, event, hash);
  }

  #seal({ body, ...envelope }: Draft): Sealed {
    return seal({ version: VERSION, at: this.#at, ...envelope }, body, this.#newId());
  }
}
