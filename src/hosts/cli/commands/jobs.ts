import type { Jobs } from "../../../index.ts";
import type { Cli } from "../cli.ts";
import { Failure } from "../failure.ts";
import { hanging } from "../terminal/lines.ts";
import { CATCH_UP } from "../views/coverage.ts";
import { failedJobLines, jobsSpan, RETRY, unfinishedOf } from "../views/jobs.ts";

export function addJobs(cli: Cli): void {
  cli
    .command("jobs", {
      summary: "count the pending jobs, and list those that failed",
      details: "A job distils a message, judges a memory, or writes the profile or a summary.",
      examples: ["annals jobs", "annals jobs --retry --model anthropic:claude-haiku-4-5"],
    })
    .option("--retry", "run the failed ones again, and fail if any is left")
    .action(({ retry }: { retry?: boolean }) =>
      cli.open(retry ? "change" : "read", async ({ scope, output, follow }) => {
        const jobs = await (retry ? follow(scope.retry()) : scope.jobs());
        await output.result(jobs, () => [
          hanging("", jobsSpan(jobs)),
          ...failedJobLines(jobs.failed),
        ]);
        if (retry) return failureOfJobs(jobs);
        if (jobs.pending > 0) output.note(CATCH_UP);
        if (jobs.failed.length > 0) output.note(RETRY);
        return undefined;
      }),
    );
}

/** For a command that was asked to finish them. */
export function failureOfJobs(jobs: Jobs): Failure | undefined {
  const unfinished = unfinishedOf(jobs);
  if (unfinished === undefined) return undefined;
  return new Failure("job_failed", unfinished, { details: { jobs } });
}
