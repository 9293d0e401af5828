import fc from "fast-check";
import { expect, it } from "vitest";
import { memoryStore, type Scope } from "../src/index.ts";
import { faultyStore } from "../src/testing/index.ts";
import { exportOf, importText, memoriesOf } from "../test/api/support.ts";
import { anyStep, callOf, COMMON_WORD, outcomeOf, runs, withDevices } from "./histories.ts";

const STALL = { methods: ["commit"], lasts: true, code: "store_full" } as const;

const upset = fc.constantFrom("none", "none", "index", "stall", "export", "reimport", "reopen");
const turn = fc.record({ step: anyStep, tab: fc.nat(1), upset });

async function servedBy(scope: Scope, suspects: Iterable<string>): Promise<string[]> {
  const hits = [
    ...(await scope.recall(COMMON_WORD, { limit: 99 })).hits,
    ...(await scope.context(COMMON_WORD)).hits,
  ];
  const got = await Promise.all([...suspects].map((id) => scope.get(id)));
  return [
    ...hits.flatMap((hit) => (hit.type === "memory" ? [hit.memory] : [])),
    ...(await memoriesOf(scope, "current")),
    ...got.filter((memory) => memory?.status === "current"),
  ].map(({ id }) => id);
}

it("never serves a retired memory as current, in either of two engines", () =>
  fc.assert(
    fc.asyncProperty(fc.array(turn, { minLength: 6, maxLength: 25, size: "max" }), (turns) =>
      withDevices(async (open) => {
        const store = faultyStore(memoryStore());
        const tabs = [await open(store), await open(store)];
        const exports: string[] = [];
        const retired = new Set<string>();

        for (const { step, tab, upset: next } of turns) {
          const { scope, annals } = tabs[tab];
          // Forgetting and importing scrub the indexes, and rightly fail while those cannot be written.
          if (step.act.startsWith("forget") || next === "reimport") store.heal();
          const call = (await callOf(scope, step))(tabs[tab]);
          if ((await outcomeOf(call)) === "done" && step.act === "correct") {
            for (const id of (await call).supersedes) retired.add(id);
          }
          for (const { id, status } of await memoriesOf(scope))
            if (status === "retired") retired.add(id);

          if (next === "index") await annals.idle();
          if (next === "stall") store.inject(STALL);
          if (next === "export") exports.push(await exportOf(scope));
          if (next === "reimport") for (const text of exports) await importText(scope, text);
          if (next === "reopen") tabs[tab] = await annals.close().then(() => open(store));
          for (const each of tabs) {
            expect((await servedBy(each.scope, retired)).filter((id) => retired.has(id))).toEqual(
              [],
            );
          }
        }

        // Serving nothing at all would pass the above.
        store.heal();
        await tabs[0].annals.idle();
        const current = (await memoriesOf(tabs[1].scope, "current")).map(({ id }) => id);
        const { hits } = await tabs[0].scope.recall(COMMON_WORD, { limit: 99, only: "memories" });
        expect(new Set(hits.map(({ memory }) => memory.id))).toEqual(new Set(current));
      }),
    ),
    runs(40),
  ));
