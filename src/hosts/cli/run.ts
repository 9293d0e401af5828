import { CommanderError } from "commander";
import { Cli } from "./cli.ts";
import { addAudit } from "./commands/audit.ts";
import { addBackups } from "./commands/backups.ts";
import { addBrowse } from "./commands/browse.ts";
import { addConversations } from "./commands/conversations.ts";
import { addDrill } from "./commands/drill.ts";
import { addEgress } from "./commands/egress.ts";
import { addExport } from "./commands/export.ts";
import { addForget } from "./commands/forget.ts";
import { addImport } from "./commands/import.ts";
import { addJobs } from "./commands/jobs.ts";
import { addKnowledge } from "./commands/knowledge.ts";
import { addLog } from "./commands/log.ts";
import { addMcp } from "./commands/mcp.ts";
import { addMemory } from "./commands/memory.ts";
import { addObserve } from "./commands/observe.ts";
import { addOutcome } from "./commands/outcome.ts";
import { addProfile } from "./commands/profile.ts";
import { addProvider } from "./commands/provider.ts";
import { addProvision } from "./commands/provision.ts";
import { addRecall } from "./commands/recall.ts";
import { addRemember } from "./commands/remember.ts";
import { addReplay } from "./commands/replay.ts";
import { addRevise } from "./commands/revise.ts";
import { addScreen } from "./commands/screen.ts";
import { addServe } from "./commands/serve.ts";
import { addSql } from "./commands/sql.ts";
import { addTimeline } from "./commands/timeline.ts";
import { addUi } from "./commands/ui.ts";
import { addUpkeep } from "./commands/upkeep.ts";
import { cancelled, toFailure } from "./failure.ts";
import type { Io } from "./io.ts";
import { Output } from "./terminal/output.ts";

/** Every command, under its heading in the help. */
const COMMANDS = {
  "Add:": [addImport, addObserve, addRemember, addScreen],
  "Find:": [addRecall, addProfile, addBrowse, addTimeline, addOutcome, addConversations, addSql],
  "Change:": [addRevise, addForget],
  "Manage:": [addUi, addMcp, addServe, addUpkeep, addJobs, addExport, addProvision],
  "Check and recover:": [addAudit, addEgress, addLog, addReplay, addBackups, addDrill],
  "AgentPM:": [addMemory, addKnowledge, addProvider],
};

/** Runs one command line, and resolves to its exit code. */
export async function run(argv: readonly string[], io: Io): Promise<number> {
  const output = new Output(io, { json: asksForJson(argv) });
  const cli = new Cli(io, output);
  for (const [heading, modules] of Object.entries(COMMANDS)) {
    cli.program.commandsGroup(heading);
    for (const add of modules) add(cli);
  }
  cli.program.helpCommand("help [command]", "print help for a command");

  try {
    await cli.program.parseAsync(argv, { from: "user" });
    return 0;
  } catch (error) {
    if (error instanceof CommanderError && error.exitCode === 0) return 0;
    const failure = io.signal.aborted ? cancelled() : toFailure(error, cli.chosen);
    output.fail(failure);
    return failure.exitCode;
  }
}

/** Looked for ahead of parsing, so that a line which does not parse fails in JSON too. */
const asksForJson = (argv: readonly string[]): boolean =>
  argv.find((word) => word === "--json" || word === "--") === "--json";
