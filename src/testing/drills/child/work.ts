import { setTimeout as delay } from "node:timers/promises";
import { AnnalsError, type Scope } from "../../../index.ts";
import { openDiary } from "../diary.ts";
import { closing, openForDrill } from "../engine.ts";
import { perform, type Write } from "../writes.ts";
import { plantFullDisk, plantKill } from "./faults.ts";
import { entriesOf, record, type Task } from "./task.ts";

const RIVAL_PATIENCE_MS = 120_000;

export async function doWork({ store, now, keys, journal, work, kill }: Task): Promise<void> {
  if (kill) plantKill(kill, journal);
  await closing(openForDrill(store, now), async (annals) => {
    const scope = annals.scope(keys);
    if (work.kind === "rebuild") await annals.rebuild();
    if (work.kind === "import") await scope.import([work.file]);
    if (work.kind === "restore") await annals.restore(work.file, { passphrase: work.passphrase });
    if (work.kind === "write") {
      for (const write of work.writes) await acknowledge(scope, write, journal);
    }
    if (work.kind === "record") {
      const diary = await openDiary(annals, keys);
      for (const turn of work.turns) {
        await diary.add(turn);
        record(journal, { said: "acknowledged" });
      }
    }
    if (work.kind === "race") {
      for (const [turn, write] of work.writes.entries()) {
        await rivalReaches(work.rival, turn);
        await isAccepted(scope, write, journal);
      }
    }
    if (work.kind === "fill") {
      const makeRoom = plantFullDisk(work.sparePages);
      for (const write of work.writes) {
        if (await isAccepted(scope, write, journal)) continue;
        // Reads must go on while the disk is full.
        await scope.recall("notes");
        makeRoom();
        await acknowledge(scope, write, journal);
      }
    }
  });
}

async function acknowledge(scope: Scope, write: Write, journal: string): Promise<void> {
  await perform(scope, write);
  record(journal, { said: "acknowledged" });
}

async function isAccepted(scope: Scope, write: Write, journal: string): Promise<boolean> {
  try {
    await acknowledge(scope, write, journal);
    return true;
  } catch (error) {
    if (!(error instanceof AnnalsError)) throw error;
    record(journal, { said: "refused", code: error.code });
    return false;
  }
}

async function rivalReaches(journal: string, turn: number): Promise<void> {
  const deadline = performance.now() + RIVAL_PATIENCE_MS;
  while (entriesOf(journal).length < turn) {
    if (performance.now() > deadline) throw new Error("The other writer has stopped.");
    await delay(1);
  }
}
