import { Option } from "commander";
import type { Filter, ListOptions } from "../../../index.ts";
import type { Cli } from "../cli.ts";
import { Failure } from "../failure.ts";
import { filtered, withFilter } from "../flags.ts";
import { memoryId } from "../ids.ts";
import { type PagingFlags, printPage, withPaging } from "../paging.ts";
import { quotesOf } from "../quotes.ts";
import { historyLines, memoryDetails, memoryLines } from "../views/memory.ts";
import { scopeName } from "../views/words.ts";

const STATUSES = ["current", "ended", "retired", "all"];

export function addBrowse(cli: Cli): void {
  const list = cli
    .command("list", {
      summary: "list memories, newest first",
      examples: [
        "annals list",
        "annals list --status retired --limit 20",
        "annals list --entity Norrvik --all --json",
      ],
    })
    .addOption(new Option("--status <status>", "which").choices(STATUSES).default("current"));
  withPaging(withFilter(list)).action((flags: ListOptions & Filter & PagingFlags) =>
    cli.open("read", ({ scope, output }) => {
      const { status, filter } = filtered(flags);
      return printPage(output, flags, {
        fetch: (paging) => scope.list({ ...paging, status, filter }),
        view: memoryLines,
        whenEmpty: `No memories found in ${scopeName(scope.keys)}.`,
      });
    }),
  );

  cli
    .command("get", {
      summary: "show all about one memory",
      examples: ["annals get 3f9a1c2e", "annals get 3f9a1c2e --latest"],
    })
    .argument("<id>", "a memory's id, or the start of it")
    .option("--latest", "follow corrections and updates to the newest version")
    .action((id: string, flags: { latest?: boolean }) =>
      cli.open("read", async ({ scope, output }) => {
        const memory = await scope.get(await memoryId(scope, id), flags);
        if (!memory) throw new Failure("forgotten", `The memory "${id}" was forgotten.`);
        await output.result(memory, () => memoryDetails(memory));
      }),
    );

  cli
    .command("history", {
      summary: "show the versions of a memory, and why each was believed",
      examples: ["annals history 3f9a1c2e"],
    })
    .argument("<id>", "the id of any version, or the start of it")
    .action((id: string) =>
      cli.open("read", async ({ scope, output }) => {
        const versions = await scope.history(await memoryId(scope, id));
        const quotes = await quotesOf(scope, versions);
        await output.result(versions, () => historyLines(versions, quotes));
        if (versions.length === 0) output.note(`The memory "${id}" was forgotten.`);
      }),
    );
}
