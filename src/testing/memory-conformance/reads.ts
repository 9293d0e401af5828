import type { JsonObject } from "../../domain/ports/memory-runtime.ts";
import { canonical } from "../../domain/records/encodings.ts";
import { compareText } from "../../domain/text.ts";
import { expectSame } from "../expectations.ts";
import { type Check, type Subject, textOf } from "./subject.ts";

const FILTERED: JsonObject = {
  text: "target",
  size: 2,
  done: false,
  owner: null,
  tags: ["red", "blue"],
  place: { city: "Oslo", zip: "0150" },
  orders: [{ lines: [{ sku: "a" }] }, { lines: [[{ sku: "b" }]], paid: true }],
};

const MATCHES: readonly JsonObject[] = [
  { size: 2, done: false },
  { owner: null },
  { tags: "blue" },
  { tags: ["red", "blue"] },
  { "place.city": "Oslo" },
  { place: { zip: "0150", city: "Oslo" } },
  { "orders.lines.sku": "a" },
  { "orders.lines.sku": "b" },
  { "orders.lines.sku": "a", "orders.paid": true },
  { "orders.lines": { sku: "a" } },
];

const MISSES: readonly JsonObject[] = [
  { size: 2, done: true },
  { size: "2" },
  { done: 0 },
  { size: { $gt: 1 } },
  { absent: null },
  { "owner.name": null },
  { text: "targ" },
  { text: "TARGET" },
  { tags: ["blue", "red"] },
  { tags: ["red"] },
  { "tags.0": "red" },
  { "tags.length": 2 },
  { place: { city: "Oslo" } },
  { city: "Oslo" },
];

/** Four notes whose order by `updated_at`, then `created_at`, then id, no single one of those gives. */
async function writeInOrder(s: Subject): Promise<string[]> {
  const edited = await s.at(1).create("notes", "note");
  const twins = [await s.at(2).create("notes", "note"), await s.create("notes", "note")];
  const newest = await s.at(3).create("notes", "note");
  await s.write("notes", "update", { record_id: edited, content: { text: "note" } });
  return [newest, edited, ...twins.toSorted(compareText)];
}

const idsOf = (records: readonly { id: string }[]) => records.map(({ id }) => id);

export const READ_CHECKS: Record<string, Check> = {
  async "reads by key, whatever the type, and takes a miss for an empty list"(s) {
    expectSame(await s.read("profile", "key"), [], "a document that was never written");
    await s.create("profile", "document");
    await s.create("notes", "other");
    const id = await s.create("notes", "wanted");
    const asTask = { record_type: "task" };
    expectSame(textOf(await s.get("profile", undefined, asTask)), "document", "the document");
    expectSame(textOf(await s.get("notes", id, asTask)), "wanted", "the record");
  },

  async "filters by the exact contract"(s) {
    await s.write("notes", "create", { content: FILTERED });
    await s.create("notes", "other");
    for (const [filters, expected] of [
      [MATCHES, ["target"]],
      [MISSES, []],
    ] as const) {
      for (const filter of filters)
        expectSame(await s.texts("notes", "filter", { filter }), expected, canonical(filter));
    }
  },

  async "gives filtered records latest first"(s) {
    const expected = await writeInOrder(s);
    const filter = { text: "note" };
    expectSame(idsOf(await s.read("notes", "filter", { filter })), expected, "the order");
    const limited = await s.read("notes", "filter", { filter, limit: 2 });
    expectSame(idsOf(limited), expected.slice(0, 2), "the first two");
  },

  async "reads a sequence by ordinal, and a limit keeps the oldest"(s) {
    // The clock runs backwards, so only the ordinals give this order.
    for (const [index, text] of ["a", "b", "c"].entries())
      await s.at(10 - index).create("turns", text);
    expectSame(await s.texts("turns", "chronological"), ["a", "b", "c"], "the order");
    expectSame(await s.texts("turns", "chronological", { limit: 2 }), ["a", "b"], "the first two");
  },

  async "reads a collection in the order it was created"(s) {
    const [newest, oldest, ...twins] = await writeInOrder(s);
    const expected = [oldest, ...twins, newest];
    expectSame(idsOf(await s.read("notes", "chronological")), expected, "the order");
  },

  async "finds text in any string, in any case, latest first"(s) {
    const content = { text: "first", deep: [{ remark: "Flew to TROMSØ today" }] };
    await s.at(1).write("notes", "create", { content });
    await s.at(2).create("notes", "unrelated");
    await s.at(3).create("notes", "tromsø again");
    // A runtime may find more than this.
    const found = async (query: string) =>
      (await s.texts("notes", "full_text", { query })).filter((text) => text !== "unrelated");
    expectSame(await found("RomsØ"), ["tromsø again", "first"], "a part of a word");
    expectSame((await found("w to t")).includes("first"), true, "a part of a phrase");
    const limited = await s.read("notes", "full_text", { query: "tromsø", limit: 1 });
    expectSame(limited.length, 1, "the records within a limit");
  },

  async "ranks every record by meaning, with ties least recent first"(s) {
    // A record's own embedded text is its best query, whatever the model.
    const like = (text: string, more = {}) =>
      s.read("ideas", "semantic", { query: canonical({ text }), ...more });
    await like("cat");
    const [late, early] = [
      await s.at(2).create("ideas", "cat"),
      await s.at(1).create("ideas", "cat"),
    ];
    const other = await s.at(3).create("ideas", "dog");
    expectSame(idsOf(await like("cat")), [early, late, other], "the order");
    expectSame(idsOf(await like("dog", { limit: 1 })), [other], "the best");
    expectSame(idsOf(await like("cat", { filter: { text: "dog" } })), [other], "with a filter");
    await s.at(4).write("ideas", "update", { record_id: late, content: { text: "fish" } });
    await s.write("ideas", "delete", { record_id: early });
    expectSame(idsOf(await like("fish")), [late, other], "after an update and a delete");
    expectSame(idsOf(await like("dog")), [other, late], "by another meaning");
    const blank = await s.read("ideas", "semantic", { query: " " }).catch(() => "refused");
    expectSame(blank, "refused", "a blank query");
  },

  async "narrows reads and counts by type"(s) {
    await s.create("notes", "both");
    const task = await s.create("notes", "both", { record_type: "task" });
    const record_type = "task";
    expectSame([await s.count("notes"), await s.count("notes", { record_type })], [2, 1], "counts");
    const reads = {
      filter: { filter: { text: "both" } },
      chronological: {},
      full_text: { query: "both" },
    };
    for (const mode of ["filter", "chronological", "full_text"] as const)
      expectSame(idsOf(await s.read("notes", mode, { ...reads[mode], record_type })), [task], mode);
  },

  async "has no limit of its own"(s) {
    // One more than the largest limit that is usual.
    const many = 101;
    for (let index = 0; index < many; index++) await s.create("turns", String(index));
    expectSame((await s.read("turns", "chronological")).length, many, "the records read");
  },
};
