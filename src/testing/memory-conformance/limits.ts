import { expectSame } from "../expectations.ts";
import { TTL_SECONDS as TTL } from "./blueprint.ts";
import { type Check, expectRefusal, secondsOf, textOf } from "./subject.ts";

export const LIMIT_CHECKS: Record<string, Check> = {
  async "expires a record at the instant that its time is up"(s) {
    const id = await s.create("drafts", "brief");
    expectSame(secondsOf((await s.at(TTL - 1).get("drafts", id))?.expires_at), TTL, "its expiry");
    expectSame(await s.at(TTL).count("drafts"), 0, "the count");
    expectSame(await s.get("drafts", id), undefined, "the expired record");
    const update = s.write("drafts", "update", { record_id: id, content: { text: "late" } });
    await expectRefusal(update, "not_found", "an update of the expired record");
  },

  async "starts the time again at each write of content"(s) {
    const id = await s.create("drafts", "first");
    await s.at(100).write("drafts", "update", { record_id: id, content: { text: "second" } });
    expectSame(secondsOf((await s.at(TTL).get("drafts", id))?.expires_at), TTL + 100, "its expiry");
  },

  async "makes way for a new document once the old one has expired"(s) {
    const old = await s.create("card", "old");
    await s.at(100).write("card", "upsert", { content: { text: "renewed" } });
    expectSame(textOf(await s.at(TTL).get("card")), "renewed", "the renewed document");
    await s.at(TTL + 100).create("card", "new");
    const now = await s.get("card");
    expectSame([textOf(now), now?.id === old], ["new", false], "the new document");
  },

  async "applies expiry to the whole space, across scopes"(s) {
    const scope = { user: `${s.user}-2` };
    const id = await s.create("drafts", "unvisited", { scope });
    await s.at(TTL).create("drafts", "elsewhere");
    // At this earlier time, a record that was only being hidden would show again.
    expectSame(await s.at(1).get("drafts", id, { scope }), undefined, "the expired record");
  },

  async "refuses a write to a full space, and evicts nothing"(s) {
    const ids = [await s.create("tray", "a"), await s.create("tray", "b", { record_type: "task" })];
    for (const operation of ["create", "upsert"] as const) {
      const write = s.write("tray", operation, { content: { text: "c" } });
      await expectRefusal(write, "capacity_exceeded", `a ${operation} in a full space`);
    }
    await s.write("tray", "update", { record_id: ids[0], content: { text: "edited" } });
    await s.create("tray", "another scope", { scope: { user: `${s.user}-2` } });
    expectSame(textOf(await s.get("tray", ids[1])), "b", "what the space held");
    await s.write("tray", "archive", { record_id: ids[0] });
    await s.create("tray", "c");
    expectSame(await s.count("tray"), 2, "the count");
  },

  async "counts no expired record against capacity"(s) {
    await s.create("slot", "old");
    await expectRefusal(s.at(TTL - 1).create("slot", "early"), "capacity_exceeded", "a full space");
    await s.at(TTL).create("slot", "new");
    expectSame(await s.count("slot"), 1, "the count");
  },

  async "only appends to an append-only space"(s) {
    const id = await s.create("journal", "first");
    for (const operation of ["update", "delete", "archive"] as const) {
      const content = operation === "update" ? { text: "x" } : undefined;
      const write = s.write("journal", operation, { record_id: id, content });
      await expectRefusal(write, "constraint_violation", operation);
    }
    await s.create("journal", "second");
    expectSame(await s.texts("journal", "chronological"), ["first", "second"], "the records");
  },
};
