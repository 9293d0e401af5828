/** Staging streams, and grafting them. */
import { stagingStream } from "../../domain/ports/store.ts";
import { expectSame as same } from "../expectations.ts";
import {
  A,
  B,
  C,
  sampleAppend,
  sampleBlobs,
  sampleCommit,
  sampleEvent,
  sampleGraft,
  sampleRows,
  STAGING,
} from "../store-samples.ts";
import { ALL, bytesOf, type Check, seqsOf } from "./check.ts";

export const STAGING_CHECKS: Record<string, Check> = {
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
    same((await log.staged()).toSorted(), streams.slice(0, 3).toSorted(), "those listed");
    await log.discard(A);
    await log.discard(C);
    const left = await Promise.all(streams.map(async (id) => (await log.read(id, ALL)).length));
    same(left, [0, 0, 1, 1], "events left in each");
    same(await log.lookUp(STAGING, { tags: ["odd"] }), [], "by tag");
    same(await log.append([sampleAppend(STAGING, 0, 1)]), true, "staging again");
  },
};
