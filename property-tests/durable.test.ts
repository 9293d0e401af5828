import fc from "fast-check";
import { expect, it } from "vitest";
import { compareText } from "../src/domain/text.ts";
import { memoryStore, type Scope } from "../src/index.ts";
import { faultyStore } from "../src/testing/index.ts";
import { copyInto, recalled } from "../test/api/support.ts";
import { callOf, command, COMMON_WORD, history, live } from "./histories.ts";
import { outcomeOf, runs, stateOf, withDevices } from "./histories.ts";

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
            const flaky = faultyStore(store);
            const device = await open(flaky);
            await copyInto(device.scope, origin.scope);
            await device.annals.idle();
            return { store, flaky, device };
          };

          const healthy = await copy();
          healthy.flaky.inject({ after: Infinity });
          const expected = await outcomeOf(call(healthy.device));
          const { calls } = healthy.flaky;
          const after = await gistOf(healthy.device.scope);
          await healthy.device.annals.idle();
          const found = (
            await recalled(healthy.device.scope, COMMON_WORD, { limit: 99 })
          ).toSorted();

          for (let n = 0; n < calls; n++) {
            const { store, flaky, device } = await copy();
            flaky.inject({ ...fault, after: n });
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
