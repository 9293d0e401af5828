import type { Outcome, Scope } from "../../../index.ts";
import type { Cli } from "../cli.ts";
import { Failure } from "../failure.ts";
import { anyMessageId, findConversation, messageId, orIfNotFound } from "../ids.ts";
import { hanging } from "../terminal/lines.ts";
import { RETRY } from "../views/jobs.ts";
import { outcomeLines } from "../views/outcome.ts";
import { count } from "../views/words.ts";

export function addOutcome(cli: Cli): void {
  cli
    .command("outcome", {
      summary: "show what came of some messages",
      details: "If their jobs have yet to run, it runs them. Exits with 1 if one failed.",
      examples: ["annals outcome 0b6f3d19", "annals outcome m1 m2 --conversation c1 --json"],
    })
    .argument("<message-id...>", "a message's id, or the start of it")
    .option("--conversation <id>", "where they were said (default: wherever was latest)")
    .action((ids: string[], flags: { conversation?: string }) =>
      cli.open("read", async ({ scope, output, follow, finish }) => {
        const before = await scope.jobs();
        const outcome = await follow(outcomeOf(scope, ids, flags.conversation));
        const lines = outcomeLines(outcome);
        await output.result(outcome, () => lines);
        if (lines.length === 0) output.note("Nothing was saved, retired or erased.");
        // Having run jobs, it has written, and ends as a write does.
        if ((await scope.jobs()).pending < before.pending) await finish();
        return failureIn(outcome);
      }),
    );
}

export function failureIn({ failed }: Outcome): Failure | undefined {
  if (failed.length === 0) return undefined;
  return new Failure(
    "job_failed",
    `${count(failed.length, "job")} failed. What was said is kept.`,
    {
      details: { failed },
      advice: [hanging("", RETRY)],
    },
  );
}

async function outcomeOf(scope: Scope, given: string[], within: string | undefined) {
  const conversation = within === undefined ? undefined : await findConversation(scope, within);
  const options = conversation && { conversation: conversation.id };
  const wholeId = (id: string) =>
    orIfNotFound(
      scope.outcome([id], options).then(() => id),
      () => (conversation ? messageId(conversation, id) : anyMessageId(scope, id)),
    );
  return orIfNotFound(scope.outcome(given, options), async () =>
    scope.outcome(await Promise.all(given.map(wholeId)), options),
  );
}
