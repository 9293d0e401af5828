import type { Cli } from "../cli.ts";
import { portNumber, positiveInteger, repeated } from "../flags.ts";
import type { ServeFlags } from "../serving.ts";

export function addServe(cli: Cli): void {
  cli
    .command("serve", {
      summary: "serve the engine over HTTP, or help devices without a store",
      details:
        "ANNALS_TOKEN is a token for the whole store, or for --scope. With no token, it serves this machine alone.",
      examples: [
        "annals serve",
        "annals serve --host 0.0.0.0 --tokens tokens.json",
        "annals serve --stateless --origin https://app.example",
        "annals serve --openapi > openapi.json",
      ],
    })
    .option("--host <address>", "where to listen; any but loopback needs a token", "127.0.0.1")
    .option("--port <number>", "the port, or 0 for any that is free", portNumber, 7433)
    .option("--tokens <file>", "JSON that maps each token to the scopes it may reach")
    .option("--stateless", "open no store: only judge, propose profiles and embed")
    .option("--origin <url>", "let pages of this origin call; repeatable", repeated)
    .option("--rate <number>", "requests a minute for each token (default: 1200)", positiveInteger)
    .option(
      "--max-upload <MB>",
      "the most for one import or restore (default: 256)",
      positiveInteger,
    )
    .option("--openapi", "print the OpenAPI description, and serve nothing")
    .action(async ({ openapi, ...flags }: ServeFlags & { openapi?: true }) => {
      if (!openapi) return (await import("../serving.ts")).serve(cli, flags);
      const { openApiText } = await import("../../http/openapi/document.ts");
      await cli.output.stream(new Blob([openApiText()]).stream());
    });
}
