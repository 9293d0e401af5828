import { spawn } from "node:child_process";
import { once } from "node:events";
import { createInterface } from "node:readline";
import { fileURLToPath } from "node:url";
import { onTestFinished } from "vitest";
import { eventually } from "./support.ts";

const PROGRAM = fileURLToPath(new URL("child-program.ts", import.meta.url));

/** Runs a part of child-program.ts in a real process. `said` gathers what it prints. */
export function startChild(part, args, { maxFileBlocks } = {}) {
  const node = [process.execPath, "--import", "tsx", PROGRAM, part, ...args];
  const [command, ...rest] = maxFileBlocks
    ? ["sh", "-c", `ulimit -f ${maxFileBlocks} && exec "$@"`, "sh", ...node]
    : node;
  const child = spawn(command, rest, { stdio: ["pipe", "pipe", "inherit"] });
  onTestFinished(() => void child.kill("SIGKILL"));
  const said = [];
  createInterface({ input: child.stdout }).on("line", (line) => said.push(JSON.parse(line)));
  const ended = once(child, "close").then(([code, signal]) => signal ?? code);
  return {
    said,
    ended,
    go: () => child.stdin.end(),
    hasSaid: (count) =>
      eventually(() => {
        if (said.length < count) throw new Error(`The child said only ${JSON.stringify(said)}`);
      }),
    kill() {
      child.kill("SIGKILL");
      return ended;
    },
  };
}
