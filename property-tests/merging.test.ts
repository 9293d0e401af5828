import fc from "fast-check";
import { expect, it } from "vitest";
import { reachOfErasure } from "../src/domain/erasure.ts";
import { Ledger } from "../src/domain/ledger.ts";
import { Memories } from "../src/domain/memory.ts";
import type { Scope } from "../src/index.ts";
import { copyInto, eventsOf, exportOf, importText } from "../test/api/support.ts";
import { anyStep, live, NOW, runs, stateOf, withDevices } from "./histories.ts";

const which = fc.nat(2);
const turn = fc.record({ on: which, step: anyStep, hears: fc.option(which, { freq: 2 }) });
const order = fc.shuffledSubarray([0, 1, 2], { minLength: 3 });

/** Checks a log against the rules as they read for a whole one. Returns what is no longer current. */
async function audited(scope: Scope): Promise<string[]> {
  const events = await eventsOf(scope);
  const ledger = Ledger.of(events);
  const forgotten = events.flatMap(({ type, targets }) =>
    type === "subjects.forgotten" ? targets : [],
  );
  expect([...reachOfErasure(ledger, forgotten)].filter(({ body }) => body)).toEqual([]);

  const memories = new Memories(ledger, NOW);
  return events
    .flatMap(({ id }) => ledger.byId(id, "memory.saved") ?? [])
    .filter((member) => !member.body || memories.family(member).isRetired(member))
    .map(({ id }) => id);
}

it("brings three stores to agree in any order, and never lifts a retirement or an erasure", () =>
  fc.assert(
    fc.asyncProperty(
      fc.array(turn, { minLength: 8, maxLength: 30, size: "max" }),
      fc.tuple(order, order, order),
      (turns, orders) =>
        withDevices(async (open) => {
          const devices = [await open(), await open(), await open()];
          const gone: string[][] = [[], [], []];
          const audit = async (on: number) => {
            const now = await audited(devices[on].scope);
            expect(gone[on].filter((id) => !now.includes(id))).toEqual([]);
            gone[on] = now;
          };
          for (const { on, step, hears } of turns) {
            await live(devices[on], [step]);
            await audit(on);
            if (hears !== null) await copyInto(devices[on].scope, devices[hears].scope);
            await audit(on);
          }

          const exports = await Promise.all(devices.map(({ scope }) => exportOf(scope)));
          for (const [on, { scope }] of devices.entries()) {
            for (const from of orders[on])
              expect((await importText(scope, exports[from])).problems).toEqual([]);
            await audit(on);
          }
          const [first, ...others] = await Promise.all(devices.map(({ scope }) => stateOf(scope)));
          expect(others).toEqual([first, first]);
        }),
    ),
    runs(60),
  ));
