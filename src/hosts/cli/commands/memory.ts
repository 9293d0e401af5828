import type { Command } from "commander";
import type { Cli } from "../cli.ts";
import { Failure } from "../failure.ts";
import { askScopes } from "../terminal/ask-scopes.ts";
import { problemLines } from "../views/audit.ts";
import { blueprintLines, contractOf } from "../views/contracts.ts";
import { preflightLines } from "../views/preflight.ts";
import { adoptedLines } from "../views/records.ts";
import { count } from "../views/words.ts";
import { inWorkspace, withPhase, withWorkspace, type WorkspaceFlags } from "../workspace-flags.ts";
import { addRecords } from "./records.ts";

export function addMemory(cli: Cli): void {
  const group = cli.group("memory", {
    summary: "use the Memory packages of an AgentPM workspace",
    details:
      "Scope values come from --scope, the config or a prompt, and have no default. Records are " +
      "kept in the workspace's state folder, unless given --store.",
    examples: [
      "annals memory preflight --scope user=ana",
      "annals memory inspect @acme/notes",
      "annals memory read @acme/notes notes --scope user=ana",
    ],
  });
  for (const add of [addInspect, addPreflight, addRecords, addAdopt]) add(cli, group);
}

function addInspect(cli: Cli, group: Command): void {
  const about = {
    summary: "verify a package and show its contract, never its records",
    examples: ["annals memory inspect @acme/notes", "annals memory inspect ./notes --json"],
  };
  withWorkspace(cli.command("inspect", about, group))
    .argument("<package>", "@owner/name, or a package's folder")
    .action(async (target: string, { workspace: root, config }: WorkspaceFlags) => {
      const { inspect } = await import("../../../agentpm/inspect.ts");
      const { BLUEPRINTS } = await import("../../../agentpm/memory-packages.ts");
      const blueprint = await inspect(BLUEPRINTS, target, { root, config });
      await cli.output.result(contractOf(blueprint), () => blueprintLines(blueprint));
    });
}

function addPreflight(cli: Cli, group: Command): void {
  const about = {
    summary: "say which packages, spaces and operations are ready, and why others are not",
    details:
      "It covers Knowledge too, and every phase unless given --phase. It starts the config's providers.",
    examples: ["annals memory preflight --phase remember --scope user=ana"],
  };
  withPhase(cli.command("preflight", about, group)).action((flags: WorkspaceFlags) =>
    inWorkspace(cli, "preflight", flags, async ({ workspace }) => {
      const { phase } = flags;
      let report = await workspace.preflight({ phase });
      const scopes = await askScopes(cli.io, report.missingScopes);
      if (Object.keys(scopes).length > 0) report = await workspace.preflight({ phase, scopes });
      await cli.output.result(report, () => preflightLines(report));
      if (!cli.output.json) for (const warning of report.warnings) cli.output.warn(warning);
      if (report.ok) return;
      const wanted = report.missingScopes.map(({ key }) => `--scope ${key}=VALUE`).join(" ");
      const problem = report.packages.length > 0 ? "Not everything is ready." : "Nothing is bound.";
      throw new Failure("package_unavailable", problem, {
        advice: wanted ? [`Add ${wanted}.`] : [],
      });
    }),
  );
}

function addAdopt(cli: Cli, group: Command): void {
  const about = {
    summary: "record in the log what other programs changed in the tables, deletions included",
    examples: ["annals memory adopt", "annals memory adopt --discard"],
  };
  withWorkspace(cli.command("adopt", about, group))
    .option("--discard", "put the tables back as the log has them instead")
    .action(({ discard, ...flags }: WorkspaceFlags & { discard?: boolean }) =>
      inWorkspace(cli, "adopt", flags, async ({ workspace }) => {
        const { adoptRecords } = await import("../../../agentpm.ts");
        const adopted = await adoptRecords(await workspace.annals(), { discard });
        const { problems } = adopted;
        await cli.output.result(adopted, () => [
          ...adoptedLines(adopted),
          ...problemLines(problems),
        ]);
        if (problems.length === 0) return;
        throw new Failure("audit_failed", `${count(problems.length, "problem")} remained.`, {
          advice: ["Mend those rows and adopt again, or drop them with --discard."],
        });
      }),
    );
}
