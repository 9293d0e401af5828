/** Drills in which the store is sound, and what is around it changes. */
import { join } from "node:path";
import type { Embedder } from "../../../index.ts";
import { hashingEmbedder } from "../engine.ts";
import { unrecalled } from "../invariants.ts";
import type { Trial } from "../trial.ts";
import { expectationsOf, mixedWrites, statement, type Write } from "../writes.ts";

export async function fullDisk(trial: Trial): Promise<void> {
  const { random } = trial;
  // Each message takes over a page, so together they outgrow the spare ones.
  const writes = mixedWrites(random, 8).map((write) =>
    write.kind === "observe" ? { ...write, text: write.text + " and so on".repeat(1000) } : write,
  );
  const { refusals } = await trial.child({
    kind: "fill",
    writes,
    sparePages: random.between(2, 10),
  });
  trial.expect(
    "a write is refused as store_full, and succeeds once there is room",
    refusals.join() === "store_full",
    `the writes met ${refusals.join() || "no error"}`,
  );
  trial.acknowledged.push(...writes);
  await trial.recover();
}

export async function twoWriters(trial: Trial): Promise<void> {
  const { random } = trial;
  const target = random.pick(
    expectationsOf(trial.acknowledged).filter(({ state }) => state === "current"),
  ).id;
  const journals = ["first", "second"].map((name) => join(trial.folder, `${name}.journal`));
  const plans = journals.map((): Write[] => [
    ...mixedWrites(random, 4),
    { kind: "correct", target, ...statement(random) },
  ]);

  const failed = new AbortController();
  const running = plans.map((writes, side) => {
    const work = { kind: "race", writes, rival: journals[1 - side]! } as const;
    return trial.child(work, { journal: journals[side]! }, failed.signal);
  });
  const endings = await Promise.all(running).catch(async (error: unknown) => {
    failed.abort();
    await Promise.allSettled(running);
    throw error;
  });

  const refusals = endings.flatMap((ending) => ending.refusals).join();
  trial.expect(
    "one of two rival corrections wins, and no other write is refused",
    refusals === "already_retired",
    `the writes met ${refusals || "no error"}`,
  );
  trial.acknowledged.push(
    ...plans.flatMap((writes, side) => writes.slice(0, endings[side]!.acknowledged)),
  );
  await trial.recover();
}

export async function changedEmbedder(trial: Trial): Promise<void> {
  const next = hashingEmbedder(48);
  let release = () => {};
  const released = new Promise<void>((resolve) => (release = resolve));
  // Held back, so that the store is seen while it has none of the new vectors.
  const embedder: Embedder = {
    ...next,
    async embed(texts, options) {
      if (options.purpose === "document") await released;
      return next.embed(texts, options);
    },
  };
  await trial
    .recover({
      embedder,
      async mend(_, scope) {
        const { indexed, complete } = (await scope.coverage()).semantic;
        trial.expect(
          "the old vectors are not used, and coverage says so",
          indexed === 0 && !complete,
          `${indexed} count as indexed`,
        );
        trial.check(
          "recall by words works meanwhile",
          await unrecalled(scope, expectationsOf(trial.acknowledged)),
        );
        release();
      },
    })
    .finally(release);
}
