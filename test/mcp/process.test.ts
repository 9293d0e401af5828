import { spawn } from "node:child_process";
import { once } from "node:events";
import { createInterface } from "node:readline";
import { Client } from "@modelcontextprotocol/client";
import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";
import { describe, expect, it, onTestFinished, vi } from "vitest";
import { commandLine } from "../cli/support.ts";
import { localHub, MODEL, stall, WEIGHTS } from "../embedders/local-hub.ts";
import { inProject } from "../files.ts";
import { textsIn, toolsOf } from "./support.ts";

const MCP = ["--import", "tsx", inProject("src/hosts/cli/main.ts"), "mcp"];
const cwd = inProject(".");

describe("the MCP server's process", () => {
  it("shares a store with another, and neither loses a write", async () => {
    const { store, texts } = await commandLine();
    async function start(name: string) {
      const client = new Client({ name, version: "1" });
      const args = [...MCP, "--store", store, "--embedder", "none", "--judge", "none"];
      onTestFinished(() => client.close());
      await client.connect(new StdioClientTransport({ command: process.execPath, args, cwd }));
      const facts = Array.from({ length: 20 }, (_, n) => `I told ${name} fact ${n}.`);
      return { client, facts, ...toolsOf(client) };
    }
    const [one, two] = await Promise.all([start("desktop"), start("editor")]);
    const [id] = await Promise.all(
      [one, two].flatMap(({ facts, remember }) => facts.map((fact) => remember(fact))),
    );

    const query = '"desktop fact 0"';
    expect(textsIn(await one.call("recall", { query }))).toEqual([one.facts[0]]);
    await two.call("correct", { id, text: "I told nobody." });
    expect(textsIn(await one.call("recall", { query }))).toEqual([]);

    await Promise.all([one.client.close(), two.client.close()]);
    expect((await texts()).toSorted()).toEqual(
      ["I told nobody.", ...one.facts.slice(1), ...two.facts].toSorted(),
    );
  });

  it("writes only protocol, waits for no download, and exits when its input closes", async () => {
    const { store, folder } = await commandLine();
    const hub = await localHub();
    hub.faults.set(WEIGHTS, stall);
    const child = spawn(process.execPath, [...MCP, "--store", store, "--embedder", MODEL], {
      cwd,
      env: { ...process.env, ANNALS_MODEL_CACHE: folder },
      stdio: ["pipe", "pipe", "ignore"],
    });
    onTestFinished(() => void child.kill("SIGKILL"));
    const exited = once(child, "exit");
    const lines = createInterface(child.stdout)[Symbol.asyncIterator]();
    async function ask(id: number, method: string, params: object) {
      child.stdin.write(`${JSON.stringify({ jsonrpc: "2.0", id, method, params })}\n`);
      const reply = JSON.parse((await lines.next()).value);
      expect(reply).toMatchObject({ jsonrpc: "2.0", id });
      return reply.result;
    }

    const hello = { protocolVersion: "2024-11-05", capabilities: {} };
    const clientInfo = { name: "test", version: "1" };
    expect(await ask(1, "initialize", { ...hello, clientInfo })).toMatchObject(hello);
    child.stdin.write("not JSON\n{}\n");
    await ask(2, "tools/call", { name: "remember", arguments: { text: "My cat is grey." } });
    await vi.waitUntil(() => hub.requests.includes(WEIGHTS), { timeout: 60_000 });
    const { content } = await ask(3, "tools/call", { name: "recall", arguments: { query: "cat" } });
    expect(content[0].text).toMatch(/My cat is grey.*\nSearch by meaning was incomplete/);

    child.stdin.end();
    expect(await exited).toEqual([0, null]);
    expect((await lines.next()).done).toBe(true);
  });
});
