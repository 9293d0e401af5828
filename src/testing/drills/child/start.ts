import { spawn } from "node:child_process";
import { writeFile } from "node:fs/promises";
import { createRequire } from "node:module";
import { extname } from "node:path";
import process from "node:process";
import { fileURLToPath, pathToFileURL } from "node:url";
import { entriesOf, type Task } from "./task.ts";

export interface Ending {
  readonly wasKilled: boolean;
  readonly acknowledged: number;
  /** The code of each error that a write met. */
  readonly refusals: string[];
}

/** The program sits beside this file, as TypeScript in a clone and as JavaScript once built. */
function programArguments(): string[] {
  const extension = extname(fileURLToPath(import.meta.url));
  const program = new URL(`main${extension}`, import.meta.url);
  if (process.versions.deno) return ["run", "-A", program.href];
  if (extension !== ".ts") return [fileURLToPath(program)];
  const tsx = pathToFileURL(createRequire(import.meta.url).resolve("tsx"));
  return ["--import", tsx.href, fileURLToPath(program)];
}

/** Settles only once the child is gone. Rejects unless it finished, or died as it was told to. */
export async function runChild(task: Task, signal: AbortSignal): Promise<Ending> {
  const taskFile = `${task.journal}.task`;
  await writeFile(taskFile, JSON.stringify(task), { mode: 0o600 });
  signal.throwIfAborted();
  const child = spawn(process.execPath, [...programArguments(), taskFile], {
    stdio: ["ignore", "ignore", "pipe"],
  });
  let complaints = "";
  child.stderr.setEncoding("utf8").on("data", (text: string) => (complaints += text));
  const stop = () => void child.kill("SIGKILL");
  signal.addEventListener("abort", stop);
  const cause = await new Promise<string>((resolve, reject) => {
    child.on("error", reject).on("close", (code, name) => resolve(name ?? `exit code ${code}`));
  }).finally(() => signal.removeEventListener("abort", stop));

  const entries = entriesOf(task.journal);
  const last = entries.at(-1);
  if (last?.said === "failed") throw new Error(last.message);
  // Windows ends the process just as abruptly, and reports no signal.
  const wasKilled = last?.said === "dying" && (cause === "SIGKILL" || process.platform === "win32");
  if (!wasKilled && last?.said !== "finished") {
    throw new Error(`The child process ended with ${cause}. ${complaints.slice(-500)}`.trim());
  }
  return {
    wasKilled,
    acknowledged: entries.filter(({ said }) => said === "acknowledged").length,
    refusals: entries.flatMap((entry) => (entry.said === "refused" ? [entry.code] : [])),
  };
}
