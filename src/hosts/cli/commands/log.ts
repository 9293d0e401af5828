import { Option } from "commander";
import type { EventsOptions } from "../../../index.ts";
import type { Cli } from "../cli.ts";
import { ABOUT_TIMES, wholeNumber } from "../flags.ts";
import { everyItem, type PagingFlags, printPage, withPaging } from "../paging.ts";
import { pointToRecords } from "../record-scopes.ts";
import type { Session } from "../session.ts";
import { holdsNothing, refuseToEmpty } from "../slips.ts";
import { eventLine } from "../views/events.ts";
import { good } from "../terminal/lines.ts";
import { count, scopeName } from "../views/words.ts";

type Filters = Pick<EventsOptions, "type" | "after" | "since" | "until">;
type Flags = Filters & PagingFlags & { readonly follow?: boolean; readonly output?: string };

const PAGING = ["limit", "cursor", "all"];

export function addLog(cli: Cli): void {
  const command = cli
    .command("log", {
      summary: "list the scope's events, oldest first, or write the log to a file",
      details: `A log file is not encrypted, and holds every scope unless given --scope. ${ABOUT_TIMES}`,
      examples: [
        "annals log --type memory --since 2026-03",
        "annals log --follow --after 120 --json",
        "annals log -o annals.log.jsonl",
      ],
    })
    .option("--type <type>", "such as memory.saved, or just its first word")
    .option("--after <seq>", "only those that follow this event", wholeNumber)
    .option("--since <time>", "only those recorded in or after this time")
    .option("--until <time>", "only those recorded in or before this time");
  withPaging(command)
    .addOption(new Option("-f, --follow", "go on with new events, until Ctrl-C").conflicts(PAGING))
    .addOption(
      new Option(
        "-o, --output <file>",
        "write a log file for audit and replay; - is stdout",
      ).conflicts(["type", "after", "since", "until", "follow", ...PAGING]),
    )
    .action(({ type, after, since, until, ...flags }: Flags) =>
      cli.open("read", async (session) => {
        const filters = { type, after, since, until };
        if (flags.output !== undefined) return writeLog(cli, session, flags.output);
        if (flags.follow) return follow(session, filters, cli.io.signal);
        await printPage(session.output, flags, {
          fetch: (paging) => session.scope.events({ ...filters, ...paging }),
          view: (events) => events.map(eventLine),
          whenEmpty: `No events found in ${scopeName(session.scope.keys)}.`,
        });
        if (await holdsNothing(session.scope)) await pointToRecords(session);
      }),
    );
}

async function writeLog(cli: Cli, session: Session, file: string) {
  const { annals, scope, settings, output, progress } = session;
  const contents = annals.log({ scope: cli.flags.scope });
  if (file === "-") return output.stream(contents);
  await refuseToEmpty(file, session, cli.flags.scope && scope);
  const { writePrivate } = await import("../files/write-private.ts");
  const precautions = { signal: cli.io.signal, storeFile: settings.storeFile };
  const bytes = await progress.during("Writing", writePrivate(file, contents, precautions));
  return output.result({ file, bytes }, () => [
    [good("Wrote "), `the log to ${file} (${count(bytes, "byte")}). It is not encrypted.`],
  ]);
}

/** A subscription only says when to read on, so no event is missed or printed twice. */
async function follow(session: Session, filters: Filters, signal: AbortSignal): Promise<void> {
  const { annals, scope, settings, output } = session;
  await (await import("../settings.ts")).requireStore(settings);
  let wake = () => {};
  const unsubscribe = annals.subscribe(() => wake());
  signal.addEventListener("abort", () => wake(), { once: true });
  try {
    for (let { after } = filters; !signal.aborted;) {
      const woken = new Promise<void>((resolve) => (wake = resolve));
      const unread = { ...filters, after };
      for await (const event of everyItem((paging) => scope.events({ ...unread, ...paging }))) {
        if (!(await output.item(event, () => [eventLine(event)]))) return;
        after = event.seq;
      }
      await woken;
    }
  } catch (error) {
    if (!signal.aborted) throw error;
  } finally {
    unsubscribe();
  }
}
