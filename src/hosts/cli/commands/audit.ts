import { Option } from "commander";
import type { Audit } from "../../../index.ts";
import type { Cli } from "../cli.ts";
import { warnOfMissingStore } from "../slips.ts";
import { auditLines, failureOfAudit } from "../views/audit.ts";
import { count } from "../views/words.ts";

interface Flags {
  readonly head?: string;
  readonly headFile?: string;
  readonly file?: string;
}

export function addAudit(cli: Cli): void {
  const print = async (audit: Audit) => {
    const { output } = cli;
    await output.result(audit, () => auditLines(audit));
    if (audit.unchecked.length > 0) {
      output.note(
        `Not compared: ${count(audit.unchecked.length, "projection")} behind or changing.`,
      );
    }
  };

  cli
    .command("audit", {
      summary: "verify the log, and compare the indexes with a replay",
      details:
        "It covers every scope unless given --scope. Keep the head that it prints somewhere " +
        "else: only against that does a cut or rewritten log show.",
      examples: [
        "annals audit > head.txt",
        "annals audit --head-file head.txt",
        "annals audit --file memory.age",
      ],
    })
    .addOption(new Option("--head <head>", "a head from an earlier audit").conflicts("headFile"))
    .option("--head-file <file>", "a file that holds one")
    .option("--file <file>", "audit a log file or a backup, with no store")
    .action(async ({ head: given, headFile, file }: Flags) => {
      const { readHead } = await import("../files/read-head.ts");
      const head = headFile === undefined ? given : await readHead(headFile);
      const options = { head, scope: cli.flags.scope };
      if (file === undefined) {
        return cli.open("read", async (session) => {
          const { annals, progress } = session;
          warnOfMissingStore(session);
          const audit = await progress.during("Auditing", annals.audit(options));
          await print(audit);
          return failureOfAudit(audit.problems);
        });
      }

      const { auditLog } = await import("../../../index.ts");
      const { logOrBackup } = await import("../files/log-file.ts");
      const { source, passphrase } = await logOrBackup(file, cli.io);
      const audit = await auditLog(source, { ...options, passphrase });
      await print(audit);
      const failure = failureOfAudit(audit.problems, [
        "Do not rely on this file. Use another copy.",
      ]);
      if (failure) throw failure;
    });
}
