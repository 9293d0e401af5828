import type { Cli } from "../cli.ts";
import { misuse } from "../failure.ts";

export function addMcp(cli: Cli): void {
  cli
    .command("mcp", {
      summary: "serve memory to an MCP client, such as Claude Desktop or Cursor",
      details:
        "It is meant to be started by the client, and runs until its standard input closes. Its tools reach only the scope that it was started with.",
      examples: ["annals mcp", "annals mcp --scope user=ana --scope project=ferry"],
    })
    .action(async () => {
      if (!cli.flags.wait) throw misuse("The server indexes and learns, and takes no --no-wait.");
      const { serveMcp } = await import("../../mcp/command.ts");
      await serveMcp(cli);
    });
}
