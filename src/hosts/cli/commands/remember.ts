import type { RememberOptions } from "../../../index.ts";
import type { Cli } from "../cli.ts";
import { ABOUT_TIMES, repeated, withDetails } from "../flags.ts";
import { findSource } from "../ids.ts";
import { savedLines } from "../views/memory.ts";

type Flags = RememberOptions & { readonly entity?: string[]; readonly source?: string[] };

export function addRemember(cli: Cli): void {
  withDetails(
    cli.command("remember", {
      summary: "save one statement",
      details: ABOUT_TIMES,
      examples: [
        'annals remember "Allergic to peanuts"',
        'annals remember "Works at Norrvik" --valid-from 2019 --entity Norrvik',
        'annals remember "Lives in Bergen" --id home --source c1/m1',
      ],
    }),
  )
    .argument("<text>", "the statement")
    .option("--source <conversation/message>", "a message that it came from; repeatable", repeated)
    .action((text: string, { entity: entities, source = [], ...details }: Flags) =>
      cli.open("create", async ({ scope, output }) => {
        const sources = await Promise.all(source.map((given) => findSource(scope, given)));
        const memory = await scope.remember(text, { ...details, entities, sources });
        await output.result(memory, () => savedLines("Remembered", memory));
      }),
    );
}
