/** `annals/provider`, frame by frame. */
import { spawnSync } from "node:child_process";
import { describe, expect, it, vi } from "vitest";
import {
  AnnalsError,
  scopeColumns,
  serveEmbeddings,
  serveMemory,
} from "../../src/hosts/provider/index.ts";
import { inProject } from "../files.ts";
import { converse, COUNT, DESCRIPTOR, ID, NOW } from "./support.ts";

const packages = [{ package: ID.package, version: "1.0.0", ready: true }];

function memory(methods = {}, options = {}) {
  const runtime = {
    initialize: async () => ({ descriptor: DESCRIPTOR, packages }),
    count: async () => ({ count: 2 }),
    ...methods,
  };
  return converse("memory", (streams) => serveMemory(runtime, { ...streams, ...options }));
}

describe("serveMemory", () => {
  it("repeats its identity, and puts the descriptor where old and new hosts look", async () => {
    expect(await memory().initialize()).toEqual({
      ready: true,
      role: "memory",
      registry_id: "mine",
      protocol_version: 1,
      capabilities: { ...DESCRIPTOR, descriptor: DESCRIPTOR, packages },
      packages,
    });
  });

  it("is not ready when its runtime cannot start, and says why", async () => {
    const host = memory({ initialize: () => Promise.reject(new Error("No database.")) });
    expect(await host.initialize()).toMatchObject({ ready: false, reason: "No database." });
    expect(host.logged()).toContain("No database.");
    expect(await host.request("count", { request: COUNT })).toMatchObject({ ok: false });
  });

  it.each([
    [new AnnalsError("not_found", "Oh."), "not_found", false],
    [Object.assign(new Error("Oh."), { code: "quota", retryable: true }), "quota", true],
    [Object.assign(new Error("Oh."), { code: "ENOENT" }), "memory_runtime_failed", false],
    ["Oh.", "memory_runtime_failed", false],
  ])(
    "answers what is thrown with a response that a host can parse (%#)",
    async (thrown, code, retryable) => {
      const host = memory({ count: () => Promise.reject(thrown) });
      await host.initialize();
      const request = { kind: "request", id: "7", method: "count", payload: { request: COUNT } };
      expect(await host.frame(request)).toMatchObject({
        kind: "response",
        id: "7",
        result: {
          ok: false,
          ...ID,
          space: "notes",
          count: 0,
          error: { code, message: "Oh.", retryable },
        },
      });
    },
  );

  it("names what is wrong with a request, and goes on", async () => {
    const host = memory({ count: async ({ space }) => ({ count: space === "big" ? 2n : 2 }) });
    await host.initialize();
    const errorOf = async (method, more = {}) =>
      (await host.request(method, { request: { ...COUNT, ...more } })).error;
    expect(await errorOf("toString")).toMatchObject({ code: "unsupported" });
    expect((await errorOf("count", { scope: 1 })).message).toContain("request.scope");
    expect((await errorOf("count", { space: "big" })).message).toContain("BigInt");
    expect(await errorOf("count", { record_type: null, unknown: 1 })).toBeUndefined();
  });

  it("answers a line that is no frame only if someone waits for it", async () => {
    const host = memory();
    host.input.write("\nhello\n");
    for (const wrong of [{ version: 2 }, { service: "knowledge" }])
      expect(await host.frame({ kind: "request", ...wrong })).toMatchObject({
        kind: "error",
        error: { code: "invalid_frame" },
      });
    expect(host.logged()).toContain("it is not JSON");
  });

  it("reads a frame that is split inside a character", async () => {
    const count = vi.fn(async () => ({ count: 2 }));
    const host = memory({ count });
    await host.initialize();
    const request = { ...COUNT, scope: { user: "Åse 🌱" } };
    const head = { protocol: "agentpm-service", version: 1, service: "memory", kind: "request" };
    const line = JSON.stringify({ ...head, method: "count", payload: { request } });
    for (const byte of Buffer.from(`${line}\r\n`)) {
      host.input.write(Buffer.of(byte));
      await new Promise(setImmediate);
    }
    await host.end();
    expect(count).toHaveBeenCalledExactlyOnceWith(request);
  });

  it("returns state in the spelling that hosts expect, with its revision", async () => {
    let kept = null;
    const host = memory({
      storeOperationState: async (_, state) => void (kept = state),
      loadOperationState: async () => ({ state: kept, annals_revision: "r1" }),
    });
    await host.initialize();
    const about = { ...ID, operation: "tidy", scope: COUNT.scope };
    const request = { ...about, now: NOW };
    const state = { ...about, trigger_type: "interval", armed: true, updated_at: NOW };
    await host.request("store_operation_state", { request, state });
    expect(await host.request("load_operation_state", { request })).toMatchObject({
      ok: true,
      annals_revision: "r1",
      state: { ...state, ...scopeColumns(COUNT.scope) },
    });
  });

  it("answers the request in hand before it stops, and then closes its runtime", async () => {
    const [stopping, close] = [new AbortController(), vi.fn()];
    const count = async () => (stopping.abort(), { count: close.mock.calls.length });
    const host = memory({ count, close }, { signal: stopping.signal });
    await host.initialize();
    expect(await host.request("count", { request: COUNT })).toMatchObject({ ok: true, count: 0 });
    await host.end();
    expect(close).toHaveBeenCalledOnce();
  });
});

describe("serveEmbeddings", () => {
  const space = { provider: "garden", model: "two-axes", dimensions: 2, normalized: true };
  const serving = (embed, spaces = [space]) =>
    converse("embedding", (streams) =>
      serveEmbeddings({ initialize: async () => ({ embedding_spaces: spaces }), embed }, streams),
    );

  it("serves a space under the host's id too, and no space that it did not advertise", async () => {
    const embed = vi.fn(async () => Float32Array.of(0, 1));
    const host = serving(embed);
    const alias = { ...space, provider: "mine" };
    expect((await host.initialize()).embedding_spaces).toEqual([space, alias]);
    expect((await host.request("embed", { ...alias, text: "a" })).vector).toEqual([0, 1]);
    expect((await host.request("embed", { ...space, model: "b", text: "a" })).error).toMatchObject({
      code: "embedding_space_mismatch",
      message: expect.stringContaining("Ask for garden two-axes (2 dimensions, normalized)"),
    });
    expect(embed).toHaveBeenCalledExactlyOnceWith({ ...space, text: "a" });
  });

  it.each([
    [[], "0 dimensions"],
    [[1, Number.NaN], "vector.1"],
    [[3, 4], "norm is 5.000"],
  ])("does not pass on the vector %j", async (vector, problem) => {
    const host = serving(async () => vector);
    await host.initialize();
    expect(await host.request("embed", { ...space, text: "a" })).toMatchObject({
      ok: false,
      error: { code: "malformed_embedding_response", message: expect.stringContaining(problem) },
    });
  });

  it("is not ready without a space", async () => {
    expect(await serving(vi.fn(), []).initialize()).toMatchObject({ ready: false });
  });
});

it("keeps stdout for frames, and exits 0 at the end of its input with a timer still set", () => {
  const head = { protocol: "agentpm-service", version: 1, service: "model" };
  const request = { system: "", prompt: "linger", schema: {} };
  const input = [
    { ...head, id: "1", kind: "initialize" },
    { ...head, id: "2", kind: "request", method: "generate", payload: { request } },
  ].map((frame) => JSON.stringify(frame));
  const { status, stdout, stderr } = spawnSync(
    process.execPath,
    ["--import", "tsx", "test/providers/own.ts"],
    { cwd: inProject("."), input: input.join("\n"), encoding: "utf8", timeout: 100_000 },
  );
  expect({ status, stderr }).toEqual({ status: 0, stderr: "thinking\nclosed\n" });
  expect(JSON.parse(`[${stdout.trimEnd().replaceAll("\n", ",")}]`)).toMatchObject([
    { ...head, id: "1", kind: "initialized", result: { ready: true } },
    { ...head, id: "2", kind: "response", result: { ok: true, reply: { prompt: "linger" } } },
  ]);
});
