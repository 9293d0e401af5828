/** The commands under `annals memory` that reach records. */
import { type Command, Option } from "commander";
import type { Json, OperationResult, ReadOptions, WriteInput } from "../../../agentpm.ts";
import type { Blueprint } from "../../../domain/records/blueprint.ts";
import type { Cli } from "../cli.ts";
import { readJson } from "../files/read-json.ts";
import { Failure, misuse } from "../failure.ts";
import { json, metadata, positiveInteger, repeated } from "../flags.ts";
import { good } from "../terminal/lines.ts";
import { operationLines, recordLines } from "../views/records.ts";
import { count } from "../views/words.ts";
import { inWorkspace, withPhase, type WorkspaceFlags } from "../workspace-flags.ts";

const MODES = ["key", "filter", "chronological", "full_text", "semantic"];
const DONE = {
  create: "Wrote",
  upsert: "Wrote",
  update: "Updated",
  delete: "Deleted",
  archive: "Archived",
};

const keysOfSpaces =
  (names: readonly string[]) =>
  ({ spaces }: Blueprint): string[] =>
    Object.entries(spaces).flatMap(([name, { scope }]) => (names.includes(name) ? scope : []));

export function addRecords(cli: Cli, group: Command): void {
  for (const add of [addRead, addWrite, addRun, addExport]) add(cli, group);
}

function addRead(cli: Cli, group: Command): void {
  const about = {
    summary: "read the records of a space",
    examples: [
      "annals memory read @acme/notes notes --scope user=ana",
      "annals memory read @acme/notes notes --filter tag=travel --limit 5",
    ],
  };
  withPhase(cli.command("read", about, group))
    .argument("<package>", "@owner/name")
    .argument("<space>")
    .option("--id <id>", "only this record")
    .option("--type <type>", "only records of this type")
    .option(
      "--filter <path=value>",
      "text at a path, or a JSON object of values; repeatable",
      metadata,
    )
    .option("--query <text>", "by its words, or by meaning")
    .addOption(new Option("--mode <mode>", "if the options leave a doubt").choices(MODES))
    .option("--limit <count>", "how many at most", positiveInteger)
    .action((name: string, space: string, flags: WorkspaceFlags & ReadOptions) =>
      inWorkspace(cli, "read", flags, async (session) => {
        const { id, type, filter, query, mode, limit } = flags;
        const memory = await session.memory(name, keysOfSpaces([space]));
        const found = await memory.read(space, { id, type, filter, query, mode, limit });
        await cli.output.result(found, () => recordLines(found.records));
        if (found.records.length === 0) cli.output.note("No records found.");
        if (found.pending)
          cli.output.warn(`Left out, with no vector yet: ${count(found.pending, "record")}.`);
      }),
    );
}

function addWrite(cli: Cli, group: Command): void {
  type Flags = WorkspaceFlags & WriteInput & { readonly file?: string };
  const about = {
    summary: "write a record, and run the operations that it sets off",
    examples: [
      `annals memory write @acme/notes notes '{"text":"Aisle seat"}' --scope user=ana`,
      "annals memory write @acme/notes notes --operation delete --id ID",
    ],
  };
  withPhase(cli.command("write", about, group))
    .argument("<package>", "@owner/name")
    .argument("<space>")
    .argument("[content]", "JSON", json)
    .option("--file <file>", "read the content from a file; - is standard input")
    .option("--type <type>", "the record's type, if the space takes several")
    .option("--id <id>", "the record to update, delete or archive")
    .addOption(
      new Option("--operation <name>", "if not the obvious one").choices(Object.keys(DONE)),
    )
    .action(async (name: string, space: string, given: Json | undefined, flags: Flags) => {
      const { file, type, id, operation } = flags;
      if (file !== undefined && given !== undefined)
        throw misuse("Give the content or --file, not both.");
      const content = file === undefined ? given : ((await readJson(file, cli.io)) as Json);
      await inWorkspace(cli, "write", flags, async (session) => {
        const memory = await session.memory(name, keysOfSpaces([space]));
        const written = await memory.write(space, { content, type, id, operation });
        const done = DONE[operation ?? (id === undefined ? "create" : "update")];
        await cli.output.result(written, () => [
          [good(`${done} `), written.id],
          ...operationLines(written.operations),
        ]);
        cli.output.warn(written.embeddingError);
      });
    });
}

function addRun(cli: Cli, group: Command): void {
  type Flags = WorkspaceFlags & { readonly due?: boolean };
  const about = {
    summary: "run an external operation, or those that are due",
    examples: [
      "annals memory run @acme/notes delete_notes --scope user=ana",
      "annals memory run --due --scope user=ana",
    ],
  };
  const print = async (value: unknown, results: readonly OperationResult[]) => {
    await cli.output.result(value, () => operationLines(results));
    const bad = results.find(({ status }) => status === "failed" || status === "unsupported");
    if (!bad) return;
    const code = bad.status === "failed" ? "operation_failed" : "unsupported";
    throw new Failure(code, `${bad.operation} did not complete.`, { details: { ...bad } });
  };
  withPhase(cli.command("run", about, group))
    .argument("[package]", "@owner/name")
    .argument("[operation]")
    .option("--due", "every operation of the phase whose trigger has fired")
    .action((name: string | undefined, operation: string | undefined, flags: Flags) => {
      if (flags.due ? name !== undefined : operation === undefined)
        throw misuse("Give a package and an operation, or else --due.");
      return inWorkspace(cli, "write", flags, async ({ workspace, phases, memory }) => {
        if (name === undefined || operation === undefined) {
          const { operations } = await workspace.phase(flags.phase);
          if (operations.length === 0) cli.output.note("Nothing was due.");
          if (phases.length > 0 && !phases.includes(flags.phase ?? ""))
            cli.output.warn(
              `Only global bindings were checked. --phase reaches ${phases.join(", ")}.`,
            );
          return print(operations, operations);
        }
        const { operationOf, scopeKeysOf } = await import("../../../domain/records/blueprint.ts");
        const keysOf = (one: Blueprint) => scopeKeysOf(one, operationOf(one, operation));
        const result = await (await memory(name, keysOf)).run(operation);
        return print(result, [result]);
      });
    });
}

function addExport(cli: Cli, group: Command): void {
  type Flags = WorkspaceFlags & { readonly space?: string[]; readonly output?: string };
  const about = {
    summary: "write out one scope's records as JSON, for sharing",
    details: "It leaves out scope values, provenance, and what x-agentpm-shareable bars.",
    examples: ["annals memory export @acme/notes --scope user=ana -o notes.json"],
  };
  withPhase(cli.command("export", about, group))
    .argument("<package>", "@owner/name")
    .option("--space <name>", "only this space; repeatable", repeated)
    .option("-o, --output <file>", "write a file that only you can read, whole or not at all")
    .action((name: string, { space: spaces, output: file = "-", ...flags }: Flags) =>
      inWorkspace(cli, "read", flags, async ({ memory, boundSpaces, writeFile }) => {
        const keysOf = (one: Blueprint) => keysOfSpaces(spaces ?? boundSpaces(one))(one);
        const { skipped = [], ...shared } = await (await memory(name, keysOf)).export({ spaces });
        for (const { space, id, reason } of skipped)
          cli.output.warn(`Left out the record "${id}" of ${space}. ${reason}`);
        const contents = new Blob([JSON.stringify(shared, null, 2), "\n"]).stream();
        if (file === "-") return cli.output.stream(contents);
        const bytes = await writeFile(file, contents);
        return cli.output.result({ file, bytes }, () => [
          [good("Exported "), `${count(shared.records.length, "record")} to ${file}.`],
        ]);
      }),
    );
}
