import type { Filter, TimelineOptions } from "../../../index.ts";
import type { Cli } from "../cli.ts";
import { ABOUT_TIMES, filtered, withFilter } from "../flags.ts";
import { type PagingFlags, printPage, withPaging } from "../paging.ts";
import { memoryLines } from "../views/memory.ts";
import { scopeName } from "../views/words.ts";

export function addTimeline(cli: Cli): void {
  const command = cli
    .command("timeline", {
      summary: "list what is or was true, by when it happened or began",
      details: `The newest comes first. ${ABOUT_TIMES}`,
      examples: ["annals timeline", "annals timeline --as-of 2024-06 --entity Norrvik"],
    })
    .option("--as-of <time>", "only what was true at this time")
    .option("--until <time>", "start from this time, and go back");
  withPaging(withFilter(command)).action((flags: TimelineOptions & Filter & PagingFlags) =>
    cli.open("read", ({ scope, output }) => {
      const { asOf, until, filter } = filtered(flags);
      return printPage(output, flags, {
        fetch: (paging) => scope.timeline({ ...paging, asOf, until, filter }),
        view: memoryLines,
        whenEmpty: `No memories found in ${scopeName(scope.keys)}.`,
      });
    }),
  );
}
