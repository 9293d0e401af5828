/** What every store must do, as checks that any test runner can run. */
import type { StoredEvent } from "../domain/codec.ts";
import type { BlobStore, ReadRange, Store } from "../domain/ports/store.ts";
import { stagingStream } from "../domain/ports/store.ts";
import { eventually, expectNoRawError, expectSame as same } from "./expectations.ts";
import { A, B, C, sampleAppend, sampleBlobs, sampleCommit, sampleEvent } from "./store-samples.ts";
import { sampleGraft, sampleRows, STAGING } from "./store-samples.ts";

/** Prepares an empty place, and returns a function that opens a store there each time it is called. */
export type StoreFactory = () => OpenStore | Promise<OpenStore>;
export type OpenStore = () => Store | Promise<Store>;

export interface StoreCheck {
  readonly name: string;
  /** Rejects with what the store got wrong. */
  readonly run: () => Promise<void>;
}

/**
 * @example
 * const checks = storeContract(async () => {
 *   const database = await createEmptyDatabase();
 *   return () => openMyStore(database);
 * });
 * for (const { name, run } of checks) test(name, run);
 */
export const storeContract = (factory: StoreFactory): StoreCheck[] =>
  Object.entries({
    ...LOG_CHECKS,
    ...STAGING_CHECKS,
    ...WORK_CHECKS,
    ...BLOB_CHECKS,
    ...SHARING_CHECKS,
  }).map(([name, check]) => ({ name, run: () => runCheck(check, factory) }));

/** `openAgain` gives another connection to the same place. */
type Check = (store: Store, openAgain: () => Promise<Store>) => Promise<void>;

async function runCheck(check: Check, factory: StoreFactory): Promise<void> {
  const openThere = await factory();
  const opened: Store[] = [];
  const open = async () => {
    const store = await openThere();
    opened.push(store);
    await store.migrate();
    return store;
  };
  try {
    await check(await open(), open);
  } finally {
    for (const store of opened) await store.close();
  }
}

const ALL = { limit: 10_000 };
const seqsOf = (events: readonly StoredEvent[]) => events.map(({ seq }) => seq);
const ascending = (numbers: readonly number[]) => numbers.toSorted((a, b) => a - b);

async function bytesOf(blobs: BlobStore, name: string, projection = "p", stream = A) {
  const bytes = await blobs.get(stream, projection, name);
  return bytes && [...bytes];
}

const LOG_CHECKS: Record<string, Check> = {
  async "holds nothing at first, and reading creates nothing"({ log, blobs }) {
    same(await log.head(A), undefined, "head");
    same(await log.read(A, ALL), [], "read");
    same(await log.lookUp(A, { seqs: [1], tags: ["odd"] }), [], "lookUp");
    same(await log.erasedAfter(A, 0), [], "erasedAfter");
    same(await blobs.checkpoint(A, "p"), undefined, "checkpoint");
    same(await blobs.projections(A), [], "projections");
    same(await bytesOf(blobs, "x"), undefined, "get");
    await log.settle(A, 0, "w");
    await blobs.drop(A, "p", { rows: true });
    await log.purge();
    same(await log.streams(ALL), [], "streams");
    same(await log.due("w", ALL), [], "due");
  },

  async "gives back the head and the exact text of each event"({ log }) {
    const bodies = ['{ "b": 1.0,  "a": "\\u0000" }', null, "", "猫 🐈 é e\u0301 '; --\r\n", "007"];
    const append = sampleAppend(A, 0, 5, { bodyOf: (seq) => bodies[seq - 1] ?? null });
    same(await log.append([append]), true, "append");
    same(await log.head(A), append.head, "head");
    const events = bodies.map((body, index) => sampleEvent(index + 1, body));
    same(await log.read(A, ALL), events, "events");
  },

  async "holds a body of several megabytes"({ log }) {
    const body = "0123456789abcdeø".repeat(2 ** 18);
    await log.append([sampleAppend(A, 0, 1, { bodyOf: () => body })]);
    same((await log.read(A, ALL))[0]?.body === body, true, "the body is unchanged");
  },

  async "refuses an append that does not follow the head"({ log }) {
    same(await log.append([sampleAppend(A, 1, 2)]), false, "past the end of an empty stream");
    same(await log.streams(ALL), [], "streams");
    await log.append([sampleAppend(A, 0, 2)]);
    for (const after of [0, 1, 3]) {
      const stale = sampleAppend(A, after, after + 2, { erase: [1] });
      same(await log.append([stale]), false, `append after ${after}`);
    }
    same(await log.read(A, ALL), [sampleEvent(1), sampleEvent(2)], "events");
    same(await log.append([sampleAppend(A, 2, 3)]), true, "append at the head");
  },

  async "appends to several streams, all or none"({ log }) {
    await log.append([sampleAppend(B, 0, 1)]);
    same(await log.append([sampleAppend(A, 0, 2), sampleAppend(B, 0, 2)]), false, "one is stale");
    same(await log.streams(ALL), [B], "streams");
    same(await log.append([sampleAppend(A, 0, 2), sampleAppend(B, 1, 3)]), true, "none is stale");
    same([(await log.head(A))?.seq, (await log.head(B))?.seq], [2, 3], "heads");
  },

  async "reads ranges, in either direction, with or without a tag"({ log }) {
    await log.append([sampleAppend(A, 0, 7), sampleAppend(B, 0, 20)]);
    await log.append([sampleAppend(A, 7, 12)]);
    const cases: [ReadRange, number[]][] = [
      [{ limit: 3 }, [1, 2, 3]],
      [{ limit: 0 }, []],
      [{ after: 8, ...ALL }, [9, 10, 11, 12]],
      [{ through: 2, ...ALL }, [1, 2]],
      [{ after: 10, through: 99, ...ALL }, [11, 12]],
      [{ after: 12, ...ALL }, []],
      [{ after: 5, through: 3, ...ALL }, []],
      [{ limit: 2, newestFirst: true }, [12, 11]],
      [{ after: 2, through: 5, newestFirst: true, ...ALL }, [5, 4, 3]],
      [{ tag: "odd", ...ALL }, [1, 3, 5, 7, 9, 11]],
      [{ tag: "even", after: 2, through: 8, ...ALL }, [4, 6, 8]],
      [{ tag: "odd", through: 10, limit: 2, newestFirst: true }, [9, 7]],
      [{ tag: "n:1", ...ALL }, [1]],
      [{ tag: "n:13", ...ALL }, []],
    ];
    for (const [range, seqs] of cases) {
      same(seqsOf(await log.read(A, range)), seqs, JSON.stringify(range));
    }
  },

  async "stops a read at about maxLength, and always makes progress"({ log }) {
    await log.append([sampleAppend(A, 0, 20, { bodyOf: () => "x".repeat(1000) })]);
    const read = async (range: Partial<ReadRange>) =>
      seqsOf(await log.read(A, { ...ALL, ...range }));
    same(await read({ maxLength: 1 }), [1], "a body longer than maxLength");
    same(await read({ maxLength: 3000 }), [1, 2, 3], "oldest first");
    same(await read({ maxLength: 2000, tag: "odd", newestFirst: true }), [19, 17], "newest first");
    same(await read({ maxLength: 9000, limit: 2 }), [1, 2], "the limit still holds");
  },

  async "looks up by position and by tag, once each"({ log }) {
    await log.append([sampleAppend(A, 0, 6), sampleAppend(B, 0, 9)]);
    const found = await log.lookUp(A, { seqs: [2, 2, 3, 0, 8], tags: ["odd", "n:3", "n:9"] });
    const events = [1, 2, 3, 5].map((seq) => sampleEvent(seq));
    same(
      found.toSorted((a, b) => a.seq - b.seq),
      events,
      "events",
    );
    same(await log.lookUp(A, {}), [], "nothing wanted");
  },

  async "looks up more than a statement has parameters"({ log }) {
    await log.append([sampleAppend(A, 0, 100)]);
    const seqs = Array.from({ length: 70_000 }, (_, index) => index + 1);
    same((await log.lookUp(A, { seqs })).length, 100, "by position");
    same((await log.lookUp(A, { tags: seqs.map((seq) => `n:${seq}`) })).length, 100, "by tag");
  },

  async "erases bodies, and keeps their envelopes, hashes and tags"({ log }) {
    await log.append([sampleAppend(A, 0, 2), sampleAppend(B, 0, 1)]);
    await log.append([sampleAppend(A, 2, 4, { erase: [1, 3] })]);
    await log.purge();
    const [first, third] = [sampleEvent(1, null), sampleEvent(3, null)];
    same(await log.read(A, ALL), [first, sampleEvent(2), third, sampleEvent(4)], "events");
    same(await log.read(A, { tag: "odd", ...ALL }), [first, third], "by tag");
    same(await log.lookUp(A, { tags: ["n:1"] }), [first], "looked up");
    same(await log.read(B, ALL), [sampleEvent(1)], "another stream");
  },

  async "lists erasures by where their append ended"({ log }) {
    await log.append([sampleAppend(A, 0, 4), sampleAppend(B, 0, 1)]);
    await log.append([sampleAppend(A, 4, 6, { erase: [3, 1] })]);
    await log.append([sampleAppend(A, 6, 7, { erase: [2] })]);
    const after = async (seq: number) => ascending(await log.erasedAfter(A, seq));
    same(
      [await after(0), await after(5)],
      [
        [1, 2, 3],
        [1, 2, 3],
      ],
      "before both",
    );
    same([await after(6), await after(7)], [[2], []], "after each");
    same(await log.erasedAfter(B, 0), [], "another stream");
  },

  async "lists streams in order, in pages"({ log }) {
    for (const stream of [C, A, B]) await log.append([sampleAppend(stream, 0, 1)]);
    same(await log.streams({ limit: 2 }), [A, B], "first page");
    same(await log.streams({ after: B, limit: 2 }), [C], "second page");
    same(await log.streams({ after: "ab", ...ALL }), [B, C], "after an id that is not there");
  },
};

const STAGING_CHECKS: Record<string, Check> = {
  async "writes and reads a staging stream, and never lists it"({ log }) {
    same(await log.append([sampleAppend(STAGING, 0, 2)]), true, "append");
    same(await log.append([sampleAppend(STAGING, 2, 3, { erase: [1] })]), true, "append again");
    const events = [sampleEvent(1, null), sampleEvent(2), sampleEvent(3)];
    same(await log.read(STAGING, ALL), events, "events");
    same(await log.lookUp(STAGING, { tags: ["even"] }), [sampleEvent(2)], "looked up");
    same(await log.head(A), undefined, "the head of the stream that it is for");
    same([await log.streams(ALL), await log.due("w", ALL)], [[], []], "streams, and those due");
  },

  async "grafts staged events onto a stream, renumbered, with their tags"({ log, blobs }) {
    await log.append([sampleAppend(A, 0, 3), sampleAppend(STAGING, 0, 2, { erase: [2] })]);
    await blobs.commit(sampleCommit());
    await log.settle(A, 3, "w");
    const graft = sampleGraft(3, 5, { erase: [1] });
    same(await log.graft(graft), true, "graft");
    same(await log.head(A), graft.head, "head");
    const own = [sampleEvent(1, null), sampleEvent(2), sampleEvent(3)];
    const moved = [
      { ...sampleEvent(1), seq: 4 },
      { ...sampleEvent(2, null), seq: 5 },
    ];
    same(await log.read(A, ALL), [...own, ...moved], "events");
    same(seqsOf(await log.read(A, { tag: "odd", ...ALL })), [1, 3, 4], "by tag");
    same([await log.erasedAfter(A, 4), await log.erasedAfter(A, 5)], [[1], []], "erasures");
    same(await log.due("w", ALL), [A], "due");
    same(await blobs.checkpoint(A, "p"), "first", "its projection");
    same([await log.head(STAGING), await log.read(STAGING, ALL)], [undefined, []], "staging");
    same(await log.append([sampleAppend(A, 5, 6)]), true, "an append after it");
  },

  async "grafts onto a stream that does not exist yet"({ log }) {
    await log.append([sampleAppend(STAGING, 0, 2)]);
    same(await log.graft(sampleGraft(0, 2)), true, "graft");
    same(await log.read(A, ALL), [sampleEvent(1), sampleEvent(2)], "events");
    same([await log.streams(ALL), await log.due("w", ALL)], [[A], [A]], "streams, and those due");
  },

  async "refuses a graft unless both streams end where it expects"({ log }) {
    await log.append([sampleAppend(A, 0, 3), sampleAppend(STAGING, 0, 2)]);
    const refused = {
      "the stream has moved": sampleGraft(2, 4, { erase: [1] }),
      "too few are staged": sampleGraft(3, 6, { erase: [1] }),
      "too many are staged": sampleGraft(3, 4),
      "the staging stream is gone": sampleGraft(3, 5, { staging: stagingStream(A, "gone") }),
      "the stream to replace has moved": sampleGraft(2, 2, { replaces: true }),
      "the replacement is short": sampleGraft(undefined, 3, { replaces: true }),
    };
    for (const [why, graft] of Object.entries(refused)) same(await log.graft(graft), false, why);
    const events = [1, 2, 3].map((seq) => sampleEvent(seq));
    same(await log.read(A, ALL), events, "events");
    same(await log.graft(sampleGraft(3, 5)), true, "one that fits");
  },

  async "replaces a stream with its tags, erasures and projections"({ log, blobs, hasTables }) {
    await log.append([sampleAppend(A, 0, 5, { erase: [4] }), sampleAppend(B, 0, 1)]);
    const rows = hasTables ? { clear: [], ...sampleRows([1]) } : undefined;
    await blobs.commit(sampleCommit({ erasure: 5, put: sampleBlobs({ x: [1] }), rows }));
    await log.append([sampleAppend(STAGING, 0, 2, { bodyOf: () => "new" })]);
    same(await log.graft(sampleGraft(undefined, 2, { replaces: true })), true, "graft");
    same(await log.read(A, ALL), [sampleEvent(1, "new"), sampleEvent(2, "new")], "events");
    same(seqsOf(await log.lookUp(A, { tags: ["odd"] })), [1], "by tag");
    same(await log.erasedAfter(A, 0), [], "erasures");
    same([await blobs.projections(A), await bytesOf(blobs, "x")], [[], undefined], "projections");
    if (hasTables) same(await blobs.rows?.(A, 0, 9), sampleRows([]), "rows");
    same(await log.read(B, ALL), [sampleEvent(1)], "another stream");
  },

  async "discards every staging stream of one stream, and nothing else"({ log }) {
    const streams = [STAGING, stagingStream(A, "second"), stagingStream(B, "token"), A];
    for (const stream of streams) await log.append([sampleAppend(stream, 0, 1)]);
    await log.discard(A);
    await log.discard(C);
    const left = await Promise.all(streams.map(async (id) => (await log.read(id, ALL)).length));
    same(left, [0, 0, 1, 1], "events left in each");
    same(await log.lookUp(STAGING, { tags: ["odd"] }), [], "by tag");
    same(await log.append([sampleAppend(STAGING, 0, 1)]), true, "staging again");
  },
};

const WORK_CHECKS: Record<string, Check> = {
  async "keeps a stream due until it is settled, and again after an append"({ log }) {
    for (const stream of [C, A, B]) await log.append([sampleAppend(stream, 0, 1)]);
    same(await log.due("w", { limit: 2 }), [A, B], "first page");
    same(await log.due("w", { after: B, limit: 2 }), [C], "second page");
    await log.settle(B, 1, "w");
    same(await log.due("w", ALL), [A, C], "once one is settled");
    await log.append([sampleAppend(B, 1, 2)]);
    same(await log.due("w", ALL), [A, B, C], "after an append");
  },

  async "does not settle a stream that has moved on"({ log }) {
    await log.append([sampleAppend(A, 0, 2)]);
    await log.settle(A, 1, "w");
    same(await log.due("w", ALL), [A], "due");
  },

  async "keeps a stream due for other workers"({ log }) {
    for (const [stream, workers] of [
      [A, "z"],
      [B, "m"],
      [C, "a"],
    ] as const) {
      await log.append([sampleAppend(stream, 0, 1)]);
      await log.settle(stream, 1, workers);
    }
    same(await log.due("m", ALL), [A, C], "due");
  },

  async "makes a stream due when a projection is dropped"({ log, blobs }) {
    await log.append([sampleAppend(A, 0, 1)]);
    await log.settle(A, 1, "w");
    await blobs.commit(sampleCommit());
    same(await log.due("w", ALL), [], "after a commit");
    await blobs.drop(A, "p");
    same(await log.due("w", ALL), [A], "after a drop");
  },
};

const BLOB_CHECKS: Record<string, Check> = {
  async "commits a checkpoint with its blobs"({ log, blobs }) {
    await log.append([sampleAppend(A, 0, 1)]);
    const large = Array.from({ length: 100_000 }, (_, index) => index % 251);
    const put = sampleBlobs({ x: [0, 255, 0], empty: [], large });
    put.set("view", Uint8Array.of(1, 2, 3, 4).subarray(1, 3));
    same(await blobs.commit(sampleCommit({ put })), true, "commit");
    same(await blobs.checkpoint(A, "p"), "first", "checkpoint");
    for (const [name, bytes] of put) same(await bytesOf(blobs, name), [...bytes], `blob ${name}`);
  },

  async "removes blobs before it puts them, and keeps the rest"({ log, blobs }) {
    await log.append([sampleAppend(A, 0, 1)]);
    await blobs.commit(sampleCommit({ put: sampleBlobs({ w: [1], x: [2], y: [3], z: [4] }) }));
    const changes = { put: sampleBlobs({ y: [5], z: [6] }), remove: ["x", "y", "absent"] };
    await blobs.commit(sampleCommit({ expected: "first", checkpoint: "second", ...changes }));
    const held = await Promise.all(["w", "x", "y", "z"].map((name) => bytesOf(blobs, name)));
    same(held, [[1], undefined, [5], [6]], "blobs");
    same(await blobs.checkpoint(A, "p"), "second", "checkpoint");
  },

  async "writes nothing if the checkpoint has moved"({ log, blobs }) {
    await log.append([sampleAppend(A, 0, 1)]);
    same(await blobs.commit(sampleCommit({ expected: "gone" })), false, "where there is none");
    await blobs.commit(sampleCommit({ put: sampleBlobs({ x: [1] }) }));
    for (const expected of [undefined, "other"]) {
      const late = { expected, checkpoint: "late", put: sampleBlobs({ y: [2] }), remove: ["x"] };
      same(await blobs.commit(sampleCommit(late)), false, `expecting ${expected}`);
    }
    same(await blobs.checkpoint(A, "p"), "first", "checkpoint");
    same([await bytesOf(blobs, "x"), await bytesOf(blobs, "y")], [[1], undefined], "blobs");
  },

  async "writes nothing if an erasure followed the input"({ log, blobs }) {
    await log.append([sampleAppend(A, 0, 1)]);
    await log.append([sampleAppend(A, 1, 2, { erase: [1] })]);
    same(await blobs.commit(sampleCommit({ put: sampleBlobs({ x: [1] }) })), false, "stale input");
    same([await blobs.projections(A), await bytesOf(blobs, "x")], [[], undefined], "what is held");
    same(await blobs.commit(sampleCommit({ erasure: 2 })), true, "fresh input");
  },

  async "holds no projection of a stream that does not exist"({ log, blobs }) {
    same(await blobs.commit(sampleCommit()), false, "commit");
    same(await log.streams(ALL), [], "streams");
  },

  async "keeps projections and streams apart, and drops only one"({ log, blobs }) {
    await log.append([sampleAppend(A, 0, 1), sampleAppend(B, 0, 1)]);
    const other = "p:384:some/model ü";
    await blobs.commit(sampleCommit({ put: sampleBlobs({ x: [1] }) }));
    await blobs.commit(sampleCommit({ projection: other, put: sampleBlobs({ x: [2] }) }));
    await blobs.commit(sampleCommit({ stream: B, put: sampleBlobs({ x: [3] }) }));
    same((await blobs.projections(A)).toSorted(), ["p", other], "before");
    await blobs.drop(A, "p");
    same(await blobs.projections(A), [other], "after");
    same(await blobs.checkpoint(A, "p"), undefined, "its checkpoint");
    same(await bytesOf(blobs, "x"), undefined, "its blob");
    same(await bytesOf(blobs, "x", other), [2], "another projection's blob");
    same(await bytesOf(blobs, "x", "p", B), [3], "another stream's blob");
    same(await log.read(A, ALL), [sampleEvent(1)], "the log");
  },

  async "takes the same rows twice, if it has tables"({ log, blobs, hasTables }) {
    await log.append([sampleAppend(A, 0, 1)]);
    const at = "2026-01-01T00:00:00.000Z";
    const receipts = [{ seq: 1, eventId: B, type: "t", origin: "host", at, erased: false }];
    const rest = { clear: [], memories: [], links: [], conversations: [], messages: [{ seq: 1 }] };
    const rows = hasTables ? { ...rest, receipts } : undefined;
    same(await blobs.commit(sampleCommit({ rows })), true, "once");
    same(await blobs.commit(sampleCommit({ rows, expected: "first" })), true, "twice");
    await blobs.drop(A, "p", { rows: true });
    same(await blobs.projections(A), [], "projections");
  },

  async "gives back the rows of a stretch, if it has tables"({ log, blobs, hasTables }) {
    if (!hasTables) return;
    await log.append([sampleAppend(A, 0, 4), sampleAppend(B, 0, 1)]);
    const rows = { clear: [], ...sampleRows([4, 2, 3]) };
    same(await blobs.commit(sampleCommit({ rows, expected: "gone" })), false, "a stale commit");
    same(await blobs.rows?.(A, 0, 4), sampleRows([]), "after a stale commit");
    await blobs.commit(sampleCommit({ rows }));
    same(await blobs.rows?.(A, 0, 4), sampleRows([2, 3, 4]), "all, in order");
    same(await blobs.rows?.(A, 2, 3), sampleRows([3]), "a stretch");
    same(await blobs.rows?.(B, 0, 4), sampleRows([]), "another stream");

    await blobs.commit(
      sampleCommit({ expected: "first", rows: { clear: [3], ...sampleRows([]) } }),
    );
    const { receipts } = sampleRows([2, 3, 4]);
    same(
      await blobs.rows?.(A, 0, 4),
      { ...sampleRows([2, 4]), receipts },
      "only receipts outlive clear",
    );
    await blobs.drop(A, "p", { rows: true });
    same(await blobs.rows?.(A, 0, 4), sampleRows([]), "after a drop");
  },
};

const SHARING_CHECKS: Record<string, Check> = {
  async "keeps everything through a close and another migration"(store, openAgain) {
    await store.log.append([sampleAppend(A, 0, 2, { erase: [1] }), sampleAppend(B, 0, 1)]);
    await store.log.settle(B, 1, "w");
    await store.blobs.commit(sampleCommit({ erasure: 2, put: sampleBlobs({ x: [7] }) }));
    await store.close();
    const { log, blobs } = await openAgain();
    same(await log.read(A, ALL), [sampleEvent(1, null), sampleEvent(2)], "events");
    same(await log.erasedAfter(A, 0), [1], "erasures");
    same(await log.due("w", ALL), [A], "due");
    same([await blobs.checkpoint(A, "p"), await bytesOf(blobs, "x")], ["first", [7]], "projection");
  },

  async "lets exactly one of several racing writers win"(first, openAgain) {
    const second = await openAgain();
    const racers = [first, second, first, second];
    const appended = await Promise.all(
      racers.map(({ log }, n) => log.append([sampleAppend(A, 0, 1, { bodyOf: () => `${n}` })])),
    );
    same(appended.filter(Boolean).length, 1, "appends that won");
    same(await second.log.read(A, ALL), [sampleEvent(1, `${appended.indexOf(true)}`)], "events");

    const committed = await Promise.all(
      racers.map(({ blobs }, n) => blobs.commit(sampleCommit({ checkpoint: `${n}` }))),
    );
    same(committed.filter(Boolean).length, 1, "commits that won");
    same(await second.blobs.checkpoint(A, "p"), `${committed.indexOf(true)}`, "checkpoint");
  },

  async "reports another connection's appends until told to stop, if it watches"(store, openAgain) {
    if (!store.log.watch) return;
    const { log } = await openAgain();
    await log.append([sampleAppend(A, 0, 1)]);
    const watch = () => {
      const heard: string[] = [];
      const stop = store.log.watch?.((stream, after, through) => {
        for (let seq = after + 1; seq <= through; seq++) heard.push(`${stream[0]}${seq}`);
      });
      return { heard, stop };
    };
    const [stopped, kept] = [watch(), watch()];
    try {
      stopped.stop?.();
      await log.append([sampleAppend(STAGING, 0, 1)]);
      await log.append([sampleAppend(A, 1, 3), sampleAppend(B, 0, 1)]);
      await eventually(() => kept.heard.length >= 3, "hearing of an append");
      await log.graft(sampleGraft(3, 4));
      await eventually(() => kept.heard.length >= 4, "hearing of a graft");
      same(kept.heard.toSorted(), ["a2", "a3", "a4", "b1"], "what was heard");
      same(stopped.heard, [], "what was heard after stopping");
    } finally {
      kept.stop?.();
    }
  },

  async "fails only with an AnnalsError once closed, and can be closed again"(store) {
    const { log, blobs } = store;
    await store.close();
    const calls: Record<string, () => Promise<unknown>> = {
      head: () => log.head(A),
      append: () => log.append([sampleAppend(A, 0, 1)]),
      read: () => log.read(A, ALL),
      lookUp: () => log.lookUp(A, { seqs: [1] }),
      erasedAfter: () => log.erasedAfter(A, 0),
      purge: () => log.purge(),
      graft: () => log.graft(sampleGraft(0, 1)),
      discard: () => log.discard(A),
      streams: () => log.streams(ALL),
      due: () => log.due("w", ALL),
      settle: () => log.settle(A, 1, "w"),
      watch: async () => log.watch?.(() => undefined)(),
      checkpoint: () => blobs.checkpoint(A, "p"),
      projections: () => blobs.projections(A),
      get: () => blobs.get(A, "p", "x"),
      commit: () => blobs.commit(sampleCommit()),
      rows: async () => blobs.rows?.(A, 0, 1),
      drop: () => blobs.drop(A, "p"),
    };
    for (const [name, call] of Object.entries(calls)) await expectNoRawError(call, name);
    await store.close();
  },
};
