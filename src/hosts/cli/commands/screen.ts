import type { ScreenInput } from "../../../index.ts";
import type { Cli } from "../cli.ts";
import { good } from "../terminal/lines.ts";

export function addScreen(cli: Cli): void {
  cli
    .command("screen", {
      summary: "note what is on screen, never its contents",
      details: '"annals get" shows what was on screen around when a memory was said.',
      examples: [
        'annals screen Firefox --title "Ferry times" --url https://example.com/ferries',
        "annals screen Calendar --at 2026-03-02T09:30:00Z",
      ],
    })
    .argument("<app>", "the app's name")
    .option("--title <title>", "the window's title")
    .option("--url <url>", "the address; its query, fragment and password are not kept")
    .option("--at <time>", "when, in ISO 8601 (default: now)")
    .action((app: string, flags: Omit<ScreenInput, "app">) =>
      cli.open("create", async ({ scope, output }) => {
        await scope.noteScreen({ app, ...flags });
        await output.result(undefined, () => [[good("Noted "), `${app} on screen.`]]);
      }),
    );
}
