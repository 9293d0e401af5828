import { nothingToWrite } from "../../domain/commands/decision.ts";
import { streamOf } from "../../domain/keys.ts";
import type { RecordDecider } from "../../domain/records/commands.ts";
import { keysOf, type Place } from "../../domain/records/record.ts";
import type { Shelves } from "../../domain/records/shelves.ts";
import { Records } from "../../projections/records/index.ts";
import { shelvesAt } from "../../projections/records/shelves.ts";
import { Scrubber } from "../../projections/scrubber.ts";
import type { Runtime } from "../runtime.ts";
import { unscrubbed } from "../scope.ts";
import type { Transaction } from "../transaction.ts";

/** Applies a rule to one place's records. Each sees those before it. */
export type Desk = <Reply>(place: Place, decider: RecordDecider<Reply>) => Promise<Reply>;

/**
 * Runs `work` as one command of `home`'s writer: all that it decides, in any scope, goes in one
 * append or not at all. It may be run again. Resolves once what it deleted is gone from the store.
 */
export async function transact<Reply>(
  runtime: Runtime,
  home: Place,
  now: number,
  work: (desk: Desk) => Promise<Reply>,
): Promise<Reply> {
  const { store, recent } = runtime.services;
  const homeKeys = keysOf(home);
  /** Each stream that was written, and whether something in it was erased. */
  const touched = new Map<string, boolean>();

  const reply = await runtime.submit(streamOf(homeKeys), homeKeys, async (own) => {
    touched.clear();
    const folded = new Map<Transaction, Shelves>();
    const desk: Desk = async (place, decider) => {
      const keys = keysOf(place);
      const stream = streamOf(keys);
      const transaction = await own.on(stream, keys);
      const { view, events, circumstances } = transaction;
      const shelves = (folded.get(transaction) ?? (await shelvesAt(store, stream, view))).after(
        events,
      );
      folded.set(transaction, shelves);
      const decision = await view.ask((ledger) =>
        decider(ledger, shelves, { ...circumstances, now }),
      );
      if (decision.events.length > 0) touched.set(stream, touched.get(stream) || !!decision.erase);
      return transaction.apply(decision, keys);
    };
    return nothingToWrite(await work(desk));
  });

  for (const [stream, hasErased] of touched) {
    // The write stands. A projection that cannot follow it stays due, and an audit names it.
    await new Records(store, stream).finish().catch(() => undefined);
    if (!hasErased) continue;
    await new Scrubber(store, stream, recent).finish().catch((cause: unknown) => {
      throw unscrubbed(cause);
    });
  }
  return reply;
}
