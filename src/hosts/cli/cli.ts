import { readFileSync } from "node:fs";
import { Command, InvalidArgumentError, Option } from "commander";
import { pairs } from "./flags.ts";
import type { Io } from "./io.ts";
import type { Access, Work } from "./session.ts";
import type { GlobalFlags } from "./settings.ts";
import type { Output } from "./terminal/output.ts";

interface About {
  /** Its line in the list of commands. */
  readonly summary: string;
  readonly details?: string;
  readonly examples: readonly string[];
}

const EXAMPLES = [
  "annals import claude-export.zip",
  'annals recall "where do I live?"',
  'annals correct 3f9a1c2e "Lives in Tromsø" --as update',
  "annals forget --help",
];

/**
 * What a command module adds itself to. All of them load for `--help`, so they import the engine's
 * types only, and reach the engine itself through `open`.
 */
export class Cli {
  readonly program: Command;
  readonly io: Io;
  /** The command that the line names, once it is known. */
  chosen: Command;
  readonly output: Output;

  constructor(io: Io, output: Output) {
    this.io = io;
    this.output = output;
    this.program = this.chosen = new Command("annals")
      .description("Long-term memory for AI assistants, kept on this device.")
      .option("--store <place>", "a folder, or a database's address (env: ANNALS_STORE)")
      .option("--scope <key=value>", "whose memory; repeatable (default: user=me)", pairs)
      .option("--embedder <model>", "none, or a model's name or folder (env: ANNALS_EMBEDDER)")
      .addOption(rerankerOption())
      .option("--json", "print the result as JSON")
      .option("--no-wait", "leave indexing and learning for a later run")
      .version(version(), "--version", "print the version")
      .helpOption("-h, --help", "print help")
      .addHelpText("after", examplesText(EXAMPLES))
      .configureHelp({ showGlobalOptions: true, subcommandTerm: (command) => command.name() })
      .configureOutput({
        writeOut: (text) => io.stdout.write(text),
        writeErr: (text) => output.json || io.stderr.write(text),
        // Its errors are thrown as well, and are printed with all the others.
        outputError: () => {},
      })
      .exitOverride()
      .hook("preSubcommand", (_, command) => void (this.chosen = command));
    for (const option of learningOptions()) this.program.addOption(option.helpGroup("Learning:"));
  }

  get flags(): GlobalFlags {
    return this.program.opts<GlobalFlags>();
  }

  command(name: string, { summary, details, examples }: About, parent = this.program): Command {
    const sentence = `${summary.charAt(0).toUpperCase()}${summary.slice(1)}.`;
    return parent
      .command(name)
      .summary(summary)
      .description(details ? `${sentence} ${details}` : sentence)
      .addHelpText("after", examplesText(examples));
  }

  /** A command that has commands of its own. */
  group(name: string, about: About): Command {
    return this.command(name, about)
      .helpCommand(false)
      .hook("preSubcommand", (_, command) => void (this.chosen = command));
  }

  /** Loads the engine, and keeps the store open for as long as `work` takes. */
  async open(access: Access, work: Work): Promise<void> {
    const { withSession } = await import("./session.ts");
    await withSession({ access, flags: this.flags, io: this.io, output: this.output }, work);
  }
}

const rerankerOption = (): Option =>
  new Option(
    "--reranker [model]",
    "reorder the best hits with a model (env: ANNALS_RERANKER)",
  ).argParser((value) => {
    // Its value is optional, so a command or a query that follows it would be taken for one.
    if (/^(default|none)$|[/\\]/.test(value)) return value;
    throw new InvalidArgumentError(
      'Expected "default", "none", owner/model or ./folder. With no model, put --reranker last.',
    );
  });

const learningOptions = (): Option[] => [
  new Option("--model <api:name>", "openai:NAME, anthropic:NAME or none (env: ANNALS_MODEL)"),
  new Option("--model-url <url>", "its server (env: ANNALS_MODEL_URL; the key: ANNALS_MODEL_KEY)"),
  stepOff("--extractor", "distil no facts from messages"),
  stepOff("--judge", "check no memory against the others"),
  stepOff("--summariser", "write no profile or summaries"),
  new Option("--no-spoken-erasure", 'let no "forget that…" erase anything'),
];

const stepOff = (flag: string, description: string): Option =>
  new Option(`${flag} <none>`, description).argParser((value) => {
    if (value !== "none") throw new InvalidArgumentError('Expected "none".');
    return value;
  });

const examplesText = (examples: readonly string[]): string =>
  ["\nExamples:", ...examples].join("\n  ");

function version(): string {
  const manifest = readFileSync(new URL("../../../package.json", import.meta.url), "utf8");
  return (JSON.parse(manifest) as { version: string }).version;
}
