import type { Preflight } from "../../../agentpm.ts";
import type { ScopeKeys } from "../../../index.ts";
import type { Io } from "../io.ts";
import { escapeLine } from "./escape.ts";

/** Resolves to the values that a person gave, which is none unless this is a terminal. */
export async function askScopes(io: Io, missing: Preflight["missingScopes"]): Promise<ScopeKeys> {
  if (missing.length === 0 || !io.stdin.isTTY || !io.stderr.isTTY) return {};

  const { createInterface } = await import("node:readline");
  const lines = createInterface({ input: io.stdin, terminal: false, signal: io.signal });
  const typed = lines[Symbol.asyncIterator]();
  const answers: Record<string, string> = {};
  for (const { key, description } of missing) {
    io.stderr.write(`${escapeLine(description)}\n${key}: `);
    const answer = await typed.next();
    if (answer.done) io.stderr.write("\n");
    else if (answer.value.trim() !== "") answers[key] = answer.value.trim();
  }
  lines.close();
  io.signal.throwIfAborted();
  return answers;
}
