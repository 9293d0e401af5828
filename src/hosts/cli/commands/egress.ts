import type { Egress } from "../../../index.ts";
import type { Cli } from "../cli.ts";
import { type PagingFlags, printPage, withPaging } from "../paging.ts";
import { accent, dim, type Line } from "../terminal/lines.ts";
import { scopeName, shortId } from "../views/words.ts";

function egressLines(egress: Egress): Line[] {
  const { at, purpose, destination, memories, messages, records = [], forgotten } = egress;
  const sent = [
    ...memories.map(shortId),
    ...messages.map(({ conversation, messageId }) => `${conversation}/${shortId(messageId)}`),
    ...records.map(({ space, id }) => `${space}/${id}`),
    ...(forgotten > 0 ? [`${forgotten} since forgotten`] : []),
  ];
  const call = [dim(`${at}  `), accent(purpose.padEnd(11)), destination];
  return sent.length > 0 ? [call, [dim(`  ${sent.join(", ")}`)]] : [call];
}

export function addEgress(cli: Cli): void {
  const command = cli.command("egress", {
    summary: "list what has left the device",
    details:
      "Each call to a remote model or server, newest first, with the memories and messages that it carried.",
    examples: ["annals egress", "annals egress --all --json"],
  });
  withPaging(command).action((flags: PagingFlags) =>
    cli.open("read", ({ scope, output }) =>
      printPage(output, flags, {
        fetch: (paging) => scope.egress(paging),
        view: (calls) => calls.flatMap(egressLines),
        whenEmpty: `Nothing of ${scopeName(scope.keys)} has been sent to a model or a server.`,
      }),
    ),
  );
}
