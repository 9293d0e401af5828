import { Option } from "commander";
import type { ExportOptions } from "../../../index.ts";
import type { Cli } from "../cli.ts";
import { refuseToEmpty } from "../slips.ts";
import { good } from "../terminal/lines.ts";
import { count, scopeName } from "../views/words.ts";

type Flags = ExportOptions & { readonly output?: string };

export function addExport(cli: Cli): void {
  cli
    .command("export", {
      summary: "write out the whole scope",
      details:
        "JSON Lines can be imported again, and Markdown is for reading. The format is JSON " +
        "Lines unless --format says otherwise, or the file's name ends in .md.",
      examples: [
        "annals export -o memory.jsonl",
        "annals export --format markdown | less",
        "annals export --scope user=ana -o ana.md",
      ],
    })
    .addOption(new Option("--format <format>", "what to write").choices(["jsonl", "markdown"]))
    .option("-o, --output <file>", "write a file that only you can read, whole or not at all")
    .action(({ output: file = "-", format = formatOf(file) }: Flags) =>
      cli.open("read", async (session) => {
        const { scope, settings, output } = session;
        const contents = scope.export({ format });
        if (file === "-") return output.stream(contents);

        await refuseToEmpty(file, session, scope);
        const { writePrivate } = await import("../files/write-private.ts");
        const precautions = { signal: cli.io.signal, storeFile: settings.storeFile };
        const bytes = await writePrivate(file, contents, precautions);
        return output.result({ file, format, bytes }, () => [
          [good("Exported "), `${scopeName(scope.keys)} to ${file} (${count(bytes, "byte")}).`],
        ]);
      }),
    );
}

const formatOf = (file: string) => (/\.(md|markdown)$/i.test(file) ? "markdown" : "jsonl");
