import { Option } from "commander";
import type { Annals, Point } from "../../../index.ts";
import type { Cli } from "../cli.ts";
import { misuse } from "../failure.ts";
import { ABOUT_TIMES, DEFAULT_SCOPE, wholeNumber } from "../flags.ts";
import { isRecordScope, pointToRecords } from "../record-scopes.ts";
import { recordChangeLines, recordChanges, recordStateLines } from "../views/records.ts";
import { differenceLines, stateLines } from "../views/replay.ts";

interface Flags extends Point {
  readonly from?: Point;
  readonly to?: Point;
  readonly file?: string;
}

const point = (text: string): Point =>
  /^\d+$/.test(text) ? { seq: wholeNumber(text) } : { at: text };

export function addReplay(cli: Cli): void {
  async function print(annals: Annals, { at, seq, from, to }: Flags): Promise<void> {
    const { output } = cli;
    const scope = annals.scope(cli.flags.scope ?? DEFAULT_SCOPE);
    if (from && isRecordScope(scope.keys)) {
      const records = recordChanges(await scope.replay(from), await scope.replay(to));
      return output.result({ records }, () => recordChangeLines(records));
    }
    if (from) {
      const difference = await scope.diff(from, to);
      return output.result(difference, () => differenceLines(difference));
    }
    const state = await scope.replay({ at, seq });
    await output.result(state, () => (state.records ? recordStateLines : stateLines)(state));
    if ((await scope.events({ limit: 1 })).items.length === 0)
      await pointToRecords({ annals, output });
  }

  cli
    .command("replay", {
      summary: "show the scope as it stood, or what changed between two points",
      details: `${ABOUT_TIMES} A point is an event's number or a time, so write a year there as 2024-12.`,
      examples: [
        "annals replay --at 2025-06",
        "annals replay --from 120 --to 2026-03-01",
        "annals replay --file annals.log.jsonl --seq 120",
        "annals replay --store .agentpm-state --scope agentpm:package=@acme/notes@1.0.0 --scope user=ana",
      ],
    })
    .addOption(new Option("--at <time>", "at the end of this time").conflicts(["seq", "from"]))
    .addOption(
      new Option("--seq <seq>", "just after this event").argParser(wholeNumber).conflicts("from"),
    )
    .option("--from <point>", "show what changed after this point", point)
    .option("--to <point>", "and up to this one (default: now)", point)
    .option("--file <file>", "read a log file or a backup, with no store")
    .action(async (flags: Flags) => {
      if (flags.to && !flags.from) throw misuse("--to needs --from.");
      if (flags.file === undefined) return cli.open("read", ({ annals }) => print(annals, flags));

      const { openLog } = await import("../../../index.ts");
      const { logOrBackup } = await import("../files/log-file.ts");
      const { source, passphrase } = await logOrBackup(flags.file, cli.io);
      const annals = await openLog(source, { passphrase });
      try {
        await print(annals, flags);
      } finally {
        await annals.close();
      }
    });
}
