import type { Cli } from "../cli.ts";
import { Failure, misuse } from "../failure.ts";
import { wholeNumber } from "../flags.ts";
import { fields, good } from "../terminal/lines.ts";
import { DRILL_HEADING, drillLines } from "../views/drills.ts";
import { count } from "../views/words.ts";

interface Flags {
  readonly list?: boolean;
  readonly generated?: boolean;
  readonly seed?: number;
}

export function addDrill(cli: Cli): void {
  cli
    .command("drill", {
      summary: "rehearse crashes and recovery on a scratch copy of the store",
      details: "The store itself is only read, and no model is called.",
      examples: [
        "annals drill",
        "annals drill --list",
        "annals drill kill-writes full-disk --generated --seed 7",
      ],
    })
    .argument("[name...]", "which drills (default: all)")
    .option("--list", "name the drills, and run none")
    .option("--generated", "use a generated store, not a copy of yours")
    .option("--seed <n>", "repeat the writes and faults of an earlier run", wholeNumber)
    .action((names: string[], flags: Flags) => (flags.list ? list(cli) : drill(cli, names, flags)));
}

async function list({ output }: Cli): Promise<void> {
  const { DRILLS } = await import("../../../testing/drills/catalogue.ts");
  await output.result(DRILLS, () =>
    fields(DRILLS.map(({ name, description }) => [name, description])),
  );
}

async function drill(cli: Cli, names: string[], flags: Flags): Promise<void> {
  const { output, io } = cli;
  if (cli.flags.scope) throw misuse("A drill covers the whole store, and takes no --scope.");
  const { drillsNamed, newSeed, runDrills } = await import("../../../testing/drills/index.ts");
  const only = drillsNamed(names.length > 0 ? names : undefined);
  const store = flags.generated ? undefined : await ownStore(cli);
  const seed = flags.seed ?? newSeed();

  await output.sequel([
    `Seed ${seed}, on ${store ? `a copy of ${store}` : "a generated store"}`,
    DRILL_HEADING,
  ]);
  const report = await runDrills({
    store,
    only,
    seed,
    signal: io.signal,
    onResult: (result) => output.sequel(drillLines(result)),
  });
  const failed = report.results.filter(({ ok }) => !ok).map(({ name }) => name);
  await output.result(report, () =>
    report.ok ? [[good("Passed "), `${count(only.length, "drill")}.`]] : [],
  );
  if (report.ok) return;
  throw new Failure("drill_failed", `${failed.length} of ${count(only.length, "drill")} failed.`, {
    details: { seed, failed },
    advice: [
      `To repeat: annals drill ${failed.join(" ")} --seed ${seed}${store ? "" : " --generated"}`,
    ],
  });
}

async function ownStore(cli: Cli): Promise<string> {
  const { requireStore, settingsOf } = await import("../settings.ts");
  const settings = settingsOf(cli.flags, cli.io.env);
  if (!settings.storeFile)
    throw misuse(
      "A drill copies a store in a folder. Restore a backup into one, or add --generated.",
    );
  await requireStore(settings).catch(({ code, message }: Failure) => {
    throw new Failure(code, message, { advice: ["Check --store, or add --generated."] });
  });
  return settings.store;
}
