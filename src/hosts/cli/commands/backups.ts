import type { RestoreOptions } from "../../../index.ts";
import type { Cli } from "../cli.ts";
import { Failure, misuse } from "../failure.ts";
import { positiveInteger } from "../flags.ts";
import type { Access, Session } from "../session.ts";
import { holdsNothing } from "../slips.ts";
import { good } from "../terminal/lines.ts";
import { askPassphrase } from "../terminal/passphrase.ts";
import { failureOfAudit } from "../views/audit.ts";
import { repairLines, restoreLines, stepOfRestore } from "../views/backups.ts";
import { count, scopeName } from "../views/words.ts";

const ABOUT_PASSPHRASE = "The passphrase is asked for, or read from ANNALS_PASSPHRASE.";

export function addBackups(cli: Cli): void {
  cli
    .command("backup", {
      summary: "write the log to one encrypted file",
      details: `It holds every scope unless given --scope. ${ABOUT_PASSPHRASE}`,
      examples: ["annals backup memory.age", "annals backup ana.age --scope user=ana"],
    })
    .argument("<file>", "written whole or not at all, and readable by you alone")
    .option("--work-factor <n>", "scrypt's log N, from 10 to 20 (default: 18)", positiveInteger)
    .action((file: string, { workFactor }: { workFactor?: number }) => {
      if (file === "-") throw misuse("A backup is written to a file. Name one.");
      return cli.open("read", (session) => backUp(cli, session, file, workFactor));
    });

  cli
    .command("restore", {
      summary: "merge a backup into the store",
      details: `It overwrites nothing, and can be run again. ${ABOUT_PASSPHRASE}`,
      examples: ["annals restore memory.age", "annals restore memory.age --store ./new"],
    })
    .argument("<file>", "a backup")
    .action((file: string) =>
      withBackup(cli, "create", file, async ({ annals, output }, options) => {
        const report = await annals.restore(file, options);
        await output.result(report, () => restoreLines(report));
        return failureOfAudit(report.problems);
      }),
    );

  cli
    .command("repair", {
      summary: "mend a damaged log from a backup",
      details: `It keeps later writes, and a copy of the damaged store. Close other programs that use the store first. ${ABOUT_PASSPHRASE}`,
      examples: ["annals repair memory.age"],
    })
    .argument("<file>", "a backup")
    .option("--accept-loss", "go ahead even if some events are in neither the store nor the backup")
    .action((file: string, { acceptLoss }: { acceptLoss?: boolean }) =>
      withBackup(cli, "change", file, async ({ annals, output }, options) => {
        const report = await annals.repair(file, { ...options, acceptLoss });
        await output.result(report, () => repairLines(report));
        return failureOfAudit(report.problems);
      }),
    );
}

async function backUp(cli: Cli, session: Session, file: string, workFactor: number | undefined) {
  const { annals, settings, output, progress } = session;
  const { scope } = cli.flags;
  // A slip in --store or --scope must not replace a good backup with an empty one.
  await (await import("../settings.ts")).requireStore(settings);
  if (scope && (await holdsNothing(session.scope))) {
    throw new Failure("not_found", `There is nothing to back up in ${scopeName(scope)}.`);
  }

  const passphrase = await askPassphrase(cli.io, { twice: true });
  const { writePrivate } = await import("../files/write-private.ts");
  const contents = annals.backup({ passphrase, scope, workFactor });
  const precautions = { signal: cli.io.signal, storeFile: settings.storeFile };
  const bytes = await progress.during("Backing up", writePrivate(file, contents, precautions));
  const what = scope ? scopeName(scope) : "every scope";
  await output.result({ file, bytes }, () => [
    [good("Backed up "), `${what} to ${file} (${count(bytes, "byte")}).`],
  ]);
}

async function withBackup(
  cli: Cli,
  access: Access,
  file: string,
  work: (session: Session, options: RestoreOptions) => Promise<Failure | undefined>,
): Promise<void> {
  if (cli.flags.scope) throw misuse("This covers every scope of the backup, and takes no --scope.");
  const { passphraseOfBackup } = await import("../files/log-file.ts");
  const passphrase = await passphraseOfBackup(file, cli.io);
  await cli.open(access, (session) =>
    work(session, {
      passphrase,
      signal: cli.io.signal,
      onProgress: (progress) => session.progress.show(stepOfRestore(progress)),
      // The session finishes indexing and jobs, with its own progress.
      wait: false,
    }),
  );
}
