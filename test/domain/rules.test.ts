import { describe, expect, it } from "vitest";
import { remember } from "../../src/domain/commands/remember.ts";
import { correct, resolve } from "../../src/domain/commands/revise.ts";
import { reachOfErasure, standingErasures } from "../../src/domain/erasure.ts";
import { emptyHead } from "../../src/domain/head.ts";
import { keyOf } from "../../src/domain/keys.ts";
import { Ledger } from "../../src/domain/ledger.ts";
import { Memories } from "../../src/domain/memory.ts";
import { compareText } from "../../src/domain/text.ts";

const NOW = Date.parse("2026-01-01");
/** Ids sort as their names do. */
const ref = (name: string) => Buffer.from(name).toString("hex").padEnd(32, "0");
const nameOf = (id: string) => Buffer.from(id, "hex").toString().replaceAll("\0", "");

const event = (name: string, type: string, fields) => ({
  id: ref(name),
  type,
  version: 1,
  at: "2025-01-01",
  origin: "host",
  seq: 0,
  digest: "",
  ...fields,
});
const link = (kind, newer, older) => ({ kind, newer: ref(newer), older: ref(older) });
const saved = (name, rank, { text = name, ...envelope } = {}) =>
  event(name, "memory.saved", { body: { text, kind: "fact", rank }, ...envelope });
const byUser = (name, rank, kind, older) =>
  saved(name, rank, { origin: "user", links: [link(kind, name, older)] });
const judged = (kind, newer, older) =>
  event(`${newer}>${older}`, "memory.linked", { links: [link(kind, newer, older)], body: {} });

/** Each live memory's standing, which must not depend on the order of the log. */
function standings(...events) {
  const [forwards, backwards] = [events, events.toReversed()].map((log) => {
    const ledger = Ledger.of(log);
    const memories = new Memories(ledger, NOW);
    const live = events.filter(({ type, body }) => type === "memory.saved" && body);
    return Object.fromEntries(
      live.map(({ id }) => {
        const { retiredAs, supersededBy, contradicts } = memories.view(memories.find(id));
        const retired = supersededBy ? `${retiredAs} by ${nameOf(supersededBy)}` : retiredAs;
        const contested = contradicts.length > 0 && `against ${contradicts.map(nameOf).join()}`;
        return [nameOf(id), retired || contested || "current"];
      }),
    );
  });
  expect(backwards).toEqual(forwards);
  return forwards;
}

const decided = (decider, events = [], topRank = 0) =>
  decider(Ledger.of(events), {
    head: { ...emptyHead(""), topRank },
    now: NOW,
    newId: () => ref("new"),
  }).events[0];

describe("one order", () => {
  it("ranks a memory by the earliest of its times", () => {
    const rank = (dates) => decided(remember({ text: "x", ...dates })).body.rank;
    expect(rank({ validFrom: "2020", saidAt: "2021" })).toBe(Date.parse("2020"));
    expect(rank({ validFrom: "2022", saidAt: "2021" })).toBe(Date.parse("2021"));
    expect(rank({ validFrom: "2999", occurredAt: "1999" })).toBe(NOW);
  });

  it("ranks a user's act no earlier than now, and above all that is held", () => {
    const backdated = correct(ref("a"), { text: "x", validFrom: "1990" });
    expect(decided(backdated, [saved("a", 1)], 1).body.rank).toBe(NOW);
    expect(decided(backdated, [saved("a", 1)], NOW + 50).body.rank).toBeGreaterThan(NOW + 50);
  });
});

describe("retirement only grows", () => {
  it("outlives the body of what caused it, and says so", () => {
    const log = [saved("a", 1), { ...byUser("b", 2, "correction", "a"), body: null }];
    expect(standings(...log)).toEqual({ a: "correction" });
    expect(() => decided(correct(ref("a"), { text: "x" }), log)).toThrow(/has been forgotten/);
  });

  it("takes equal key and text for duplicates, with ties by id", () => {
    const [key, text] = [keyOf("k"), "same"];
    expect(
      standings(saved("a", 1, { key, text }), saved("b", 1, { key, text }), saved("c", 2, { key })),
    ).toEqual({ a: "duplicate by b", b: "current", c: "current" });
  });

  it("retires both sides of a judged contradiction to resolve it", () => {
    const log = [saved("a", 1), saved("b", 2), judged("contradiction", "b", "a")];
    expect(standings(...log)).toEqual({ a: "against b", b: "against a" });
    const settled = event("new", "memory.saved", decided(resolve(ref("a"), ref("b")), log));
    expect(standings(...log, settled)).toEqual({
      a: "duplicate by new",
      b: "correction by new",
      new: "current",
    });
  });

  it("lets a duplicate inherit sources, start and contradictions, and take its copy's id", () => {
    const sources = [{ conversation: "c", messageId: "1" }];
    const first = saved("a", 1, {
      body: { text: "a", kind: "fact", rank: 1, validFrom: "2019", sources },
    });
    const log = [
      first,
      saved("b", 2),
      saved("x", 3),
      judged("duplicate", "b", "a"),
      judged("contradiction", "x", "a"),
    ];
    const memories = new Memories(Ledger.of(log), NOW);
    expect(memories.view(memories.find(ref("b")))).toMatchObject({
      validFrom: "2019",
      sources,
      contradicts: [ref("x")],
    });
    expect(decided(correct(ref("a"), { text: "c" }), log).links).toEqual([
      link("correction", "new", "b"),
    ]);
  });
});

describe("the judge does not choose between user acts", () => {
  const corrected = [saved("a", 1), byUser("b", 2, "correction", "a")];

  it("so its update between two of them is a contradiction", () => {
    const log = [...corrected, saved("c", 1), byUser("d", 3, "correction", "c")];
    expect(standings(...log, judged("update", "d", "b"))).toMatchObject({
      b: "against d",
      d: "against b",
    });
  });

  it("though something said later may update one", () => {
    expect(standings(...corrected, saved("c", 3), judged("update", "c", "b"))).toMatchObject({
      b: "update by c",
    });
  });

  it.each([
    ["update", "against c"],
    ["duplicate", "current"],
  ])("and an import's %s retires none", (kind, b) => {
    const imported = saved("c", 3, { origin: "import" });
    expect(standings(...corrected, imported, judged(kind, "c", "b"))).toMatchObject({ b });
  });

  it("so two corrections made apart contradict, and the lowest id supersedes", () => {
    expect(
      standings(saved("a", 1), byUser("c", 2, "correction", "a"), byUser("b", 3, "update", "a")),
    ).toEqual({ a: "update by b", b: "against c", c: "against b" });
  });
});

describe("corrections reach copies", () => {
  const corrected = [saved("a", 1), byUser("fix", 5, "correction", "a")];

  it("that rank lower, through duplicates both ways", () => {
    const copies = [
      saved("b", 2),
      saved("z", 0),
      judged("duplicate", "b", "a"),
      judged("duplicate", "b", "z"),
    ];
    expect(standings(...corrected, ...copies)).toMatchObject({
      b: "correction by fix",
      fix: "current",
    });
  });

  it("but contradict one that ranks higher", () => {
    expect(standings(...corrected, saved("b", 9), judged("duplicate", "b", "a"))).toMatchObject({
      b: "against fix",
      fix: "against b",
    });
  });

  it("and one that the user made", () => {
    expect(standings(...corrected, byUser("b", 2, "duplicate", "a"))).toMatchObject({
      b: "against fix",
      fix: "against b",
    });
  });
});

describe("erasure", () => {
  const [chat, said] = [keyOf("chat"), keyOf("said")];
  const log = [
    event("chat", "conversation.described", { key: chat, body: {} }),
    event("said", "message.observed", { key: said, parent: chat, body: {} }),
    saved("old", 1, { from: [said], key: keyOf("k") }),
    saved("namesake", 1, { key: keyOf("k") }),
    saved("copy", 2),
    event("reason", "memory.linked", {
      links: [link("duplicate", "copy", "old")],
      from: [ref("copy"), ref("old")],
      body: {},
    }),
    byUser("fix", 3, "correction", "old"),
    byUser("back", 4, "duplicate", "old"),
    saved("rival", 5),
    judged("contradiction", "rival", "fix"),
  ];
  const reach = (target: string) =>
    [...reachOfErasure(Ledger.of(log), [target])]
      .map(({ id }) => nameOf(id))
      .toSorted(compareText)
      .join(" ");

  it("takes copies both ways, namesakes and what was derived, but no correction", () => {
    for (const name of ["old", "copy", "back"])
      expect(reach(ref(name))).toBe("back copy namesake old reason");
  });

  it("takes replaced versions with their copies, but none that the user made, and no rival", () => {
    expect(reach(ref("fix"))).toBe("copy fix namesake old reason");
  });

  it("takes what a conversation holds, and all that came of it", () => {
    expect(reach(chat)).toBe("back chat copy namesake old reason said");
  });

  it("stands for events that arrive later", () => {
    const forgotten = event("gone", "subjects.forgotten", { targets: [chat], body: null });
    const [late, stranger] = [byUser("late", 9, "duplicate", "copy"), saved("stranger", 9)];
    const ledger = Ledger.of([...log, forgotten, late, stranger]);
    expect([...standingErasures(ledger, [late])]).toEqual([chat]);
    expect([...standingErasures(ledger, [stranger])]).toEqual([]);
  });
});

it("counts a memory as corrected when its successor both corrects and updates it", () => {
  const links = [
    judged("update", "b", "a"),
    { ...judged("correction", "b", "a"), id: ref("again") },
  ];
  expect(standings(saved("a", 1), saved("b", 2), ...links)).toEqual({
    a: "correction by b",
    b: "current",
  });
});
