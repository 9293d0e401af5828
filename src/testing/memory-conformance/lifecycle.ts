import type * as Port from "../../domain/ports/memory-runtime.ts";
import { contentHash } from "../../domain/records/encodings.ts";
import { expectSame } from "../expectations.ts";
import { type OperationName, type SpaceName, TTL_SECONDS as TTL } from "./blueprint.ts";
import { load, stateFor } from "./state.ts";
import { type Check, expectRefusal, type Subject, textOf } from "./subject.ts";

type Commit = Partial<Port.LifecycleCommit>;

/** Writes sources, and gives the commit that turns them into one record and deletes them. */
async function prepare(s: Subject, operation: OperationName, from: SpaceName, to: SpaceName) {
  s.needs("atomic_batches");
  s.partition(to);
  const texts = ["one", "two"];
  const ids = [await s.create(from, "one"), await s.create(from, "two")];
  const sources = ids.map((record_id, index) => ({
    ...s.partition(from),
    record_id,
    content_hash: contentHash({ text: texts[index]! }),
  }));
  const output = () => s.request(to, "create", { content: { text: "summary" } });
  const commit = (more: Commit = {}) =>
    s.runtime.commitLifecycle({
      ...s.id,
      now: s.now,
      operation,
      expected_sources: sources,
      output_writes: [output()],
      source_mutations: ids.map((record_id) => s.request(from, "delete", { record_id })),
      operation_state: stateFor(s, operation, { watermark: { source_ids: ids } }),
      ...more,
    });
  const snapshot = async () => [await s.count(from), await s.count(to), await load(s, operation)];
  async function expectUndone(more: Commit, code: string, what: string) {
    const before = await snapshot();
    await expectRefusal(commit(more), code, what);
    expectSame(await snapshot(), before, `the counts and the state after ${what}`);
  }
  return { ids, output, commit, expectUndone };
}

export const LIFECYCLE_CHECKS: Record<string, Check> = {
  async "commits outputs, sources and state together, and keeps them over a restart"(s) {
    const { ids, commit } = await prepare(s, "digest", "turns", "notes");
    const { output_record_ids: outputs, source_record_ids: sources } = await commit();
    expectSame([outputs.length, sources], [1, ids], "the ids in the result");
    await s.restart();
    expectSame(textOf(await s.get("notes", outputs[0])), "summary", "the output");
    expectSame(await s.count("turns"), 0, "the sources left");
    expectSame(
      (await load(s, "digest"))?.watermark,
      { source_ids: ids, last_output_record_ids: outputs, last_mutated_source_record_ids: ids },
      "the watermark",
    );
  },

  async "commits only while the count is at least the threshold"(s) {
    const { commit, expectUndone } = await prepare(s, "digest", "turns", "notes");
    const atLeast = (threshold: number) => ({
      trigger_precondition: { ActiveCountAtLeast: { ...s.partition("turns"), threshold } },
    });
    await expectUndone(atLeast(3), "constraint_violation", "a commit below the threshold");
    await s.create("turns", "three", { record_type: "task" });
    await s.create("turns", "four");
    await commit(atLeast(4));
    expectSame(await s.count("turns"), 2, "the records that were no sources");
  },

  async "commits a relief only while the space is full"(s) {
    const { commit, expectUndone } = await prepare(s, "relieve", "tray", "notes");
    const full = { ActiveCountAtCapacity: { ...s.partition("tray"), max_records: 2 } };
    await commit({ trigger_precondition: full });
    const again = { trigger_precondition: full, expected_sources: [], source_mutations: [] };
    await expectUndone(again, "constraint_violation", "a second relief");
  },

  async "refuses a commit whose source has changed or gone"(s) {
    const { ids, commit, expectUndone } = await prepare(s, "digest", "turns", "notes");
    const rewrite = (text: string) =>
      s.write("turns", "update", { record_id: ids[1], content: { text } });
    await rewrite("edited");
    await expectUndone({}, "constraint_violation", "a commit over a changed source");
    await rewrite("two");
    await commit();
    await expectUndone({}, "constraint_violation", "the same commit again");
  },

  async "takes an expired source for gone"(s) {
    const { expectUndone } = await prepare(s, "publish", "drafts", "notes");
    s.at(TTL);
    await expectUndone({}, "constraint_violation", "a commit over expired sources");
  },

  async "undoes all of a commit whose last step fails"(s) {
    const { ids, commit, expectUndone } = await prepare(s, "digest", "turns", "notes");
    const source_mutations = [ids[0], "mem-0-0"].map((record_id) =>
      s.request("turns", "delete", { record_id }),
    );
    await expectUndone({ source_mutations }, "not_found", "a commit that deletes no record");
    await commit();
    expectSame(await s.count("notes"), 1, "the outputs, once it has succeeded");
  },

  async "lets an operation change an append-only space"(s) {
    const { ids, commit } = await prepare(s, "condense", "journal", "notes");
    await commit({
      source_mutations: [
        s.request("journal", "update", { record_id: ids[0], content: { text: "edited" } }),
        s.request("journal", "delete", { record_id: ids[1] }),
      ],
    });
    expectSame(await s.texts("journal", "chronological"), ["edited"], "the records");
  },

  async "holds an operation to capacity, after sweeping what has expired"(s) {
    const { output, commit, expectUndone } = await prepare(s, "fill", "notes", "slot");
    const twice = { output_writes: [output(), output()] };
    await expectUndone(twice, "capacity_exceeded", "a commit of more than fits");
    await s.create("slot", "in the way");
    await expectUndone({}, "capacity_exceeded", "a commit into a full space");
    s.at(TTL);
    const { output_record_ids: outputs } = await commit();
    expectSame(textOf(await s.get("slot", outputs[0])), "summary", "the output");
  },
};
