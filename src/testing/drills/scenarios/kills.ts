/** Drills in which a process dies in the middle of its work. */
import { writeFile } from "node:fs/promises";
import { join } from "node:path";
import { ROW_TABLES } from "../../../adapters/stores/sqlite/schema.ts";
import type { Scope } from "../../../index.ts";
import type { Kill } from "../child/task.ts";
import { copyStore, withDatabase } from "../files.ts";
import { auditFaults } from "../invariants.ts";
import type { Trial } from "../trial.ts";
import { mixedWrites, perform, statement, type Write } from "../writes.ts";

export const APPEND = "INTO annals_events";
export const MOMENTS = ["before", "after"] as const;
/** Enough for an import to need three commits. */
const EXPORT = { conversations: 120, turns: 10 };

export async function killWrites(trial: Trial): Promise<void> {
  const { random } = trial;
  const writes = mixedWrites(random, 6);
  const kill = { during: APPEND, nth: random.between(7, 30), moment: random.pick(MOMENTS) };
  const { acknowledged } = await trial.kill({ kind: "write", writes }, kill);
  trial.acknowledged.push(...writes.slice(0, acknowledged));

  const inDoubt = writes[acknowledged];
  await trial.recover({
    inDoubt,
    async mend(_, scope) {
      const isSound = inDoubt === undefined || (await isWholeOrAbsent(scope, inDoubt));
      trial.expect("the unacknowledged write is whole or absent", isSound, "half of it is there");
      await trial.write(scope, writes.slice(acknowledged));
    },
  });
}

async function isWholeOrAbsent(scope: Scope, write: Write): Promise<boolean> {
  if (write.kind === "forget" || write.kind === "observe") return true;
  const saved = await scope.get(write.id);
  if (saved && saved.text !== write.text) return false;
  if (write.kind !== "correct") return true;
  return (await scope.get(write.target))?.status === (saved ? "retired" : "current");
}

export async function killImport(trial: Trial): Promise<void> {
  const { random } = trial;
  const file = join(trial.folder, "conversations.json");
  const created_at = "2024-02-01T09:00:00Z";
  const conversations = Array.from({ length: EXPORT.conversations }, () => ({
    uuid: random.word(),
    name: "Imported",
    created_at,
    chat_messages: Array.from({ length: EXPORT.turns }, (_, turn) => {
      const { id, text } = statement(random);
      return { uuid: id, sender: turn % 2 === 0 ? "human" : "assistant", text, created_at };
    }),
  }));
  await writeFile(file, JSON.stringify(conversations));
  await trial.kill(
    { kind: "import", file },
    { during: APPEND, nth: 2, moment: random.pick(MOMENTS) },
  );

  await trial.recover({
    async mend(_, scope) {
      const { messages, unchanged } = await trial.timed(() => scope.import([file]));
      trial.expect(
        "importing again adds just what was missing",
        messages > 0 &&
          unchanged > 0 &&
          messages + unchanged === EXPORT.conversations * EXPORT.turns,
        `it added ${messages} messages, and found ${unchanged}`,
      );
    },
  });
}

export async function killIndexing(trial: Trial): Promise<void> {
  const { random } = trial;
  const [nth, moment] = random.pick([
    [1, "after"],
    [2, "before"],
  ] as const);
  await trial.kill({ kind: "rebuild" }, { during: "INTO annals_blobs", nth, moment });
  await trial.recover();
}

export async function killErasure(trial: Trial): Promise<void> {
  const secret = statement(trial.random);
  await trial.open(async (annals, scope) => {
    await trial.write(scope, [{ kind: "remember", ...secret }]);
    await annals.idle();
  });
  const forget: Write = { kind: "forget", target: secret.id };
  const during = `${APPEND}|INTO annals_checkpoints`;
  const kill: Kill = { during, nth: trial.random.between(1, 3), moment: "after" };
  await trial.kill({ kind: "write", writes: [forget] }, kill);
  // It is in the log, so it must be finished without being asked for again.
  trial.acknowledged.push(forget);
  await trial.recover();
}

export async function killMigration(trial: Trial): Promise<void> {
  const kill: Kill = { during: "INTO annals_meta", nth: 1, moment: "before" };
  const [fresh, shared] = [join(trial.folder, "fresh"), join(trial.folder, "shared")];
  await withDatabase(shared, (database) =>
    database.exec("CREATE TABLE recipes (name TEXT); INSERT INTO recipes VALUES ('lefse')"),
  );
  for (const store of [fresh, shared]) {
    await trial.kill({ kind: "open" }, kill, store);
    const audit = await trial.open(async (annals, scope) => {
      await scope.remember(statement(trial.random).text);
      await annals.idle();
      return annals.audit();
    }, store);
    trial.check("a store whose first open was cut short works", auditFaults(audit));
  }
  const names = await withDatabase(shared, (database) =>
    database.column<string>("SELECT name FROM recipes"),
  );
  trial.expect("another program's table is left alone", names.join() === "lefse", "it has changed");

  const lost = trial.random.pick([...Object.keys(ROW_TABLES), "annals_blobs"]);
  await withDatabase(trial.store, (database) => database.exec(`DROP TABLE ${lost}`));
  await trial.kill({ kind: "open" }, kill);
  await trial.recover();
}

export async function killRestore(trial: Trial): Promise<void> {
  const { random, passphrase } = trial;
  const saves = Array.from({ length: 4 }, () => ({
    kind: "remember" as const,
    ...statement(random),
  }));
  const revise = (wrong: number, secret: number): Write[] => [
    { kind: "correct", target: saves[wrong]!.id, ...statement(random) },
    { kind: "forget", target: saves[secret]!.id },
  ];
  await trial.open((_, scope) => trial.write(scope, saves));

  // Each device corrects and forgets something that the other still holds as current.
  const other = join(trial.folder, "other-device");
  await copyStore(trial.store, other);
  const theirs = [...revise(0, 1), ...mixedWrites(random, 2)];
  const file = await trial.open(async (annals, scope) => {
    for (const write of theirs) await perform(scope, write);
    return trial.backUp(annals);
  }, other);
  const before = await trial.open(async (_, scope) => {
    await trial.write(scope, revise(2, 3));
    return JSON.stringify(await scope.replay());
  });

  const [during, moment] = random.pick([
    [APPEND, "after"],
    ["UPDATE annals_events SET stream", "before"],
  ] as const);
  await trial.kill({ kind: "restore", file, passphrase }, { during, nth: 1, moment });
  await trial.recover({
    async mend(annals, scope) {
      const isUntouched = JSON.stringify(await scope.replay()) === before;
      trial.expect("the unfinished restore shows nothing", isUntouched, "part of it is visible");
      await trial.timed(() => annals.restore(file, { passphrase }));
      trial.acknowledged.push(...theirs);
    },
  });
}
