import { Failure, misuse } from "../failure.ts";
import type { Io } from "../io.ts";
import { escapeLine } from "./escape.ts";

/** Resolves only if a person agrees. `consequence` is a sentence that says what they agree to. */
export async function confirm({ stdin, stderr, signal }: Io, consequence: string): Promise<void> {
  if (!stdin.isTTY || !stderr.isTTY) throw misuse(`${consequence} Add --yes to go ahead.`);

  const { createInterface } = await import("node:readline");
  stderr.write(`${escapeLine(consequence)}\nGo ahead? [y/N] `);
  // The terminal keeps its own line editing, and with it Ctrl-C.
  const lines = createInterface({ input: stdin, terminal: false, signal });
  const answer = await lines[Symbol.asyncIterator]().next();
  lines.close();
  if (answer.done) stderr.write("\n");
  else if (/^y(es)?$/i.test(answer.value.trim())) return;
  throw new Failure("declined", "Nothing was changed.");
}
