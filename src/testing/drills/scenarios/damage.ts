/** Drills in which part of the store, or all of it, is lost or overwritten. */
import { rm } from "node:fs/promises";
import { TABLE_OF } from "../../../adapters/stores/sqlite/records/schema.ts";
import { ROW_TABLES } from "../../../adapters/stores/sqlite/schema.ts";
import { AnnalsError } from "../../../index.ts";
import { withDatabase } from "../files.ts";
import type { Trial } from "../trial.ts";
import { expectationsOf, mixedWrites } from "../writes.ts";

const outcomeOf = (work: Promise<unknown>): Promise<string> =>
  work.then(
    () => "success",
    (error: unknown) => (error instanceof AnnalsError ? error.code : String(error)),
  );

export async function lostProjections(trial: Trial): Promise<void> {
  const recordTables = Object.values(TABLE_OF);
  const countRows = () =>
    withDatabase(trial.store, (database) =>
      recordTables.flatMap((table) => database.column(`SELECT count(*) FROM ${table}`)).join(", "),
    );
  const before = await countRows();
  await withDatabase(trial.store, (database) => {
    const own = ["annals_blobs", "annals_checkpoints", "annals_alarms", ...Object.keys(ROW_TABLES)];
    // Vectors refer to their records, and so go first.
    for (const table of [...own, "memory_vectors", ...recordTables])
      database.exec(`DROP TABLE ${table}`);
  });
  await trial.recover();
  const after = await countRows();
  trial.expect(
    "AgentPM's tables have their rows again",
    after === before,
    `they had ${before} rows, and have ${after}`,
  );
}

export async function corruptProjections(trial: Trial): Promise<void> {
  const rubbish = trial.random.pick([
    "zeroblob(length(bytes))",
    "substr(bytes, 1, length(bytes) / 2)",
  ]);
  // The rows now say that every corrected memory is current.
  await withDatabase(trial.store, (database) =>
    database.exec(`UPDATE annals_blobs SET bytes = ${rubbish};
      UPDATE annals_memory_rows SET retired_as = NULL`),
  );
  await trial.recover({
    async mend(annals) {
      const { problems } = await annals.audit();
      const codes = [...new Set(problems.map(({ code }) => code))].join();
      trial.expect(
        "an audit finds the damage",
        codes === "projection_altered",
        `it found ${codes || "nothing"}`,
      );
      await trial.timed(() => annals.rebuild());
    },
  });
}

export async function damagedLog(trial: Trial): Promise<void> {
  const { random, passphrase } = trial;
  const victim = random.pick(
    expectationsOf(trial.acknowledged).filter(({ state }) => state === "current"),
  );
  const file = await trial.open(async (annals, scope) => {
    const backup = await trial.backUp(annals);
    await trial.write(scope, mixedWrites(random, 1));
    await annals.idle();
    return backup;
  });
  const [seq] = await withDatabase(trial.store, (database) => {
    const [body] = database.column<number>(
      "UPDATE annals_bodies SET body = replace(body, 'Keeps', 'Burns') WHERE instr(body, ?) RETURNING id",
      victim.text,
    );
    return database.column<number>("SELECT seq FROM annals_events WHERE body_id = ?", body!);
  });

  await trial.open(async (annals, scope) => {
    const [first] = (await annals.audit()).problems;
    trial.expect(
      "an audit names the altered event",
      first?.seq === seq,
      first?.message ?? "it passed",
    );
    const outcome = await outcomeOf(scope.remember("Written to a damaged log"));
    trial.expect(
      "the damaged scope takes no writes",
      outcome === "store_damaged",
      `a write met ${outcome}`,
    );
    await trial.timed(() => annals.repair(file, { passphrase }));
  });
  await trial.recover();
}

export async function lostDevice(trial: Trial): Promise<void> {
  const { passphrase } = trial;
  const file = await trial.open((annals) => trial.backUp(annals));
  await rm(trial.store, { recursive: true });

  await trial.open(async (annals) => {
    const outcome = await outcomeOf(annals.restore(file, { passphrase: `not ${passphrase}` }));
    const { events } = await annals.audit();
    trial.expect(
      "a wrong passphrase is refused, and changes nothing",
      outcome === "wrong_passphrase" && events === 0,
      `it met ${outcome}, and left ${events} events`,
    );
    await trial.timed(() => annals.restore(file, { passphrase }));
    const again = await annals.restore(file, { passphrase });
    trial.expect(
      "restoring twice changes nothing",
      again.events === 0,
      `it added ${again.events} events`,
    );
  });
  await trial.recover();
}
