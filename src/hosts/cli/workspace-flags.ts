import type { Command } from "commander";
import type { Cli } from "./cli.ts";
import type { WorkspaceAccess, WorkspaceWork } from "./workspace-session.ts";

export interface WorkspaceFlags {
  readonly workspace?: string;
  readonly config?: string;
  readonly phase?: string;
}

export const withWorkspace = (command: Command): Command =>
  command
    .option("--workspace <folder>", "the folder that holds .agentpm (default: this one)")
    .option("--config <file>", "in place of its agentpm.harness.json");

export const withPhase = (command: Command): Command =>
  withWorkspace(command).option("--phase <id>", "reach what agent.json binds to this phase too");

/** Loads the host, and keeps the workspace open for as long as `work` takes. */
export async function inWorkspace(
  cli: Cli,
  access: WorkspaceAccess,
  flags: WorkspaceFlags,
  work: WorkspaceWork,
): Promise<void> {
  await (await import("./workspace-session.ts")).withWorkspaceSession(cli, access, flags, work);
}
