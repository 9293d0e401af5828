import { Option } from "commander";
import type { ContextOptions, Filter, RecallOptions } from "../../../index.ts";
import type { Cli } from "../cli.ts";
import { ABOUT_TIMES, filtered, positiveInteger, withFilter } from "../flags.ts";
import { shortfallOf, unrankedNote } from "../views/coverage.ts";
import { hitLines } from "../views/memory.ts";
import { scopeName } from "../views/words.ts";

export function addRecall(cli: Cli): void {
  const recall = cli
    .command("recall", {
      summary: "find memories and messages by words and by meaning",
      details: `Put a phrase in double quotes to demand it. ${ABOUT_TIMES}`,
      examples: [
        'annals recall "where do I live?"',
        `annals recall '"sourdough starter"' --only passages --limit 3`,
        "annals recall employer --as-of 2021",
      ],
    })
    .argument("<query...>", "a question, or some words")
    .option("--limit <count>", "how many at most (default: 10)", positiveInteger)
    .addOption(new Option("--only <type>", "leave the other out").choices(["memories", "passages"]))
    .option("--as-of <time>", "what was true then, as it is known now")
    .option("--known-at <time>", "what the store believed then, wrong or not");
  withFilter(recall).action((words: string[], flags: RecallOptions & Filter) =>
    cli.open("read", async ({ scope, output, fetchReranker }) => {
      await fetchReranker();
      const recalled = await scope.recall(words.join(" "), filtered(flags));
      await output.result(recalled, () => hitLines(recalled.hits));
      if (recalled.hits.length === 0) output.note(`Nothing found in ${scopeName(scope.keys)}.`);
      output.warn(shortfallOf(recalled.coverage));
      output.warn(unrankedNote(recalled.coverage));
    }),
  );

  const context = cli
    .command("context", {
      summary: "print what bears on a turn of a chat, ready for a prompt",
      examples: [
        'annals context "Where should I go running?"',
        'annals context "Plan my week" --max-tokens 300 --exclude-conversation c1',
      ],
    })
    .argument("<query...>", "what the user said")
    .option("--max-tokens <count>", "the most that it may take (default: 1000)", positiveInteger)
    .option("--exclude-conversation <id>", "the whole id of one that is in the prompt already");
  withFilter(context).action((words: string[], flags: ContextOptions & Filter) =>
    cli.open("read", async ({ scope, output, fetchReranker }) => {
      await fetchReranker();
      const found = await scope.context(words.join(" "), filtered(flags));
      await output.result(found, () => (found.text ? found.text.split("\n") : []));
      if (!found.text) output.note("Nothing that bears on it was found, or fits the budget.");
      output.warn(shortfallOf(found.coverage));
      output.warn(unrankedNote(found.coverage));
    }),
  );
}
