// Apart from test/cli/support.ts, which loads the whole engine.
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { PassThrough } from "node:stream";
import { onTestFinished } from "vitest";
import { inProject, scratchFolder } from "../files.ts";

export const launchOf = (command: string, args: string[], more = {}) => ({
  registryId: "mine",
  command,
  args,
  cwd: inProject("."),
  env: [],
  startupTimeoutMs: 100_000,
  requestTimeoutMs: 100_000,
  restart: { maxAttempts: 1, backoffMs: 0 },
  ...more,
});

export function closing<T extends { close(): Promise<void> }>(provider: T): T {
  onTestFinished(() => provider.close());
  return provider;
}

export const ID = { package: "@acme/notes", package_version: "1.0.0" };
export const NOW = "2026-03-01T09:00:00+00:00";
export const COUNT = { ...ID, now: NOW, space: "notes", scope: { user: "u1" } };

export const DESCRIPTOR = {
  space_models: ["collection"],
  retrieval_modes: ["key"],
  retention_actions: [],
  constraints: [],
  capacity: false,
  durable_trigger_state: true,
  atomic_batches: true,
};

/** A host's end of a provider that runs in this process. */
export function converse(service: string, serve: (streams) => Promise<unknown>) {
  const [input, output, log] = [new PassThrough(), new PassThrough(), new PassThrough()];
  let logged = "";
  log.on("data", (text) => (logged += text));
  const served = serve({ input, output, log });
  const lines = createInterface({ input: output })[Symbol.asyncIterator]();
  const end = () => (input.end(), served);
  onTestFinished(async () => {
    await end();
  });
  const frame = async (fields: object) => {
    const head = { protocol: "agentpm-service", version: 1, service, id: "1" };
    input.write(`${JSON.stringify({ ...head, ...fields })}\n`);
    return JSON.parse((await lines.next()).value);
  };
  return {
    input,
    logged: () => logged,
    end,
    frame,
    async initialize(roleData = {}) {
      const payload = { role: service, registry_id: "mine", protocol_version: 1, ...roleData };
      return (await frame({ kind: "initialize", method: "initialize", payload })).result;
    },
    request: async (method: string, payload: object) =>
      (await frame({ kind: "request", method, payload })).result,
  };
}

/** The arguments of `unruly.mjs`, and what its runs have noted under a key. */
export async function unruly(...handshakes: string[]) {
  const journal = join(await scratchFolder(), "journal");
  writeFileSync(journal, "");
  const noted = (key: string) =>
    readFileSync(journal, "utf8")
      .split("\n")
      .flatMap((line) => (line ? (JSON.parse(line)[key] ?? []) : []));
  return { args: [inProject("test/providers/unruly.mjs"), journal, ...handshakes], noted };
}

/** An orphan that no one has reaped yet is not running. */
export function isRunning(pid: number): boolean {
  try {
    process.kill(pid, 0);
    return process.platform !== "linux" || !/\) Z /.test(readFileSync(`/proc/${pid}/stat`, "utf8"));
  } catch {
    return false;
  }
}
