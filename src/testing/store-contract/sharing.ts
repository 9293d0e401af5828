/** Several connections to one place, and closing. */
import { eventually, expectNoRawError, expectSame as same } from "../expectations.ts";
import {
  A,
  B,
  sampleAppend,
  sampleBlobs,
  sampleCommit,
  sampleEvent,
  sampleGraft,
  STAGING,
} from "../store-samples.ts";
import { ALL, bytesOf, type Check } from "./check.ts";

export const SHARING_CHECKS: Record<string, Check> = {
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
        // News of the append just before may still be on its way.
        for (let seq = Math.max(after, stream === A ? 1 : 0) + 1; seq <= through; seq++)
          heard.push(`${stream[0]}${seq}`);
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
