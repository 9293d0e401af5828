/** Which streams have work due. */
import { expectSame as same } from "../expectations.ts";
import { A, B, C, sampleAppend, sampleCommit } from "../store-samples.ts";
import { ALL, type Check } from "./check.ts";

export const WORK_CHECKS: Record<string, Check> = {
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
