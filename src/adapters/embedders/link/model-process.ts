import { type ChildProcess, fork } from "node:child_process";
import process from "node:process";
import { fileURLToPath } from "node:url";
import { messageOf } from "../../../domain/errors.ts";
import type { Assignment, FromModel, ToModel } from "./protocol.ts";

interface Pending<Output> {
  resolve(output: Output): void;
  reject(cause: unknown): void;
}

/**
 * One model in a child process, which holds the host open only while a request is pending.
 *
 * A worker thread will not do: stopping one while onnxruntime-node is at work aborts the whole
 * host, and so does exiting.
 */
export class ModelProcess<Input, Output> {
  readonly #child: ChildProcess;
  readonly #exited: Promise<void>;
  readonly #pending = new Map<number, Pending<Output>>();
  #nextId = 0;
  #ended: Error | undefined;

  /** `entry` is a script that calls `serveModel`. */
  constructor(entry: URL, assignment: Assignment) {
    this.#child = start(entry);
    this.#child.on("message", (message: FromModel<Output>) => this.#receive(message));
    this.#exited = new Promise((resolve) => {
      this.#child.on("exit", (code, signal) => {
        this.#end(`its process stopped (${signal ?? `exit code ${code}`}). Try again.`);
        resolve();
      });
      this.#child.on("error", (cause) => {
        this.#end(couldNotStart(cause));
        resolve();
      });
    });
    this.#send({ type: "load", ...assignment });
    this.#holdHostWhileBusy();
  }

  get alive(): boolean {
    return !this.#ended;
  }

  async run(input: Input, signal: AbortSignal): Promise<Output> {
    signal.throwIfAborted();
    if (this.#ended) throw this.#ended;
    const id = this.#nextId++;
    const cancel = () => {
      this.#send({ type: "cancel", id });
      this.#pending.get(id)?.reject(signal.reason);
    };
    signal.addEventListener("abort", cancel);
    try {
      return await new Promise<Output>((resolve, reject) => {
        this.#pending.set(id, { resolve, reject });
        this.#holdHostWhileBusy();
        this.#send({ type: "run", id, input });
      });
    } finally {
      signal.removeEventListener("abort", cancel);
      this.#pending.delete(id);
      this.#holdHostWhileBusy();
    }
  }

  /** Rejects what is pending, and resolves once the process is gone. */
  stop(): Promise<void> {
    this.#end("its process was stopped.");
    return this.#exited;
  }

  /** On Deno, `ref` and `unref` throw for a process that never started. */
  get #started(): boolean {
    return this.#child.pid !== undefined;
  }

  #receive(message: FromModel<Output>): void {
    if (message.type === "unusable") this.#end(message.reason);
    else if (message.type === "done") this.#pending.get(message.id)?.resolve(message.output);
    else this.#pending.get(message.id)?.reject(new Error(message.reason));
  }

  #send(message: ToModel<Input>): void {
    // A send fails only when the process is going, and its exit says why.
    if (this.#child.connected) this.#child.send(message, () => {});
  }

  #end(reason: string): void {
    if (this.#ended) return;
    this.#ended = new Error(reason);
    for (const request of this.#pending.values()) request.reject(this.#ended);
    if (!this.#started) return;
    // Held until it has exited, or the host could end in the middle of `await stop()`.
    this.#child.ref();
    this.#child.kill("SIGKILL");
  }

  #holdHostWhileBusy(): void {
    if (this.#ended || !this.#started) return;
    for (const handle of [this.#child, this.#child.channel]) {
      if (this.#pending.size > 0) handle?.ref();
      else handle?.unref();
    }
  }
}

function start(entry: URL): ChildProcess {
  try {
    return fork(fileURLToPath(entry), {
      // The host's flags (--inspect-brk, --input-type, loaders) are not meant for this script.
      execArgv: [],
      env: { ...process.env, NODE_OPTIONS: "" },
      stdio: ["ignore", "ignore", "ignore", "ipc"],
      serialization: "advanced",
    });
  } catch (cause) {
    throw new Error(couldNotStart(cause), { cause });
  }
}

const couldNotStart = (cause: unknown) =>
  `its process could not start (${messageOf(cause)}). Allow this program to start one.`;
