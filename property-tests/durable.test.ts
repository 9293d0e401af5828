import fc from "fast-check";
import { expect, it } from "vitest";
import { compareText } from "../src/domain/text.ts";
import { AnnalsError, memoryStore, type Scope, type Store } from "../src/index.ts";
import { copyInto, recalled } from "../test/api/support.ts";
import { callOf, command, COMMON_WORD, history, live } from "./histories.ts";
import { outcomeOf, runs, stateOf, withDevices } from "./histories.ts";

interface Fault {
  /** The call takes effect, and still reports failure. */
  readonly lands: boolean;
  /** Every later call fails too, as after a crash. */
  readonly lasts: boolean;
}

/** Counts calls from the moment that it is armed, and fails the one with that number. */
function faulty(store: Store, { lands, lasts }: Fault) {
  const state = { calls: 0, failAt: Infinity };
  const wrap = (port: object) =>
    Object.fromEntries(
      Object.entries(port).map(([name, method]) => [
        name,
        async (...args) => {
          const call = state.calls++;
          if (call < state.failAt || (call > state.failAt && !lasts)) return method(...args);
          if (call === state.failAt && lands) await method(...args);
          throw new AnnalsError("store_unavailable", "An injected fault.");
        },
      ]),
    );
  return {
    store: { ...store, log: wrap(store.log), blobs: wrap(store.blobs) },
    state,
    arm: (failAt: number) => Object.assign(state, { calls: 0, failAt }),
  };
}

/** Without the ids and times that differ from one run of a command to the next. */
async function gistOf(scope: Scope): Promise<string[]> {
  const { memories, messages } = await stateOf(scope);
  return [
    ...memories.map((m) =>
      [m.text, m.status, m.retiredAs, m.supersedes.length, m.contradicts.length].join(),
    ),
    ...messages.map((m) => [m.conversation, m.id, m.content].join()),
  ].toSorted(compareText);
}

it("keeps a write whole or absent whichever store call fails, and a retry finishes it once", () =>
  fc.assert(
    fc.asyncProperty(
      history,
      command,
      fc.record({ lands: fc.boolean(), lasts: fc.boolean() }),
      (past, last, fault) =>
        withDevices(async (open) => {
          const origin = await open();
          await live(origin, past);
          const before = await gistOf(origin.scope);
          const call = await callOf(origin.scope, { ...last, id: "retried" });
          const copy = async () => {
            const store = memoryStore();
            const flaky = faulty(store, fault);
            const device = await open(flaky.store);
            await copyInto(device.scope, origin.scope);
            await device.annals.idle();
            return { store, flaky, device };
          };

          const healthy = await copy();
          healthy.flaky.arm(Infinity);
          const expected = await outcomeOf(call(healthy.device));
          const { calls } = healthy.flaky.state;
          const after = await gistOf(healthy.device.scope);
          await healthy.device.annals.idle();
          const found = (
            await recalled(healthy.device.scope, COMMON_WORD, { limit: 99 })
          ).toSorted();

          for (let n = 0; n < calls; n++) {
            const { store, flaky, device } = await copy();
            flaky.arm(n);
            const outcome = await outcomeOf(call(device)).catch((error) => error.code);
            expect([expected, "store_unavailable"]).toContain(outcome);
            await device.annals.close();

            const reopened = await open(store);
            expect(outcome === "done" ? [after] : [before, after]).toContainEqual(
              await gistOf(reopened.scope),
            );
            expect(await outcomeOf(call(reopened))).toBe(expected);
            expect(await gistOf(reopened.scope)).toEqual(after);
            await reopened.annals.idle();
            expect((await recalled(reopened.scope, COMMON_WORD, { limit: 99 })).toSorted()).toEqual(
              found,
            );
          }
        }),
    ),
    runs(30),
  ));
