import { cancelled, Failure, misuse } from "../failure.ts";
import type { Io } from "../io.ts";

/** From the environment or a hidden prompt: an argument would show in the list of processes. */
export async function askPassphrase(io: Io, { twice = false } = {}): Promise<string> {
  if (io.env.ANNALS_PASSPHRASE) return io.env.ANNALS_PASSPHRASE;
  const { stdin, stderr, signal } = io;
  if (!stdin.isTTY || !stderr.isTTY) {
    throw misuse("A passphrase is needed. Set ANNALS_PASSPHRASE, or run this on a terminal.");
  }

  const { createInterface } = await import("node:readline");
  // It takes the terminal's echo over, and has no output to echo to. Ctrl-C closes it.
  const lines = createInterface({ input: stdin, terminal: true, historySize: 0, signal });
  const answers = lines[Symbol.asyncIterator]();
  const ask = async (prompt: string): Promise<string> => {
    stderr.write(prompt);
    const answer = await answers.next();
    stderr.write("\n");
    if (answer.done) throw cancelled();
    return answer.value;
  };
  try {
    const passphrase = await ask("Passphrase: ");
    if (passphrase === "") throw misuse("The passphrase is empty.");
    if (!twice || (await ask("The same again: ")) === passphrase) return passphrase;
    throw new Failure("declined", "The two passphrases differ. Nothing was written.");
  } finally {
    lines.close();
  }
}
