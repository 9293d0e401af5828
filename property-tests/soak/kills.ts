/** Kills a process that is writing to SQLite, and compares what is left with the model. */
import assert from "node:assert/strict";
import { fork } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, readdirSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import fc from "fast-check";
import { openAnnals } from "../../src/index.ts";
import { actionFor, outcomeOf, perform } from "../../src/testing/histories/actions.ts";
import { COMMANDS } from "../../src/testing/histories/arbitraries.ts";
import { differences, erasedWordsIn, servedBy } from "../../src/testing/histories/comparison.ts";
import { type Action, ReferenceModel } from "../../src/testing/index.ts";
import { withoutLearning } from "../../test/without-learning.ts";

/** The model is slow on purpose, so a store is not kept for ever. */
const KILLS_PER_STORE = 10;

const { observe, remember, correct, forget, forgetMessage } = COMMANDS;
const command = fc.oneof(observe, remember, correct, forget, forgetMessage);
const rounds = fc.record({
  acknowledged: fc.array(command, { minLength: 1, maxLength: 40, size: "max" }),
  fatal: fc.oneof(remember, correct, forget),
  /** When to kill, as a percentage of the time that the command before took. */
  delay: fc.nat(120),
});

export async function survivesKills({ kills, seed, onProgress = (_done: number) => {} }) {
  const totals = { acknowledged: 0, "in flight and kept": 0, "in flight and absent": 0 };
  const all = fc.sample(rounds, { seed, numRuns: kills, unbiased: true });
  for (let first = 0; first < kills; first += KILLS_PER_STORE) {
    const folder = mkdtempSync(join(tmpdir(), "annals-soak-"));
    let model = new ReferenceModel();
    for (const [index, round] of all.slice(first, first + KILLS_PER_STORE).entries()) {
      const kill = first + index + 1;
      try {
        const { before, inFlight } = await writeUntilKilled(folder, model, round, kill);
        const fate = await checkRemains(folder, before, inFlight);
        if (fate) totals[`in flight and ${fate}`]++;
        totals.acknowledged += round.acknowledged.length;
        model = before.predict(inFlight.action).next;
      } catch (cause) {
        throw new Error(`Kill ${kill} failed. Its store is kept in ${folder}.`, { cause });
      }
      onProgress(kill);
    }
    rmSync(folder, { recursive: true });
  }
  return totals;
}

async function writeUntilKilled(folder: string, start: ReferenceModel, round, kill: number) {
  const child = fork(new URL("writer.ts", import.meta.url), [folder], {
    execArgv: ["--import", "tsx"],
  });
  const ended = once(child, "close");
  const died = ended.then(() => ["the writer died by itself"]);
  const reply = async () => (await Promise.race([once(child, "message"), died]))[0];
  let [model, count, tookMs] = [start, 0, 0];
  const actionOf = (next) =>
    actionFor(next, model, {
      label: `${kill * 100 + count++}a`,
      now: new Date(),
      knows: () => true,
    });

  try {
    assert.equal(await reply(), "ready");
    for (const next of round.acknowledged) {
      const action = actionOf(next);
      const prediction = model.predict(action);
      const sentAt = performance.now();
      child.send(action);
      assert.deepEqual([await reply()], prediction.outcomes);
      [model, tookMs] = [prediction.next, performance.now() - sentAt];
    }

    const action = actionOf(round.fatal);
    const answer = reply();
    child.send(action);
    // A timer is too coarse to land inside a write.
    Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, (tookMs * round.delay) / 100);
    child.kill("SIGKILL");
    assert.equal((await ended)[1], "SIGKILL");
    return { before: model, inFlight: { action, isAcknowledged: (await answer) === "done" } };
  } finally {
    child.kill("SIGKILL");
  }
}

/** Resolves to what became of the last write, if it changes anything and was not acknowledged. */
async function checkRemains(
  folder: string,
  before: ReferenceModel,
  { action, isAcknowledged }: { action: Action; isAcknowledged: boolean },
) {
  const { outcomes, next: after } = before.predict(action);
  const bytes = () =>
    readdirSync(folder)
      .map((name) => readFileSync(join(folder, name), "latin1"))
      .join();
  assert.deepEqual(erasedWordsIn(bytes(), isAcknowledged ? after : before), []);

  const annals = await openAnnals({ store: folder, embedder: false, ...withoutLearning });
  let isKept: boolean;
  try {
    const scope = annals.scope({ user: "ana" });
    const served = await servedBy(scope);
    isKept = differences(served, after).length === 0;
    assert.deepEqual(differences(served, isKept || isAcknowledged ? after : before), []);
    assert.deepEqual((await annals.audit()).problems, []);

    assert.deepEqual([await outcomeOf(perform(scope, action))], outcomes);
    assert.deepEqual(differences(await servedBy(scope), after), []);
  } finally {
    await annals.close();
  }
  assert.deepEqual(erasedWordsIn(bytes(), after), []);
  if (isAcknowledged || after === before) return undefined;
  return isKept ? "kept" : "absent";
}
