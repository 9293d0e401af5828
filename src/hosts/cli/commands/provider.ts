import { Argument } from "commander";
import type { Cli } from "../cli.ts";

export type ProvidedService = "memory" | "knowledge" | "embedding";

export function addProvider(cli: Cli): void {
  cli
    .command("provider", {
      summary: "serve an AgentPM host on standard input and output",
      details:
        "It speaks agentpm-service version 1, and is meant to be started by the host. Without --store, memory is kept in .agentpm-state/annals under the working folder. Knowledge is served from its packages' folders, unless --store is a postgres:// or pinecone:// address.",
      examples: [
        "annals provider memory --store .agentpm-state/annals",
        "annals provider knowledge",
        "annals provider knowledge --store postgres://app@localhost/app",
        "annals provider embedding --embedder ./my-model",
      ],
    })
    .addArgument(
      new Argument("<service>", "what to serve").choices(["memory", "knowledge", "embedding"]),
    )
    .action(async (service: ProvidedService) => {
      const { provide } = await import("../../provider/command.ts");
      await provide(service, cli.flags, cli.io);
    });
}
