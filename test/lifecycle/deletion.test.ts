import { describe, expect, it } from "vitest";
import { range, scratchFolder } from "../engine/support.ts";
import { bytesIn } from "../records/tables-support.ts";
import { blueprintOf, consolidate, DAY, EXTERNAL, open, space, transform } from "./support.ts";

const deleting = (name: string, cascade_derived_records = true) => ({
  type: "delete",
  description: "",
  trigger: EXTERNAL,
  targets: [{ space: name }],
  cascade_derived_records,
});

describe("a record that was replaced", () => {
  const folding = (more = {}) =>
    blueprintOf({
      op: deleting("turns"),
      fromTurns: consolidate("turns", "card", EXTERNAL, { source_handling: "retain", ...more }),
      fromNotes: consolidate("notes", "card", EXTERNAL, more),
    });

  it.each([true, false])(
    "goes with what an earlier version came from, with preserve_provenance %s",
    async (preserve_provenance) => {
      const { say, run, texts } = await open(folding({ preserve_provenance }));
      await say("turns", "secret").then(() => run("fromTurns"));
      for (const n of range(6)) await say("notes", `${n}`).then(() => run("fromNotes"));
      expect(await texts("card")).toEqual([expect.stringContaining("secret")]);
      await run();
      expect(await texts("card")).toEqual([]);
    },
  );

  it("stays when none of its versions came from a target", async () => {
    const { say, run, texts } = await open(folding());
    await say("turns", "unread");
    for (const word of ["a", "b"]) await say("notes", word).then(() => run("fromNotes"));
    await run();
    expect(await texts("card")).toEqual(["(a)+(b)"]);
  });

  it("stops growing, and is still reached from its oldest source", async () => {
    const { say, run, records } = await open(folding());
    await say("turns", "secret").then(() => run("fromTurns"));
    const sizes: number[] = [];
    for (let round = 0; round < 5; round++) {
      await say("notes", range(70).fill(0).join(" ")).then(() => run("fromNotes"));
      sizes.push(JSON.stringify((await records("card"))[0].provenance).length);
    }
    expect(sizes[4]).toBe(sizes[3]);
    await run();
    expect(await records("card")).toEqual([]);
  });

  it("keeps its own origin, and no other's, through refreshes that preserve nothing", async () => {
    const refresh = { output_mode: "replace_input", preserve_provenance: false };
    const { say, run, texts } = await open(
      blueprintOf({
        op: deleting("turns"),
        derive: transform("turns", "notes", EXTERNAL),
        refresh: transform("notes", "notes", EXTERNAL, refresh),
      }),
    );
    await say("turns", "a").then(() => say("notes", "own"));
    for (const name of ["derive", "refresh", "refresh", "op"]) await run(name);
    expect(await texts("notes")).toEqual(["((own))"]);
  });
});

describe("archived records", () => {
  const retention = { ttl: "P1D", on_expire: "archive" };

  it.each([
    [false, ["(FIRST)", "(FIRST SECOND)", "UNRELATED"]],
    [true, ["UNRELATED"]],
  ])("are erased from the targets, with cascade %s", async (cascades, left) => {
    const store = scratchFolder();
    const retained = { source_handling: "retain" };
    const { annals, clock, say, write, run, runtime, request } = await open(
      blueprintOf(
        {
          op: deleting("turns", cascades),
          toNotes: consolidate("turns", "notes", EXTERNAL, retained),
          toCard: consolidate("turns", "card", EXTERNAL, retained),
        },
        {
          turns: space("sequence", { retention, scope: ["user", "chat"] }),
          notes: space("collection", { retention }),
        },
      ),
      { store },
    );
    const elsewhere = { scope: { user: "ana", chat: "c2" } };
    await runtime.write(request("turns", "ELSEWHERE", elsewhere));
    await say("turns", "FIRST").then(() => run("toNotes"));
    const { record_id } = await write("turns", "SECOND");
    await run("toCard").then(() => say("notes", "UNRELATED"));
    await write("turns", "", { operation: "archive", record_id });
    await clock.advance(2 * DAY);

    expect((await run()).status).toBe("completed");
    const bytes = bytesIn(store);
    const texts = ["FIRST", "SECOND", "(FIRST)", "(FIRST SECOND)", "UNRELATED", "ELSEWHERE"];
    const isHeld = (text: string) => bytes.includes(JSON.stringify({ text }));
    expect(texts.filter(isHeld)).toEqual([...left, "ELSEWHERE"]);
    expect((await annals.audit()).problems).toEqual([]);
  });
});
