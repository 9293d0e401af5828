import { describe, expect, it } from "vitest";
import { folder } from "../importers/support.ts";
import { copyInto, currentTexts, eventsOf, open, recalled, refusal, user } from "./support.ts";

const saying = (message, rest = {}) => ({
  conversation: "c",
  messages: [user("fine"), message],
  ...rest,
});
const cycle: Record<string, unknown> = {};
cycle.self = cycle;

it.each([
  ["empty text", (s) => s.remember(" \n"), /empty/],
  ["text of only NUL", (s) => s.remember("\0"), /empty/],
  ["text that is no string", (s) => s.remember(7), /text/],
  ["an empty message", (s) => s.observe(saying(user(" "))), /messages\[1\]/],
  ["an empty query", (s) => s.recall(""), /query/],
  ["an empty id", (s) => s.get(""), /id/],
  ["an unknown role", (s) => s.observe(saying({ role: "bot", content: "x" })), /role/],
  ["an unknown time zone", (s) => s.observe(saying(user("x"), { timeZone: "Mars" })), /IANA/],
  ["a misspelt privacy flag", (s) => s.observe(saying(user("x"), { lern: false })), /"lern"/],
  ["an unknown field of a message", (s) => s.observe(saying(user("x", { secret: 1 }))), /secret/],
  ["an unknown option to remember", (s) => s.remember("x", { ttl: 1 }), /"ttl"/],
  ["an unknown option to forget", (s) => s.forget("x", { source: true }), /"source"/],
  ["an unknown option to import", (s) => s.import([], { revive: true }), /"revive"/],
  ["an unknown filter", (s) => s.list({ filter: { tag: "x" } }), /filter\.tag/],
  ["an unknown format", (s) => s.export({ format: "csv" }), /format/],
  ["a day that never was", (s) => s.remember("x", { saidAt: "2023-02-29" }), /saidAt.*ISO 8601/],
  ["an hour that never was", (s) => s.recall("x", { asOf: "2023-02-01T25:00Z" }), /asOf/],
  ["a date in words", (s) => s.correct("a", "x", { validFrom: "May" }), /validFrom/],
  [
    "an end before the start",
    (s) => s.remember("x", { validFrom: "2024", validTo: "2023" }),
    /before/,
  ],
  ["a limit of zero", (s) => s.list({ limit: 0 }), /limit/],
  ["a made-up cursor", (s) => s.events({ cursor: "next" }), /cursor/],
  ["a Date in metadata", (s) => s.remember("x", { metadata: { at: new Date() } }), /metadata\.at/],
  ["NaN in metadata", (s) => s.remember("x", { metadata: { n: [NaN] } }), /metadata\.n/],
  ["one path in place of a list", (s) => s.import("export.zip"), /array/],
])("refuses %s, and writes nothing", async (_, attempt, message) => {
  const { ana } = await open();
  const error = await refusal(() => attempt(ana));
  expect([error.code, error.message]).toEqual(["invalid_input", expect.stringMatching(message)]);
  expect(await eventsOf(ana)).toEqual([]);
});

it.each([
  ["memoryBytes", (s) => s.remember("é".repeat(6))],
  [
    "messageBytes",
    (s) => s.observe(saying(user("x", { attachments: [{ name: "n", text: "x".repeat(20) }] }))),
  ],
  ["metadataBytes", (s) => s.remember("x", { metadata: { a: "x".repeat(40) } })],
  ["metadataBytes", (s) => s.observe(saying(user("x"), { title: "x".repeat(41) }))],
  ["jsonDepth", (s) => s.remember("x", { metadata: { a: { b: { c: 1 } } } })],
  ["jsonDepth", (s) => s.remember("x", { metadata: cycle })],
])("refuses what is over %s, and names that limit", async (limit, attempt) => {
  const { ana } = await open({
    limits: { memoryBytes: 10, messageBytes: 20, metadataBytes: 40, jsonDepth: 2 },
  });
  const error = await refusal(attempt(ana));
  expect([error.code, error.message]).toEqual(["too_large", expect.stringContaining(limit)]);
  expect(await eventsOf(ana)).toEqual([]);
  expect((await ana.remember("é".repeat(5))).status).toBe("current");
});

it("refuses every call once closed", async () => {
  const { annals, ana } = await open();
  await annals.close();
  const calls = [
    () => ana.remember("x"),
    () => ana.list(),
    () => ana.recall("x"),
    () => ana.forgetAll(),
    () => ana.import([]),
    () => ana.export(),
    () => annals.scopes(),
  ];
  for (const call of calls) expect((await refusal(call)).code).toBe("closed");
});

describe("odd text", () => {
  it("is cleaned in text and labels, and kept exactly in ids and metadata", async () => {
    const { annals, ana } = await open({ store: folder() });
    const odd = "qu\0ince \ud800";
    const clean = "quince \ufffd";
    await ana.remember(odd, { id: odd, author: odd, entities: [odd], metadata: { [odd]: odd } });
    await ana.remember("other", { id: clean });
    await ana.observe({ conversation: odd, title: odd, messages: [user(odd, { id: odd })] });
    await annals.idle();
    const copy = annals.scope({ [odd]: odd });
    await copyInto(copy, ana);
    for (const scope of [ana, copy]) {
      expect(await scope.get(odd)).toMatchObject({
        text: clean,
        author: clean,
        entities: [clean],
        metadata: { [odd]: odd },
      });
      expect(await scope.conversation(odd)).toMatchObject({
        title: clean,
        messages: [{ id: odd }],
      });
      await annals.idle();
      expect(await recalled(scope, odd)).toEqual([clean, clean]);
    }
    expect(await currentTexts(annals.scope({ [clean]: clean }))).toEqual([]);
  });

  it("may be __proto__, as a key of metadata or of a scope", async () => {
    const { annals, ana } = await open();
    const keys = JSON.parse('{"__proto__":"x","user":"ana"}');
    const metadata = JSON.parse('{"__proto__":{"admin":true}}');
    const scope = annals.scope(keys);
    await scope.remember("plain");
    await scope.remember("odd", { metadata });
    const { items } = await scope.list({ filter: { metadata } });
    expect(JSON.stringify(items.map((memory) => memory.metadata))).toBe(
      '[{"__proto__":{"admin":true}}]',
    );
    expect(items[0].metadata.admin).toBeUndefined();
    expect(JSON.stringify((await annals.scopes()).items)).toBe('[{"__proto__":"x","user":"ana"}]');
    expect(await currentTexts(ana)).toEqual([]);
  });
});

describe("values", () => {
  it("are taken as they were at the call", async () => {
    const { ana } = await open();
    const options = { id: "a", metadata: { tags: ["kept"] }, entities: ["kept"] };
    const input = {
      conversation: "c",
      messages: [{ ...user("kept") }],
      metadata: options.metadata,
    };
    const writes = [ana.remember("x", options), ana.observe(input)];
    options.metadata.tags[0] = options.entities[0] = input.messages[0].content = "changed";
    await Promise.all(writes);
    expect(JSON.stringify(await eventsOf(ana))).not.toContain("changed");
  });

  it("are the caller's own to change", async () => {
    const { ana } = await open();
    const save = () =>
      ana.remember("bees", { id: "a", metadata: { tags: ["kept"] }, entities: ["kept"] });
    const [, first, second] = await Promise.all([ana.remember("other"), save(), save()]);
    const [hit] = (await ana.recall("bees")).hits;
    for (const memory of [first, await ana.get("a"), hit.memory]) {
      memory.metadata.tags.push("changed");
      memory.entities.push("changed");
    }
    expect(JSON.stringify([second, await ana.list(), await ana.recall("bees")])).not.toContain(
      "changed",
    );
  });
});
