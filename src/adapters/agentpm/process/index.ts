import { type ChildProcessWithoutNullStreams, spawn } from "node:child_process";
import { existsSync } from "node:fs";
import type { Socket } from "node:net";
import process from "node:process";
import type { Readable } from "node:stream";
import { clearTimeout, setTimeout } from "node:timers";
import { messageOf } from "../../../domain/errors.ts";
import type { ProcessLaunch, StartProcess } from "../../../domain/ports/process.ts";
import { quoted } from "../../../domain/text.ts";
import { type Line, LineSplitter, MAX_FRAME_BYTES, printable } from "../../../domain/wire/lines.ts";
import { environmentWith } from "./environment.ts";

const MAX_LOG_LINE_BYTES = 2000;
const KEPT_LOG_LENGTH = 1000;
/** A process that has left the provider's group may hold its pipes open for ever. */
const DRAIN_MS = 500;
/** A group of its own lets a wrapper, such as npx, be killed together with what it ran. */
const HAS_GROUPS = process.platform !== "win32";

const running = new Set<ChildProcessWithoutNullStreams>();
const killAll = () => running.forEach(kill);

/** The child never holds the host open: whoever waits for it has a timer that does. */
export const startProcess: StartProcess = (launch, listener) => {
  let child: ChildProcessWithoutNullStreams;
  const unstarted = { send() {}, lastLog: () => "", stop: async () => undefined };
  try {
    child = spawn(launch.command, launch.args, {
      cwd: launch.cwd,
      env: environmentWith(launch.env),
      detached: HAS_GROUPS,
      windowsHide: true,
    });
  } catch (cause) {
    queueMicrotask(() => listener.fault(couldNotStart(launch, cause)));
    return unstarted;
  }
  child.on("error", (cause) => listener.fault(couldNotStart(launch, cause)));
  if (child.pid === undefined) return unstarted;

  let log = "";
  // A write fails only when the child is going, and its exit says why.
  child.stdin.on("error", () => {});
  eachLine(child.stdout, MAX_FRAME_BYTES, ({ text, isCut }) =>
    isCut ? listener.fault(`printed a line of over ${MAX_FRAME_BYTES} bytes`) : listener.line(text),
  );
  eachLine(child.stderr, MAX_LOG_LINE_BYTES, ({ text }) => {
    log = `${log}\n${text}`.slice(-KEPT_LOG_LENGTH);
    try {
      launch.onLog?.(printable(text));
    } catch {
      // Thrown from here, a logger's fault would end the host.
    }
  });
  const gone = watch(child).then((how) => listener.fault(how));

  return {
    send: (line) => void child.stdin.write(line),
    lastLog: () => log.trim(),
    async stop(graceMs) {
      child.ref();
      child.stdin.end();
      const timer = setTimeout(() => running.has(child) && kill(child), graceMs);
      await gone;
      clearTimeout(timer);
    },
  };
};

/** Resolves to how it ended, once all that it printed has been read. */
function watch(child: ChildProcessWithoutNullStreams): Promise<string> {
  const pipes = [child.stdin, child.stdout, child.stderr];
  // Deno's pipes have no unref.
  for (const handle of [child, ...pipes]) (handle as Partial<Socket>).unref?.();
  if (running.size === 0) process.on("exit", killAll);
  running.add(child);

  return new Promise((resolve) => {
    child.once("exit", (code, signal) => {
      kill(child);
      running.delete(child);
      if (running.size === 0) process.off("exit", killAll);
      const finish = () => {
        clearTimeout(timer);
        for (const pipe of pipes) pipe.destroy();
        resolve(signal ? `was ended by ${signal}` : `exited with code ${code}`);
      };
      const timer = setTimeout(finish, DRAIN_MS);
      child.once("close", finish);
    });
  });
}

function kill(child: ChildProcessWithoutNullStreams): void {
  try {
    if (HAS_GROUPS) process.kill(-child.pid!, "SIGKILL");
  } catch {
    // No one is left in the group.
  }
  child.kill("SIGKILL");
}

function eachLine(stream: Readable, maxBytes: number, take: (line: Line) => void): void {
  const splitter = new LineSplitter(maxBytes);
  stream.on("data", (chunk: Uint8Array) => [...splitter.push(chunk)].forEach(take));
  stream.on("end", () => [...splitter.end()].forEach(take));
  stream.on("error", () => {});
}

function couldNotStart({ command, cwd }: ProcessLaunch, cause: unknown): string {
  if (!existsSync(cwd)) return `could not start: its folder ${quoted(cwd, 200)} does not exist`;
  return (cause as NodeJS.ErrnoException).code === "ENOENT"
    ? `could not start: there is no command ${quoted(command, 200)}`
    : `could not start: ${printable(messageOf(cause))}`;
}
