import { serveStdio, StdioServerTransport } from "@modelcontextprotocol/server/stdio";
import { messageOf } from "../../domain/errors.ts";
import type { Cli } from "../cli/cli.ts";
import { settingsOf } from "../cli/settings.ts";
import { Engine } from "./engine.ts";
import { mcpServer } from "./server.ts";

/** `serveStdio` takes `onclose` for itself, and does not say when the connection ends. */
class EndingTransport extends StdioServerTransport {
  onEnd: (() => void) | undefined;

  override close(): Promise<void> {
    return super.close().finally(this.onEnd);
  }
}

/** Serves until the client leaves, or the process is interrupted. */
export async function serveMcp({ flags, io, output, program }: Cli): Promise<void> {
  const settings = settingsOf(flags, io.env);
  const warn = (fault: unknown) => output.warn(messageOf(fault));
  output.warn(settings.learning.obstacle);

  const engine = new Engine(settings, warn);
  const transport = new EndingTransport(io.stdin, io.stdout);
  const ended = new Promise<void>((resolve) => {
    transport.onEnd = resolve;
    io.signal.addEventListener("abort", () => resolve());
    if (io.signal.aborted) resolve();
  });
  const connection = serveStdio(() => mcpServer(() => engine.scope(), program.version() ?? ""), {
    transport,
    onerror: warn,
  });
  // Now, so that work left by an earlier run carries on. The handshake does not wait for it.
  engine.scope().catch(warn);

  await ended;
  await connection.close().finally(() => engine.close());
}
