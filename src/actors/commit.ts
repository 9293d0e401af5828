import { type AnnalsError, toAnnalsError } from "../domain/errors.ts";
import { assertWritable } from "../domain/head.ts";
import { holdsRecords, type ScopeKeys } from "../domain/keys.ts";
import { damageOf } from "../projections/audit/quarantine.ts";
import { LogView } from "../projections/log-view.ts";
import type { Burst } from "./burst.ts";
import type { Services } from "./services.ts";
import { type Command, type Companions, Transaction } from "./transaction.ts";

/** A command, and whoever waits for it. */
export interface Request<Reply = unknown> {
  readonly command: Command<Reply>;
  /** The scope, which names the stream if this is its first write. */
  readonly keys: ScopeKeys;
  /** It may erase, so its reply waits until the scope is scrubbed. */
  readonly scrubs: boolean;
  resolve(reply: Reply): void;
  reject(error: AnnalsError): void;
}

export interface Outcome {
  readonly request: Request;
  readonly result: { readonly reply: unknown } | { readonly refusal: AnnalsError };
}

/**
 * Decides a group of commands and stores what they wrote in one append. One that is refused does
 * not stop the rest. Resolves to nothing if another writer came first, and all must be decided again.
 */
export async function commit(
  services: Services,
  stream: string,
  requests: readonly Request[],
  burst?: Burst,
): Promise<Outcome[] | undefined> {
  // Erasures and records read more of a view than its ledger.
  const needsFreshView = holdsRecords(stream) || requests.some(({ scrubs }) => scrubs);
  if (needsFreshView) burst?.end();
  const group = new Group(
    services,
    requests.every(({ scrubs }) => scrubs),
    needsFreshView ? undefined : burst,
  );
  const transaction = await group.on(stream, requests[0]!.keys);

  const outcomes: Outcome[] = [];
  for (const request of requests) {
    const before = group.size;
    try {
      const reply = await transaction.apply(await request.command(transaction), request.keys);
      group.assertSound();
      outcomes.push({ request, result: { reply } });
    } catch (cause) {
      const refused = { request, result: { refusal: toAnnalsError(cause) } };
      if (group.size > before) {
        // Part of it is in the transaction, so the others start again without it.
        const others = requests.filter((other) => other !== request);
        return (others.length > 0 ? await commit(services, stream, others) : [])?.concat(refused);
      }
      outcomes.push(refused);
    }
  }
  return group.size === 0 || (await group.append()) ? outcomes : undefined;
}

interface Member {
  readonly keys: ScopeKeys;
  readonly transaction: Transaction;
  readonly damage: AnnalsError | undefined;
}

/** The transactions, one for each stream, that go in one append. */
class Group {
  readonly #services: Services;
  readonly #forErasure: boolean;
  readonly #burst: Burst | undefined;
  readonly #members = new Map<string, Member>();

  constructor(services: Services, forErasure: boolean, burst: Burst | undefined) {
    this.#services = services;
    this.#forErasure = forErasure;
    this.#burst = burst;
  }

  readonly on: Companions = async (stream, keys) => {
    const known = this.#members.get(stream);
    if (known) return known.transaction;
    const { store, clock, newId } = this.#services;
    const fresh = await LogView.open(store.log, stream, { forErasure: this.#forErasure });
    const { head } = fresh;
    assertWritable(head);
    const damage = await damageOf(store, stream, head);
    const view = this.#burst?.resume(fresh) ?? fresh;
    const transaction = new Transaction(view, clock.now().getTime(), newId, this.on, head);
    this.#members.set(stream, { keys, transaction, damage });
    return transaction;
  };

  /** How many events have been written. */
  get size(): number {
    let size = 0;
    for (const { transaction } of this.#members.values()) size += transaction.events.length;
    return size;
  }

  /** A damaged stream takes only erasures. */
  assertSound(): void {
    for (const { transaction, damage } of this.#members.values()) {
      if (damage && transaction.events.some(({ type }) => type !== "subjects.forgotten"))
        throw damage;
    }
  }

  async append(): Promise<boolean> {
    const { store, publish } = this.#services;
    const appends = Array.from(this.#members, ([stream, { transaction }]) =>
      transaction.toAppend(stream),
    );
    if (!(await store.log.append(appends.filter(({ head }) => head.seq > 0)))) return false;
    for (const append of appends) {
      const { keys, transaction } = this.#members.get(append.stream)!;
      this.#burst?.keep(transaction.view, append);
      publish(append.stream, keys, transaction.events);
    }
    return true;
  }
}

export function answer({ request, result }: Outcome): void {
  if ("reply" in result) request.resolve(result.reply);
  else request.reject(result.refusal);
}
