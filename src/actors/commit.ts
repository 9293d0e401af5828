import type { Decision } from "../domain/commands/decision.ts";
import { type AnnalsError, toAnnalsError } from "../domain/errors.ts";
import { assertWritable } from "../domain/head.ts";
import type { ScopeKeys } from "../domain/keys.ts";
import { damageOf } from "../projections/audit/quarantine.ts";
import { LogView } from "../projections/log-view.ts";
import type { Services } from "./services.ts";
import { type Command, Transaction } from "./transaction.ts";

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
): Promise<Outcome[] | undefined> {
  const { store, clock, newId, publish } = services;
  const view = await LogView.open(store.log, stream, {
    forErasure: requests.every(({ scrubs }) => scrubs),
  });
  assertWritable(view.head);
  const damage = await damageOf(store, stream, view.head);
  const transaction = new Transaction(view, clock.now().getTime(), newId);

  const outcomes: Outcome[] = [];
  for (const request of requests) {
    let decision: Decision<unknown> | undefined;
    try {
      const decided = await request.command(transaction);
      if (damage && !decided.events.every(isErasure)) throw damage;
      decision = decided;
      const reply = await transaction.apply(decision, request.keys);
      outcomes.push({ request, result: { reply } });
    } catch (cause) {
      const refused = { request, result: { refusal: toAnnalsError(cause) } };
      if (decision) {
        // Part of it may be in the transaction, so the others start again without it.
        const others = requests.filter((other) => other !== request);
        return (await commit(services, stream, others))?.concat(refused);
      }
      outcomes.push(refused);
    }
  }

  const append = transaction.toAppend(stream);
  if (!append) return outcomes;
  if (!(await store.log.append([append]))) return undefined;
  publish(stream, requests[0]!.keys, transaction.events);
  return outcomes;
}

const isErasure = (event: Decision<unknown>["events"][number]): boolean =>
  "type" in event && event.type === "subjects.forgotten";

export function answer({ request, result }: Outcome): void {
  if ("reply" in result) request.resolve(result.reply);
  else request.reject(result.refusal);
}
