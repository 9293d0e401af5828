import fc from "fast-check";
import { expect, it } from "vitest";
import { ARCHIVE } from "../src/projections/archive/index.ts";
import { variant } from "../src/testing/histories/arbitraries.ts";
import { copyInto } from "../test/api/support.ts";
import {
  archiveOf,
  catchUp,
  damage,
  expectAnswersOfLog,
  partsOf,
} from "../test/archive/support.ts";
import { anyStep, history, live, NOW, outcomeOf, runs, STREAM, withDevices } from "./histories.ts";

const maybe = (...values) => fc.constantFrom(undefined, ...values);
const time = maybe("2019", "2021-03", "2021-03-31T23:30-02:00", "2023-07-04", "2031");
const labels = {
  kind: maybe("fact", "plan"),
  author: maybe("Ana", "Bo"),
  metadata: maybe({ app: "mail" }, { app: "mail", tags: [1] }),
};
const NAMES = ["Oslo", "Bergen", "Tromsø\n"];

const labelled = variant("labelled", 12, {
  options: fc.record({
    ...labels,
    id: maybe(undefined, "h1", "h3"),
    entities: fc.subarray(NAMES),
    saidAt: time,
    occurredAt: time,
    validFrom: time,
    validTo: time,
  }),
});
const step = fc.oneof({ weight: 24, arbitrary: anyStep }, labelled);
const steps = fc.array(step, { maxLength: 14, size: "max" });

const filter = fc.oneof(
  fc.constant(undefined),
  fc.record({ entity: fc.constantFrom(...NAMES) }),
  fc.record(labels, { requiredKeys: [] }),
);
const several = (options) => fc.array(fc.record(options), { minLength: 4, maxLength: 4 });
const round = fc.record({
  here: steps,
  there: fc.oneof(fc.constant([]), steps, history),
  upset: maybe("catchUp", "catchUp", "oneStep", "drop", "damage"),
  questions: fc.record({
    limit: fc.integer({ min: 1, max: 6 }),
    lists: several({ status: maybe("ended", "retired", "all"), filter }),
    timelines: several({ asOf: time, until: maybe(undefined, "2021-03", "2023"), filter }),
  }),
});

async function act(device, acts) {
  for (const next of acts) {
    if (next.act !== "labelled") await live(device, [next]);
    else await outcomeOf(device.scope.remember("The garden has a shed.", next.options));
  }
}

const upsets = {
  catchUp: (store) => catchUp(archiveOf(store, STREAM)),
  oneStep: (store) => catchUp(archiveOf(store, STREAM), 1),
  drop: (store) => store.blobs.drop(STREAM, ARCHIVE),
  async damage(store) {
    const [part] = await partsOf(store, STREAM);
    if (part) await damage(store, STREAM, part.blob);
  },
};

it("answers as the whole log does, whether it is current, behind, dropped or damaged", () =>
  fc.assert(
    fc.asyncProperty(fc.array(round, { minLength: 2, maxLength: 4 }), (rounds) =>
      withDevices(async (open) => {
        const [device, other] = [await open(), await open()];
        const { store, scope, annals } = device;
        const longLived = archiveOf(store, STREAM);
        for (const { here, there, upset, questions } of rounds) {
          await act(device, here);
          await act(other, there);
          await copyInto(scope, other.scope);
          await upsets[upset]?.(store);
          for (const archive of [longLived, archiveOf(store, STREAM)]) {
            await expectAnswersOfLog(archive, store, STREAM, NOW, questions);
          }
          if (there.length > 0) await copyInto(other.scope, scope);
        }
        await annals.idle();
        const mender = archiveOf(store, STREAM);
        await mender.entities(NOW);
        await catchUp(mender);
        expect(await annals.audit()).toMatchObject({ ok: true, problems: [] });
      }),
    ),
    runs(25),
  ));
