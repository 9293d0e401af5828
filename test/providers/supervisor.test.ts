import { realpathSync } from "node:fs";
import { describe, expect, it, onTestFinished, vi } from "vitest";
import { processMemory } from "../../src/agentpm/providers.ts";
import { scratchFolder } from "../files.ts";
import { closing, COUNT, isRunning, launchOf, unruly } from "./support.ts";

const FAILED = "memory_runtime_failed";
const MALFORMED = "malformed_memory_runtime_response";
const restarts = (maxAttempts: number) => ({ restart: { maxAttempts, backoffMs: 0 } });
const failure = (text: string, wireCode = FAILED) => ({
  code: "provider_failed",
  message: expect.stringContaining(text),
  details: { provider: "mine", wireCode },
});

async function supervised(settings = {}, ...handshakes: string[]) {
  const { args, noted } = await unruly(...handshakes);
  const memory = closing(processMemory(launchOf(process.execPath, args, settings)));
  const ask = (space: string) => memory.count({ ...COUNT, space });
  return { memory, ask, noted, running: () => noted("started").filter(isRunning) };
}

async function ready(settings = {}, ...handshakes: string[]) {
  const provider = await supervised(settings, ...handshakes);
  await provider.memory.initialize([]);
  return provider;
}

describe("a request that breaks its provider", () => {
  const impatient = { requestTimeoutMs: 200 };

  it.each([
    ["die", "exited with code 3", FAILED, {}],
    ["die mid-frame", "which is no frame", FAILED, {}],
    ["rubbish", 'printed "Listening!" on stdout', FAILED, {}],
    ["blank", 'printed "" on stdout', FAILED, {}],
    ["version 2", "frame.version should be 1", FAILED, {}],
    ["endless line", "printed a line of over", FAILED, {}],
    ["error frame", "disk_full: No room.", "disk_full", {}],
    ["hang", "did not answer count within 200 ms", FAILED, impatient],
    ["wrong id", "did not answer count within 200 ms", FAILED, impatient],
    ["endless frames", "did not answer count within 200 ms", FAILED, impatient],
  ])("fails once the process can write no more: %s", async (how, text, code, settings) => {
    const { ask, running } = await ready({ ...settings, ...restarts(0) });
    await expect(ask(how)).rejects.toMatchObject(failure(text, code));
    expect(running()).toEqual([]);
  });

  it("quotes the provider's stderr, made safe for a terminal", async () => {
    const { ask } = await ready(restarts(0));
    await expect(ask("die")).rejects.toMatchObject({
      message: expect.stringContaining("Its last stderr: \\u001b[31mout of cheese"),
      details: { stderr: "\\u001b[31mout of cheese" },
    });
  });
});

describe("a provider that keeps running", () => {
  it("has its bad answers and refusals told apart", async () => {
    const { ask, noted } = await ready();
    await expect(ask("wrong echo")).rejects.toMatchObject(failure("result.space", MALFORMED));
    await expect(ask("wrong count")).rejects.toMatchObject(failure("result.count", MALFORMED));
    await expect(ask("no reason")).rejects.toMatchObject(failure("result.error", MALFORMED));
    await expect(ask("refuse")).rejects.toMatchObject(failure("No room.", "disk_full"));
    await expect(ask("full")).rejects.toMatchObject({ code: "capacity_exceeded" });
    expect(noted("started")).toHaveLength(1);
  });

  it("may send events and other ids, and flood stderr", async () => {
    const log: string[] = [];
    const { ask } = await ready({ onLog: (line: string) => log.push(line) });
    expect([await ask("event"), await ask("noisy")]).toEqual([{ count: 7 }, { count: 7 }]);
    await vi.waitFor(() => expect(log).toEqual(["x".repeat(2000), "working"]), 30_000);
  });

  it("is given one request at a time", async () => {
    const { ask, noted } = await ready();
    const [, answeredBefore] = await Promise.all([
      ask("slow"),
      ask("notes").then(() => noted("answered")),
    ]);
    expect(answeredBefore).toEqual(["memory-mine-2"]);
  });

  it("is sent nothing that the protocol does not allow", async () => {
    const { memory, noted } = await ready();
    await expect(memory.count({ ...COUNT, now: "soon" })).rejects.toMatchObject({
      code: "invalid_input",
      message: expect.stringContaining("request.now"),
    });
    expect(noted("asked")).toEqual([]);
  });
});

describe("restarts", () => {
  it("serve the requests that were waiting, and never repeat the one that failed", async () => {
    const { ask, noted } = await ready();
    const [died, waited] = await Promise.allSettled([ask("die"), ask("notes")]);
    expect(died).toMatchObject({ reason: failure("It is being restarted") });
    expect(waited).toMatchObject({ value: { count: 7 } });
    expect(noted("asked")).toEqual(["die", "notes"]);
  });

  it.each([0, 2])("stop after %i in a row", async (attempts) => {
    const { ask, noted, running } = await ready(restarts(attempts));
    for (let run = 0; run <= attempts; run++) await expect(ask("die")).rejects.toThrow("exited");
    await expect(ask("notes")).rejects.toMatchObject(failure("It is unavailable"));
    expect(noted("started")).toHaveLength(attempts + 1);
    expect(running()).toEqual([]);
  });

  it("are given back by an answer", async () => {
    const { ask } = await ready(restarts(1));
    for (let round = 0; round < 2; round++) {
      await expect(ask("die")).rejects.toThrow("exited");
      expect(await ask("notes")).toEqual({ count: 7 });
    }
  });

  it("wait for the backoff, which closing cuts short", async () => {
    const { memory, ask, noted } = await ready({ restart: { maxAttempts: 1, backoffMs: 2 ** 40 } });
    await expect(ask("die")).rejects.toThrow("exited");
    const waiting = ask("notes").catch((error) => error);
    await memory.close();
    expect(await waiting).toMatchObject({ code: "closed" });
    expect(noted("started")).toHaveLength(1);
  });

  it("refuse a provider that comes back without a package", async () => {
    const { ask, noted } = await ready(restarts(5), "well", "attests nothing");
    await expect(ask("die")).rejects.toThrow("exited");
    await expect(ask("notes")).rejects.toMatchObject(failure("no longer attests @acme/notes"));
    expect(noted("asked")).toEqual(["die"]);
  });
});

describe("the handshake", () => {
  it.each([
    ["not ready", "is not ready: No database.", FAILED],
    ["wrong name", "result.registry_id", MALFORMED],
    ["unknown mode", "descriptor.retrieval_modes", MALFORMED],
  ])("is not tried again after a refusal: %s", async (how, text, code) => {
    const { memory, noted, running } = await supervised(restarts(5), how);
    await expect(memory.initialize([])).rejects.toMatchObject(failure(text, code));
    expect(noted("started")).toHaveLength(1);
    expect(running()).toEqual([]);
  });

  it("is tried again after a fault", async () => {
    const { memory } = await supervised(restarts(2), "die", "rubbish");
    expect((await memory.initialize([])).packages).toMatchObject([{ ready: true }]);
  });

  it("has a time limit of its own", async () => {
    const { memory, running } = await supervised({ startupTimeoutMs: 200, ...restarts(0) }, "hang");
    await expect(memory.initialize([])).rejects.toMatchObject(failure("handshake within 200 ms"));
    expect(running()).toEqual([]);
  });

  it.each([
    [{ command: "./no-such-provider" }, 'there is no command "./no-such-provider"'],
    [{ cwd: "/no/such/folder" }, 'its folder "/no/such/folder" does not exist'],
    [{ args: ["\0"] }, "could not start"],
  ])("says why %j does not start", async (settings, text) => {
    const { memory } = await supervised(settings);
    await expect(memory.initialize([])).rejects.toMatchObject(failure(text));
  });

  it("comes before any request", async () => {
    const { ask } = await supervised();
    await expect(ask("notes")).rejects.toThrow("Initialize it first");
  });
});

it("gives a provider its folder, the named variables and the baseline, and no others", async () => {
  onTestFinished(() => void vi.unstubAllEnvs());
  vi.stubEnv("NAMED", "yes").stubEnv("UNNAMED", "no");
  const cwd = realpathSync(await scratchFolder());
  const { noted } = await ready({ cwd, env: ["NAMED", "UNSET"] });
  const [env] = noted("env");
  // macOS adds the last to every process.
  const baseline = /^(PATH|HOME|USERPROFILE|TMPDIR|TE?MP|PATHEXT|SYSTEM(ROOT|DRIVE)|__CF_.*)$/;
  expect(Object.keys(env).filter((name) => !baseline.test(name))).toEqual(["NAMED"]);
  expect(env).toMatchObject({ NAMED: "yes", PATH: process.env.PATH });
  expect(noted("cwd")).toEqual([cwd]);
});

describe("closing", () => {
  it("lets the provider end by itself, and refuses what follows", async () => {
    const { memory, ask, noted, running } = await ready();
    await memory.close();
    expect(noted("ended")).toEqual(noted("started"));
    expect(running()).toEqual([]);
    await expect(ask("notes")).rejects.toMatchObject({ code: "closed" });
    await expect(memory.initialize([])).rejects.toMatchObject({ code: "closed" });
  });

  it("kills a provider that will not end, and what it started", async () => {
    const { memory, ask, noted, running } = await ready({}, "stubborn");
    const pending = ask("hang").catch((error) => error);
    expect(noted("spawned").filter(isRunning)).toHaveLength(1);
    await memory.close();
    expect(await pending).toMatchObject({ code: "closed" });
    expect(running()).toEqual([]);
    await vi.waitFor(() => expect(noted("spawned").filter(isRunning)).toEqual([]), 30_000);
  });
});
