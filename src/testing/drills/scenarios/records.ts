/** The drill in which a process dies among a package's records and its operations. */
import { type Diary, type Digest, openDiary, type Turn, TURNS_PER_DIGEST } from "../diary.ts";
import { wordsOnDisk } from "../files.ts";
import type { Trial } from "../trial.ts";
import { APPEND, MOMENTS } from "./kills.ts";

const DIGESTS = 3;
/** Each turn is two appends: its record, and then its trigger's new count or the digest. */
const APPENDS_PER_DIGEST = 2 * TURNS_PER_DIGEST;

export async function killRecords(trial: Trial): Promise<void> {
  const { random, baseline } = trial;
  const turns = Array.from({ length: DIGESTS * TURNS_PER_DIGEST }, (_, turn) => ({
    turn,
    word: random.word(),
  }));
  // At the write that fires an operation, or at that operation's commit.
  const nth = random.between(1, DIGESTS) * APPENDS_PER_DIGEST - random.between(0, 1);
  const kill = { during: APPEND, nth, moment: random.pick(MOMENTS) };
  const { acknowledged } = await trial.kill({ kind: "record", turns }, kill);

  await trial.recover({
    async mend(annals) {
      const diary = await openDiary(annals, baseline.keys);
      await trial.timed(() => diary.runDue());
      const held = await checkDiary(trial, diary, [acknowledged, acknowledged + 1]);
      for (const turn of turns.slice(held)) await diary.add(turn);
      await checkDiary(trial, diary, [turns.length]);
    },
  });
  const words = turns.map(({ word }) => word);
  trial.check(
    "deleted records are gone from the files",
    (await wordsOnDisk(trial.store, words)).map((word) => `${word} is on disk`),
  );
}

/** Resolves to how many turns are there, digested or not. */
async function checkDiary(trial: Trial, diary: Diary, expected: number[]): Promise<number> {
  const [digests, waiting] = [await diary.read("digests"), await diary.read("turns")];
  const digested = digests.map(({ content }) => (content as Digest).turns);
  const held = [...digested.flat(), ...waiting.map(({ content }) => (content as Turn).turn)];
  trial.expect(
    "every acknowledged record is there or consolidated, once",
    expected.includes(held.length) && held.every((turn, index) => turn === index),
    `the turns are ${held.join() || "gone"}`,
  );
  trial.expect(
    "each trigger ran its operation once",
    digested.every(({ length }) => length === TURNS_PER_DIGEST) &&
      waiting.length < TURNS_PER_DIGEST,
    `${digests.length} digests left ${waiting.length} turns`,
  );
  trial.expect(
    "no ordinal is used twice or passed over",
    digests.every(({ ordinal }, index) => ordinal === index) &&
      waiting.every(({ ordinal, content }) => ordinal === (content as Turn).turn),
    "a record has another's ordinal",
  );
  return held.length;
}
