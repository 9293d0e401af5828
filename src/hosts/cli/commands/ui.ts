import { once } from "node:events";
import type { Cli } from "../cli.ts";
import { Failure, misuse, whyNotListening } from "../failure.ts";
import { portNumber } from "../flags.ts";
import type { Session } from "../session.ts";
import { accent, dim, fields } from "../terminal/lines.ts";

interface Flags {
  readonly port?: number;
  readonly open: boolean;
}

export function addUi(cli: Cli): void {
  cli
    .command("ui", {
      summary: "see and change what is remembered, in your browser",
      details:
        "It serves the memory panel on this machine alone, until Ctrl-C. Without --scope, the panel offers every scope.",
      examples: ["annals ui", "annals ui --scope user=ana --port 8123 --no-open"],
    })
    .option("--port <number>", "the port on 127.0.0.1 (default: any that is free)", portNumber)
    .option("--no-open", "print the address, and open no browser")
    .action((flags: Flags) => {
      if (!cli.flags.wait) throw misuse("The panel indexes and learns, and takes no --no-wait.");
      return cli.open("serve", (session) => serve(cli, session, flags));
    });
}

async function serve({ io, flags }: Cli, session: Session, { port, open }: Flags): Promise<void> {
  const { annals, settings, output } = session;
  const { serveUi } = await import("../../ui/server.ts");
  const { url, close } = await serveUi(annals, { port, scope: flags.scope }).catch(
    (error: NodeJS.ErrnoException) => Promise.reject(unusablePort(port, error)),
  );
  let tidy: (() => Promise<void>) | undefined;
  try {
    await output.item({ url, store: settings.shownStore }, () =>
      fields([
        ["Panel", accent(url)],
        ["Store", dim(settings.shownStore)],
      ]),
    );
    output.note("Keep the address to yourself: it opens the whole store. Ctrl-C stops the panel.");
    output.warn(settings.learning.obstacle);
    if (open && io.stdout.isTTY && !output.json) {
      const { openBrowser } = await import("../../ui/open-browser.ts");
      tidy = await openBrowser(url, {
        program: io.env.BROWSER?.trim() || undefined,
        onFailure: () => output.note("No browser could be opened. Open the address yourself."),
      });
    }
    if (!io.signal.aborted) await once(io.signal, "abort");
  } finally {
    await Promise.all([close(), tidy?.()]);
  }
}

function unusablePort(port = 0, error: NodeJS.ErrnoException): Failure {
  const reason = whyNotListening(error);
  return new Failure("port_unavailable", `Cannot listen on port ${port}: ${reason}.`, {
    details: { port },
    advice: ["Give another --port, or none to take any that is free."],
  });
}
