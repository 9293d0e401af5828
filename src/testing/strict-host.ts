/**
 * A host that is as unforgiving as the AgentPM Harness, for testing providers. It shares no code
 * with Annals's own host, so that a mistake made on both sides of the wire still shows.
 */
import { type ChildProcessWithoutNullStreams, spawn } from "node:child_process";
import process from "node:process";
import { createInterface } from "node:readline";
import { setTimeout as sleep } from "node:timers/promises";

const KINDS = new Set(["initialize", "initialized", "request", "response", "event", "error"]);
const SERVICES = new Set(["memory", "knowledge", "embedding"]);
const BASELINE = ["PATH", "HOME", "TMPDIR", "USERPROFILE", "TEMP", "SYSTEMROOT"];

export interface StrictLaunch {
  readonly command: string;
  readonly args?: readonly string[];
  readonly cwd?: string;
  /** Names and values, given on top of PATH and the home and temporary folders. */
  readonly env?: Readonly<Record<string, string>>;
  readonly registryId?: string;
  readonly startupTimeoutMs?: number;
  readonly requestTimeoutMs?: number;
  readonly restart?: { readonly maxAttempts: number; readonly backoffMs: number };
}

export type Fields = Readonly<Record<string, unknown>>;

export const isObject = (value: unknown): value is Fields =>
  typeof value === "object" && value !== null && !Array.isArray(value);

/**
 * Drives one provider's process, frame by frame.
 *
 * @example
 * const host = new StrictHost("embedding", { command: "./my-provider" });
 * const { embedding_spaces } = await host.initialize();
 * await host.close();
 */
export class StrictHost {
  readonly registryId: string;
  readonly #service: string;
  readonly #launch: StrictLaunch;
  #child!: ChildProcessWithoutNullStreams;
  #lines!: AsyncIterator<string>;
  #nextLine: Promise<IteratorResult<string>> | undefined;
  #gone: Promise<unknown> | undefined;
  #stderr = "";
  #roleData: object = {};
  #sent = 0;
  #attempts = 0;
  #turn: Promise<unknown> = Promise.resolve();

  constructor(service: "memory" | "knowledge" | "embedding", launch: StrictLaunch) {
    this.registryId = launch.registryId ?? "under-test";
    this.#service = service;
    this.#launch = launch;
  }

  /** Starts the provider, and resolves to the result of its handshake. */
  async initialize(roleData: object = {}): Promise<Fields> {
    await this.close();
    this.#roleData = roleData;
    const { command, args = [], cwd, env, startupTimeoutMs = 15_000 } = this.#launch;
    const baseline = Object.fromEntries(BASELINE.map((name) => [name, process.env[name]]));
    const child = (this.#child = spawn(command, args, { cwd, env: { ...baseline, ...env } }));
    const note = (text: unknown) => (this.#stderr = `${this.#stderr}${String(text)}`.slice(-2000));
    this.#gone = new Promise((resolve) => child.on("exit", resolve).on("error", resolve));
    child.on("error", note).stderr.on("data", note);
    child.stdin.on("error", () => {});
    this.#lines = createInterface({ input: child.stdout })[Symbol.asyncIterator]();
    this.#nextLine = undefined;

    const identity = { role: this.#service, registry_id: this.registryId, protocol_version: 1 };
    const payload = { ...identity, ...roleData };
    const result = await this.#exchange("initialize", "initialize", payload, startupTimeoutMs);
    if (!isObject(result) || result.ready === false)
      throw new Error(`The provider is not ready: ${JSON.stringify(result)}`);
    const echoed = { memory: Object.keys(identity), knowledge: ["registry_id"] }[this.#service];
    for (const field of echoed ?? []) {
      if ((result[field] ?? (identity as Fields)[field]) !== (identity as Fields)[field])
        throw new Error(`The handshake's ${field} is not the one that was sent.`);
    }
    return result;
  }

  /** A failed request restarts the provider while attempts remain. They are never given back. */
  request(method: string, payload: unknown): Promise<unknown> {
    const { requestTimeoutMs = 120_000, restart = { maxAttempts: 1, backoffMs: 250 } } =
      this.#launch;
    const answer = this.#turn.then(async () => {
      if (!this.#gone) throw new Error("The provider has not started. Initialize it first.");
      try {
        return await this.#exchange("request", method, payload, requestTimeoutMs);
      } catch (error) {
        if (this.#attempts++ < restart.maxAttempts) {
          await this.close();
          await sleep(restart.backoffMs);
          await this.initialize(this.#roleData).catch(() => undefined);
        }
        throw error;
      }
    });
    this.#turn = answer.catch(() => undefined);
    return answer;
  }

  /** Kills the provider outright: the protocol has no shutdown. */
  async close(): Promise<void> {
    if (!this.#gone) return;
    this.#child.kill("SIGKILL");
    await this.#gone;
    for (const pipe of this.#child.stdio) pipe?.destroy();
  }

  async #exchange(kind: string, method: string, payload: unknown, timeoutMs: number) {
    const id = `${this.#service}-${this.registryId}-${++this.#sent}`;
    const frame = { protocol: "agentpm-service", version: 1, kind, id, service: this.#service };
    this.#child.stdin.write(`${JSON.stringify({ ...frame, method, payload })}\n`);
    const waiting = new AbortController();
    const late = sleep(timeoutMs, undefined, { signal: waiting.signal }).then(() => {
      throw this.#failure(`did not answer ${method} within ${timeoutMs} ms`);
    });
    return this.#answerTo(id, late).finally(() => waiting.abort());
  }

  async #answerTo(id: string, late: Promise<never>): Promise<unknown> {
    for (;;) {
      // A line that comes after a timeout is left for the next request to read.
      const line = await Promise.race([late, (this.#nextLine ??= this.#lines.next())]);
      this.#nextLine = undefined;
      if (line.done) throw this.#failure("exited");
      const frame = frameIn(line.value);
      if (!frame) throw this.#failure(`printed ${JSON.stringify(line.value)}, which is no frame`);
      if (frame.id !== id) continue;
      if (frame.kind === "initialized" || frame.kind === "response")
        return frame.result ?? frame.payload;
      throw this.#failure(`answered with ${line.value}`);
    }
  }

  #failure(what: string): Error {
    return new Error(`The provider ${what}. Its stderr: ${JSON.stringify(this.#stderr)}`);
  }
}

function frameIn(line: string): Fields | undefined {
  try {
    const frame = JSON.parse(line) as Fields;
    const isValid =
      frame.protocol === "agentpm-service" &&
      frame.version === 1 &&
      KINDS.has(frame.kind as string) &&
      SERVICES.has(frame.service as string) &&
      typeof (frame.id ?? "") === "string";
    return isValid ? frame : undefined;
  } catch {
    return undefined;
  }
}
