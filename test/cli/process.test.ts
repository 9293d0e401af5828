import { spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { text } from "node:stream/consumers";
import { build } from "esbuild";
import { describe, expect, it, onTestFinished, vi } from "vitest";
import { NOTEBOOK } from "../agentpm/packages.ts";
import { routing, stubProcess, workspaceWith } from "../agentpm/workspaces.ts";
import { inProject } from "../files.ts";
import { commandLine } from "./support.ts";

const MAIN = inProject("src/hosts/cli/main.ts");

function start(store: string, ...argv: string[]) {
  const child = spawn(process.execPath, ["--import", "tsx", MAIN, ...argv], {
    cwd: inProject("."),
    env: { ...process.env, ANNALS_STORE: store, ANNALS_EMBEDDER: "none", NODE_NO_WARNINGS: "1" },
  });
  onTestFinished(() => void child.kill("SIGKILL"));
  const ended = Promise.all([once(child, "exit"), text(child.stderr)]);
  return { child, ended: ended.then(([[code], stderr]) => ({ code, stderr })) };
}

describe("the process", () => {
  it("exits by itself, with the command's code", async () => {
    const { store, texts } = await commandLine();
    expect((await start(store, "remember", "Likes tea").ended).code).toBe(0);
    expect(await texts()).toEqual(["Likes tea"]);
    expect(await start(store, "get", "nope").ended).toEqual({
      code: 1,
      stderr: 'error: No memory in this scope has the id "nope".\n',
    });
  });

  it("ends cleanly on Ctrl-C, even while it waits for input", async () => {
    const { store } = await commandLine();
    const { child, ended } = start(store, "import", "-");
    await vi.waitUntil(() => existsSync(`${store}/memory.sqlite3-wal`), { timeout: 60_000 });
    child.kill("SIGINT");
    expect(await ended).toEqual({
      code: 130,
      stderr: expect.stringMatching(/the next run carries on\.\n$/),
    });
  });

  it.each(["SIGTERM", "SIGHUP"] as const)("stops a hung provider on %s", async (signal) => {
    const hang = 'fs.writeFileSync("pid", String(process.pid)); setTimeout(() => {}, 60_000)';
    const provider = stubProcess("", { args: ["-e", hang] });
    const root = await workspaceWith([NOTEBOOK], {
      "agentpm.harness.json": routing("memory", NOTEBOOK.name, provider),
    });
    const { child, ended } = start("", "memory", "preflight", "--workspace", root);
    const file = join(root, "pid");
    const pid = await vi.waitUntil(() => existsSync(file) && Number(readFileSync(file, "utf8")), {
      timeout: 60_000,
    });
    child.kill(signal);
    expect((await ended).code).toBe(130);
    expect(() => process.kill(pid, 0)).toThrow("ESRCH");
  });

  it("is quiet when its reader has gone", async () => {
    const { store, json } = await commandLine();
    await json("remember", "Likes tea");
    const { child, ended } = start(store, "export");
    child.stdout.destroy();
    expect(await ended).toEqual({ code: 0, stderr: "" });
  });

  it("loads nothing but its own modules and commander before a command runs", async () => {
    const { metafile } = await build({
      entryPoints: [MAIN],
      absWorkingDir: inProject("."),
      bundle: true,
      write: false,
      metafile: true,
      format: "esm",
      platform: "node",
      packages: "external",
    });
    const loaded = new Set(["src/hosts/cli/main.ts"]);
    for (const path of loaded) {
      for (const next of metafile.inputs[path]?.imports ?? []) {
        if (next.kind === "import-statement") loaded.add(next.path);
      }
    }
    expect([...loaded].filter((path) => !/^(src\/hosts\/cli\/|node:)/.test(path))).toEqual([
      "commander",
    ]);
  });
});
