import { addAbortSignal } from "node:stream";
import { isDeepStrictEqual } from "node:util";
import type { ImportProblem, ImportProgress, ImportReport } from "../../../index.ts";
import type { Cli } from "../cli.ts";
import { Failure, misuse } from "../failure.ts";
import type { Session } from "../session.ts";
import { fields, good, hanging, type Line } from "../terminal/lines.ts";
import type { Step } from "../terminal/progress.ts";
import { count, megabytes, numeral, tally } from "../views/words.ts";

const MAX_LISTED = 10;

const REMEDIES: Record<ImportProblem["code"], string> = {
  truncated: "Download the export again, and import the whole copy.",
  damaged: "Download or export it again, and import the good copy.",
  unrecognised: 'Leave other files out; "annals import --help" lists what can be read.',
  index_only: "Download the zips that the manifest lists, and import them together.",
  missing_part: "Download the missing parts, and import them too.",
  invalid_item: "Mend the items named above, and import the file again.",
  too_large: "Split or remove what is too large, and import the file again.",
};

export function addImport(cli: Cli): void {
  cli
    .command("import", {
      summary: "read an assistant's export, or a list of facts",
      details:
        "Reads exports from Claude, ChatGPT, mem0, OpenMemory and Annals, the MCP memory " +
        "server's file, and a text or Markdown list with a fact on each line. " +
        "Importing again adds only what is new. Exits with 1 if part of the export could not " +
        "be read, or if there were problems and nothing was taken.",
      examples: [
        "annals import claude-export.zip",
        "annals import manifest-*.json conversations-000.zip memories-000.zip",
        "annals import mem0.json --source-user ana --scope user=ana",
        "annals import facts.md",
        "annals export --store old | annals import - --store new",
      ],
    })
    .argument("<file...>", "zips, folders, JSON or text files; - reads standard input")
    .option("--source-user <id>", "whose records to take from an export of several users")
    .option("--revive-forgotten", "bring back what was imported before and then forgotten")
    .action((files: string[], flags: { reviveForgotten?: boolean; sourceUser?: string }) => {
      if (files.indexOf("-") !== files.lastIndexOf("-")) throw misuse('Give "-" only once.');
      const { signal } = cli.io;
      return cli.open("create", async (session) => {
        const { scope, output, progress } = session;
        const report = await scope.import(
          files.map((file) => (file === "-" ? addAbortSignal(signal, cli.io.stdin) : file)),
          { ...flags, signal, onProgress: (state) => progress.show(stepOf(state)) },
        );
        await output.result(report, () => reportLines(report));

        const { problems } = report;
        for (const { message } of problems.slice(0, MAX_LISTED)) output.warn(message);
        if (problems.length > MAX_LISTED) {
          output.note(`${count(problems.length, "problem")} in all; --json lists every one.`);
        }

        const learned = await finishLearning(session);
        if (session.settings.wait && (learned > 0 || report.messages > 0)) {
          await output.sequel([
            [good("Learned "), `${count(learned, "memory")} from the conversations.`],
          ]);
        }
        return failureOf(report);
      });
    });
}

/** Resolves to how many memories were distilled. No job has run before it is called. */
async function finishLearning({ annals, scope, finish }: Session): Promise<number> {
  let learned = 0;
  const unsubscribe = annals.subscribe(({ type, body, scope: keys }) => {
    const isDistilled = type === "memory.saved" && body !== null && "extractor" in body;
    if (isDistilled && isDeepStrictEqual({ ...keys }, scope.keys)) learned++;
  });
  await finish().finally(unsubscribe);
  return learned;
}

const stepOf = ({ bytes, totalBytes, messages }: ImportProgress): Step => ({
  label: "Importing",
  fraction: totalBytes ? bytes / totalBytes : undefined,
  detail: `${megabytes(bytes)} read, ${count(messages, "message")} added`,
});

function reportLines(report: ImportReport): Line[] {
  const { conversations, messages, memories, unchanged, forgotten, erased, skipped } = report;
  const ifAny = (amount: number, text: string) => (amount > 0 ? text : undefined);
  const unlisted = skipped.length - MAX_LISTED;
  return [
    conversations + messages + memories > 0
      ? [
          good("Imported "),
          `${count(conversations, "conversation")}, ${count(messages, "message")} and ` +
            `${count(memories, "memory")}.`,
        ]
      : "Nothing new was imported.",
    ...fields([
      ["  Already here", ifAny(unchanged, count(unchanged, "item"))],
      [
        "  Forgotten",
        ifAny(forgotten, `${count(forgotten, "item")} left out; --revive-forgotten undoes that`),
      ],
      ["  Erased", ifAny(erased.memories + erased.messages, `${tally(erased)}, as in the export`)],
      ["  Empty", ifAny(report.empty, count(report.empty, "conversation"))],
      ["  Edited away", ifAny(report.offBranch, count(report.offBranch, "message"))],
      [
        "  Not read",
        [...skipped.slice(0, MAX_LISTED), ifAny(unlisted, `and ${numeral(unlisted)} more`)]
          .filter(Boolean)
          .join("\n"),
      ],
    ]),
  ];
}

/** A malformed item in an export that was otherwise read whole is only a warning. */
function failureOf(report: ImportReport): Failure | undefined {
  const { messages, memories, unchanged, forgotten, problems } = report;
  const tookNothing = messages + memories + unchanged + forgotten === 0;
  const faults = problems.filter(({ code }) => tookNothing || code !== "invalid_item");
  if (faults.length === 0) return undefined;
  return new Failure(
    "import_incomplete",
    tookNothing
      ? "Nothing could be imported."
      : "The import is incomplete. What was read is saved.",
    {
      details: { problems: faults },
      advice: [...new Set(faults.map(({ code }) => REMEDIES[code]))].map((way) => hanging("", way)),
    },
  );
}
