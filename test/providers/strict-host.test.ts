import { expect, it } from "vitest";
import { StrictHost } from "../../src/testing/strict-host.ts";
import { strictMemory } from "../../src/testing/strict-host/memory.ts";
import { closing, COUNT, isRunning, unruly } from "./support.ts";

async function strict(settings = {}, ...handshakes: string[]) {
  const { args, noted } = await unruly(...handshakes);
  const launch = { command: process.execPath, args, startupTimeoutMs: 100_000, ...settings };
  const host = closing(new StrictHost("memory", launch));
  const ask = (space: string) => host.request("count", { request: { ...COUNT, space } });
  return { host, ask, noted, launch };
}

it("restarts after each kind of failed request, and never gives an attempt back", async () => {
  const { host, ask, noted } = await strict({ restart: { maxAttempts: 3, backoffMs: 0 } });
  await host.initialize();
  for (const [how, text] of [
    ["blank", "which is no frame"],
    ["event", '"kind":"event"'],
    ["die", "exited"],
    ["error frame", "disk_full"],
  ]) {
    await expect(ask(how)).rejects.toThrow(text);
    expect(await ask("notes")).toMatchObject({ count: 7 });
  }
  expect(noted("started")).toHaveLength(4);
  await host.close();
  expect(noted("started").filter(isRunning)).toEqual([]);
  expect(noted("ended")).toEqual([]);
});

it("goes on reading a provider that it left running after a timeout", async () => {
  const restart = { maxAttempts: 0, backoffMs: 0 };
  const { host, ask } = await strict({ requestTimeoutMs: 1000, restart });
  await host.initialize();
  await expect(ask("hang")).rejects.toThrow("did not answer count within 1000 ms");
  expect(await ask("notes")).toMatchObject({ count: 7 });
});

it("refuses a handshake that is not ready or is another's, and a request before one", async () => {
  const { host, ask } = await strict({}, "not ready", "wrong name");
  await expect(ask("notes")).rejects.toThrow("Initialize it first");
  await expect(host.initialize()).rejects.toThrow("No database.");
  await expect(host.initialize()).rejects.toThrow("registry_id");
});

it("refuses a memory result that the Harness could not parse", async () => {
  const memory = closing(strictMemory((await strict()).launch));
  await memory.initialize([]);
  for (const space of ["wrong echo", "no reason"])
    await expect(memory.count({ ...COUNT, space })).rejects.toMatchObject({
      code: "malformed_memory_runtime_response",
    });
});
