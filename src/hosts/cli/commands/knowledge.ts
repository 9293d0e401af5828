import { type Command, InvalidArgumentError } from "commander";
import type { QueryOptions } from "../../../agentpm.ts";
import type { Cli } from "../cli.ts";
import { misuse } from "../failure.ts";
import { positiveInteger } from "../flags.ts";
import { accent, dim, hanging } from "../terminal/lines.ts";
import { knowledgeLines } from "../views/contracts.ts";
import { count, notes } from "../views/words.ts";
import { inWorkspace, withPhase, withWorkspace, type WorkspaceFlags } from "../workspace-flags.ts";

function decimal(text: string): number {
  if (text.trim() !== "" && Number.isFinite(Number(text))) return Number(text);
  throw new InvalidArgumentError("Expected a number, such as 0.5.");
}

const vector = (text: string): number[] =>
  text
    .replace(/^\s*\[(.*)\]\s*$/s, "$1")
    .split(",")
    .map(decimal);

export function addKnowledge(cli: Cli): void {
  const group = cli.group("knowledge", {
    summary: "use the Knowledge packages of an AgentPM workspace",
    examples: [
      'annals knowledge query @acme/guide "How is an issue triaged?"',
      "annals knowledge read @acme/handbook knowledge/docs/tone.md",
    ],
  });
  for (const add of [addInspect, addQuery, addRead, addLoad]) add(cli, group);
}

function addInspect(cli: Cli, group: Command): void {
  const about = {
    summary: "verify a package, and show its documents or its embedding space",
    examples: ["annals knowledge inspect @acme/guide"],
  };
  withWorkspace(cli.command("inspect", about, group))
    .argument("<package>", "@owner/name, or a package's folder")
    .action(async (target: string, { workspace: root, config }: WorkspaceFlags) => {
      const { inspect } = await import("../../../agentpm/inspect.ts");
      const { KNOWLEDGE } = await import("../../../agentpm/knowledge-packages.ts");
      const { bound, corpus, contents } = await inspect(KNOWLEDGE, target, { root, config });
      const summary = { ...bound, corpus, chunks: contents?.count };
      await cli.output.result(summary, () => knowledgeLines(summary));
    });
}

function addQuery(cli: Cli, group: Command): void {
  type Flags = WorkspaceFlags & QueryOptions & { readonly vector?: number[] };
  const about = {
    summary: "search a vector package",
    details: "Text needs an embedding provider in the config. The package sets the defaults.",
    examples: [
      'annals knowledge query @acme/guide "How is an issue triaged?" --limit 3',
      "annals knowledge query @acme/guide --vector 1,0,0,0",
    ],
  };
  withPhase(cli.command("query", about, group))
    .argument("<package>", "@owner/name")
    .argument("[text]")
    .option("--vector <numbers>", "a unit vector in the package's space, with commas", vector)
    .option("--limit <count>", "how many at most", positiveInteger)
    .option("--threshold <score>", "the lowest score to show", decimal)
    .action((name: string, text: string | undefined, flags: Flags) => {
      const query = text ?? flags.vector;
      if (query === undefined || (text !== undefined && flags.vector))
        throw misuse("Give either some text or --vector.");
      return inWorkspace(cli, "read", flags, async ({ workspace }) => {
        const { limit, threshold } = flags;
        const phase = await workspace.phase(flags.phase, { runDue: false });
        const answer = await phase.knowledge(name).query(query, { limit, threshold });
        await cli.output.result(answer, () =>
          answer.results.flatMap((hit) => [
            hanging(accent(`${hit.score.toFixed(4)}  `), hit.text ?? ""),
            hanging(
              "        ",
              dim(notes(hit.chunk_id, hit.source_title ?? hit.source_id, hit.source_uri)),
            ),
          ]),
        );
        if (answer.results.length === 0) cli.output.note("Nothing scored high enough.");
      });
    });
}

function addRead(cli: Cli, group: Command): void {
  const about = {
    summary: "print a document of a context package",
    examples: ["annals knowledge read @acme/handbook knowledge/docs/tone.md"],
  };
  withPhase(cli.command("read", about, group))
    .argument("<package>", "@owner/name")
    .argument("<document>", "its path, as the package declares it")
    .action((name: string, path: string, flags: WorkspaceFlags) =>
      inWorkspace(cli, "read", flags, async ({ workspace }) => {
        const phase = await workspace.phase(flags.phase, { runDue: false });
        const text = await phase.knowledge(name).document(path);
        if (cli.output.json) return cli.output.result(text, () => []);
        return cli.output.stream(new Blob([text]).stream());
      }),
    );
}

function packageName(text: string): string {
  if (/^@[\w.-]+\/[\w.-]+$/.test(text)) return text;
  throw new InvalidArgumentError("Expected @owner/name.");
}

function addLoad(cli: Cli, group: Command): void {
  type Flags = WorkspaceFlags & { readonly as?: string };
  const about = {
    summary: "verify a vector package, and copy it into Postgres or Pinecone",
    details:
      "It replaces what --store holds of that version, and is safe to repeat or interrupt. Pinecone needs an index that exists, PINECONE_API_KEY, and its host as ?host= or in PINECONE_CONTROLLER_HOST.",
    examples: [
      "annals knowledge load @acme/guide --store postgres://app@localhost/app",
      "annals knowledge load ./guide --as @acme/guide --store pinecone://guides",
    ],
  };
  withWorkspace(cli.command("load", about, group))
    .argument("<package>", "@owner/name, or a package's folder")
    .option("--as <name>", "the @owner/name of a folder that is not installed", packageName)
    .action(async (target: string, { workspace: root, config, as: name }: Flags) => {
      if (name !== undefined && target.startsWith("@")) throw misuse("--as is for a folder.");
      const { settingsOf } = await import("../settings.ts");
      const { inspect } = await import("../../../agentpm/inspect.ts");
      const { KNOWLEDGE } = await import("../../../agentpm/knowledge-packages.ts");
      const external = await import("../../../adapters/agentpm/knowledge/external/index.ts");
      const { env, signal } = cli.io;
      const backend = await external.backendAt(settingsOf(cli.flags, env).store, { env });
      try {
        const load = (folder: string, guess: string) => KNOWLEDGE.load(folder, name ?? guess);
        const knowledge = await inspect({ ...KNOWLEDGE, load }, target, { root, config });
        const loaded = await external.loadInto(backend, knowledge, signal);
        const what = `${loaded.package} ${loaded.version} (${count(loaded.chunks, "chunk")})`;
        await cli.output.result(loaded, () => [
          loaded.changed
            ? `Loaded ${what} into ${loaded.store}.`
            : `${loaded.store} holds ${what} already.`,
        ]);
      } finally {
        await backend.close();
      }
    });
}
