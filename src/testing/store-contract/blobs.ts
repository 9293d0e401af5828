/** Checkpoints, blobs and table rows. */
import { expectSame as same } from "../expectations.ts";
import {
  A,
  B,
  sampleAppend,
  sampleBlobs,
  sampleCommit,
  sampleEvent,
  sampleRows,
} from "../store-samples.ts";
import { ALL, bytesOf, type Check } from "./check.ts";

export const BLOB_CHECKS: Record<string, Check> = {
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

  async "finds the alarms that are due, soonest first, if it has alarms"({ log, blobs }) {
    if (!blobs.alarms) return;
    await log.append([sampleAppend(A, 0, 1), sampleAppend(B, 0, 1)]);
    await blobs.commit(sampleCommit({ alarm: { topic: "t", at: 20 } }));
    await blobs.commit(sampleCommit({ stream: B, alarm: { topic: "t", at: 10 } }));
    await blobs.commit(sampleCommit({ expected: "gone", alarm: null }));
    await blobs.commit(sampleCommit({ expected: "first" }));
    same(await blobs.alarms("t", 20, 5), [B, A], "both");
    same(await blobs.alarms("t", 19, 5), [B], "those that are due");
    same(await blobs.alarms("t", 20, 1), [B], "up to the limit");
    same(await blobs.alarms("other", 20, 5), [], "another topic");
    if (blobs.alarm) same(await blobs.alarm(A), { topic: "t", at: 20 }, "a stream's own");
    await blobs.commit(sampleCommit({ stream: B, expected: "first", alarm: null }));
    same(await blobs.alarms("t", 20, 5), [A], "once one is cleared");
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
