import { scopeColumns } from "../../domain/records/encodings.ts";
import { expectSame } from "../expectations.ts";
import { SCHEMA_VERSION, VERSIONS } from "./blueprint.ts";
import { type Check, expectRefusal, secondsOf, textOf } from "./subject.ts";

export const WRITE_CHECKS: Record<string, Check> = {
  async "creates a record with every field of the wire"(s) {
    const content = { text: "Grüße 🌍\n\u2028", data: { "10": [1.5, null], "2": true } };
    const provenance = { harness: { kind: "harness_direct_memory_write", run_id: "r1" } };
    const written = await s.at(1).write("turns", "create", { content, provenance });
    const record = await s.get("turns", written.record_id);
    const times = {
      created_at: secondsOf(record?.created_at),
      updated_at: secondsOf(record?.updated_at),
    };
    const expected = {
      ...s.id,
      id: written.record_id,
      space: "turns",
      space_model: "sequence",
      record_type: "note",
      schema_version: SCHEMA_VERSION,
      ...scopeColumns({ user: s.user, chat: "c1" }),
      content,
      provenance,
      created_at: 1,
      updated_at: 1,
      expires_at: null,
      archived_at: null,
      ordinal: 0,
    };
    for (const [field, value] of Object.entries(expected))
      expectSame(({ ...record, ...times } as Record<string, unknown>)[field], value, field);
    if (written.record) expectSame(written.record, record, "the record that the write returned");
  },

  async "chooses ids itself, and takes an upsert to a collection for a create"(s) {
    const first = await s.create("notes", "same");
    const second = await s.write("notes", "upsert", { content: { text: "same" } });
    expectSame(second.record_id === first, false, "two records share an id");
    for (const operation of ["create", "upsert"] as const) {
      const write = s.write("notes", operation, { record_id: first, content: { text: "x" } });
      await expectRefusal(write, "constraint_violation", `a ${operation} with an id`);
    }
    expectSame(await s.count("notes"), 2, "the count");
    expectSame((await s.get("notes", first))?.ordinal, null, "the ordinal in a collection");
  },

  async "keeps one document, whatever its type"(s) {
    const { record_id: id } = await s.write("profile", "upsert", { content: { text: "first" } });
    const another = s.create("profile", "second", { record_type: "task" });
    await expectRefusal(another, "constraint_violation", "a second document");
    await s.at(5).write("profile", "upsert", { record_type: "task", content: { text: "third" } });
    const now = await s.get("profile");
    expectSame(
      [
        now?.id,
        now?.record_type,
        textOf(now),
        secondsOf(now?.created_at),
        secondsOf(now?.updated_at),
      ],
      [id, "task", "third", 0, 5],
      "the upserted document",
    );
    await s.write("profile", "update", { record_id: id, content: { text: "fourth" } });
    expectSame((await s.get("profile"))?.record_type, "note", "the type after an update");
    await s.write("profile", "archive", { record_id: id });
    expectSame((await s.create("profile", "new")) === id, false, "an archived id is used again");
    expectSame(await s.count("profile"), 1, "the count");
  },

  async "replaces content and provenance whole in an update"(s) {
    const old = { content: { text: "old", extra: 1 }, provenance: { operation: "digest" } };
    const id = await s.create("notes", "", old);
    await s.at(7).write("notes", "update", { record_id: id, content: { text: "new" } });
    const now = await s.get("notes", id);
    expectSame(
      [now?.content, now?.provenance, secondsOf(now?.created_at), secondsOf(now?.updated_at)],
      [{ text: "new" }, {}, 0, 7],
      "the updated record",
    );
    const retyped = { record_id: id, record_type: "task", content: { text: "x" } };
    await expectRefusal(s.write("notes", "update", retyped), "constraint_violation", "a new type");
  },

  async "puts deleted and archived records out of reach"(s) {
    const [deleted, archived] = [await s.create("notes", "a"), await s.create("notes", "b")];
    await s.write("notes", "delete", { record_id: deleted });
    const { record } = await s.at(3).write("notes", "archive", { record_id: archived });
    if (record)
      expectSame([record.archived_at, record.updated_at].map(secondsOf), [3, 3], "its times");
    expectSame(await s.count("notes"), 0, "the count");
    for (const [what, id] of Object.entries({ deleted, archived, unknown: "mem-0-0" })) {
      expectSame(await s.get("notes", id), undefined, `a read of the ${what} record`);
      for (const operation of ["update", "delete", "archive"] as const) {
        const content = operation === "update" ? { text: "x" } : undefined;
        const write = s.write("notes", operation, { record_id: id, content });
        await expectRefusal(write, "not_found", `${operation} of the ${what} record`);
      }
    }
  },

  async "counts ordinals from 0 in each scope, and never uses one again"(s) {
    const ids = [await s.create("turns", "0"), await s.create("turns", "1")];
    const [third, fourth] = [await s.create("turns", "2"), await s.create("turns", "3")];
    await s.write("turns", "delete", { record_id: fourth });
    await s.write("turns", "archive", { record_id: third });
    await s.write("turns", "update", { record_id: ids[0], content: { text: "edited" } });
    await s.create("turns", "4", { record_type: "task" });
    const scope = { user: s.user, chat: "c2" };
    await s.create("turns", "elsewhere", { scope });
    const ordinals = async (more = {}) =>
      (await s.read("turns", "chronological", more)).map(({ ordinal }) => ordinal);
    expectSame(await ordinals(), [0, 1, 4], "the ordinals");
    expectSame(await ordinals({ scope }), [0], "the ordinals of another scope");
  },

  async "keeps versions, spaces and scopes apart"(s) {
    const id = await s.create("notes", "mine");
    const others = {
      version: { package_version: VERSIONS[1] },
      scope: { scope: { user: `${s.user}-2` } },
      space: { space: "ideas" },
    };
    for (const [what, other] of Object.entries(others)) {
      expectSame(await s.count("notes", other), 0, `the count in another ${what}`);
      expectSame(await s.get("notes", id, other), undefined, `a read from another ${what}`);
      const write = s.write("notes", "delete", { record_id: id, ...other });
      await expectRefusal(write, "not_found", `a delete from another ${what}`);
      await s.create("notes", "theirs", other);
    }
    expectSame(await s.count("notes"), 1, "the count");
  },

  async "takes a scope's keys in any order"(s) {
    await s.create("turns", "a", { scope: { user: s.user, chat: "c1" } });
    expectSame(await s.count("turns", { scope: { chat: "c1", user: s.user } }), 1, "the count");
  },

  async "refuses what the contract does not allow"(s) {
    s.needsOwnChecks();
    const id = await s.create("ideas", "sound");
    const writes = {
      "a type that the space does not take": { record_type: "task", content: { text: "x" } },
      "content without a required field": { content: {} },
      "a field of the wrong type": { content: { text: 1 } },
      "a wrong value that would not be stored": { content: { text: "x", password: 1 } },
    };
    for (const [what, write] of Object.entries(writes))
      await expectRefusal(s.write("ideas", "create", write), "contract_violation", what);
    const update = s.write("ideas", "update", { record_id: id, content: {} });
    await expectRefusal(update, "contract_violation", "an update that breaks the schema");
    expectSame([await s.count("ideas"), textOf(await s.get("ideas", id))], [1, "sound"], "after");
  },

  async "stores nothing that is marked persist: false"(s) {
    s.needsOwnChecks();
    const login = { name: "ana", token: "hunter2" };
    const content = { text: "hi", password: "hunter2", login, visits: [login] };
    const kept = { text: "hi", login: { name: "ana" }, visits: [{ name: "ana" }] };
    const { record_id, record } = await s.write("notes", "create", { content });
    expectSame(record?.content ?? kept, kept, "the content that the write returned");
    expectSame((await s.get("notes", record_id))?.content, kept, "the content");
    await s.write("notes", "update", { record_id, content });
    expectSame((await s.get("notes", record_id))?.content, kept, "the content after an update");
  },

  async "keeps records and ordinals over a restart"(s) {
    await s.create("turns", "kept");
    await s.write("turns", "delete", { record_id: await s.create("turns", "deleted") });
    await s.restart();
    await s.create("turns", "later");
    const records = await s.read("turns", "chronological");
    expectSame(records.map(textOf), ["kept", "later"], "the records");
    expectSame(records[1]?.ordinal, 2, "the next ordinal");
  },
};
