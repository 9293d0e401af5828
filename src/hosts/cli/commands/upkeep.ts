import { Option } from "commander";
import type { Coverage, Jobs, ScopeKeys } from "../../../index.ts";
import type { Cli } from "../cli.ts";
import { Failure } from "../failure.ts";
import { pairs } from "../flags.ts";
import { type PagingFlags, printPage, withPaging } from "../paging.ts";
import { listRecordScopes } from "../record-scopes.ts";
import type { Settings } from "../settings.ts";
import { fields, good, type Line } from "../terminal/lines.ts";
import { CATCH_UP, coverageSpan } from "../views/coverage.ts";
import { jobsSpan } from "../views/jobs.ts";
import { scopeName } from "../views/words.ts";
import { failureOfJobs } from "./jobs.ts";

export function addUpkeep(cli: Cli): void {
  cli
    .command("status", {
      summary: "show the store, the scope, its indexes and its jobs",
      examples: ["annals status", "annals status --wait --scope user=ana"],
    })
    .option("--wait", "finish pending work first, and fail if it cannot be finished")
    .action(({ wait }: { wait?: boolean }) =>
      cli.open("read", async ({ scope, settings, output, catchUp }) => {
        if (wait) await catchUp();
        const [coverage, jobs] = [await scope.coverage(), await scope.jobs()];
        await output.result(coverage, () => statusLines(settings, coverage, jobs));

        const { lexical, semantic } = coverage;
        const isIndexed = lexical.complete && (semantic.complete || settings.embedder === false);
        if (!wait) {
          if (!isIndexed || jobs.pending > 0) output.note(CATCH_UP);
          if (jobs.failed.length > 0) output.note('Run "annals jobs" to see what failed.');
          return undefined;
        }
        if (isIndexed) return failureOfJobs(jobs);
        const code = lexical.complete ? "embedder_unavailable" : "store_unavailable";
        return new Failure(code, "Indexing could not be finished.", { details: { coverage } });
      }),
    );

  withPaging(
    cli.command("scopes", {
      summary: "list the scopes in the store",
      examples: ["annals scopes", "annals scopes --match user=ana"],
    }),
  )
    .option("--match <key=value>", "only those that have these keys; repeatable", pairs)
    .addOption(
      new Option("--records", "all those of AgentPM packages instead").conflicts([
        "limit",
        "cursor",
      ]),
    )
    .action(({ match, records, ...flags }: PagingFlags & { match?: ScopeKeys; records?: true }) =>
      cli.open("read", ({ annals, output }) =>
        printPage(output, flags, {
          fetch: async (paging) =>
            records
              ? { items: await listRecordScopes(annals, match) }
              : annals.scopes({ ...paging, match }),
          view: (scopes) => scopes.map(scopeName).toSorted(),
          whenEmpty: "No scopes found.",
        }),
      ),
    );

  cli
    .command("rebuild", {
      summary: "drop every index, and build them again from the log",
      details: "It covers every scope, and drops the vectors of embedders other than this one.",
      examples: ["annals rebuild", "annals rebuild --embedder ./models/minilm"],
    })
    .action(() =>
      cli.open("change", async ({ annals, output, follow }) => {
        await follow(annals.rebuild());
        await output.result(undefined, () => [[good("Rebuilt "), "the indexes from the log."]]);
      }),
    );
}

const statusLines = ({ shownStore, keys }: Settings, coverage: Coverage, jobs: Jobs): Line[] =>
  fields([
    ["Store", shownStore],
    ["Scope", scopeName(keys)],
    ["By words", coverageSpan(coverage.lexical)],
    ["By meaning", coverageSpan(coverage.semantic)],
    ["Saved memories", coverageSpan(coverage.memories)],
    ["Jobs", jobsSpan(jobs)],
  ]);
