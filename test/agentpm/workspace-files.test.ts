import { symlinkSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, it } from "vitest";
import { openWorkspace } from "../../src/agentpm.ts";
import { NOTEBOOK, writeFile } from "./packages.ts";
import { opened, routing, workspaceWith } from "./workspaces.ts";

const CONFIG = "agentpm.harness.json";
const launching = (fields: object) =>
  routing("memory", NOTEBOOK.name, { implementation: { type: "process", ...fields } });
const LAUNCH = "memory.runtimes.mine.implementation";
const MATCH = {
  match: { provider: "a", model: "b", dimensions: 3, normalized: true },
  embedding_provider: "a",
};
const binding = (entry: object) => ({ kind: "agent", bindings: { global: { memory: [entry] } } });

describe("a broken file", () => {
  it.each([
    [CONFIG, "version", { version: 2, novelty: true }],
    [CONFIG, "scope", { version: 1, scope: {} }],
    [CONFIG, "scopes.user", { version: 1, scopes: { user: "" } }],
    [CONFIG, `${LAUNCH}.command`, launching({})],
    [CONFIG, LAUNCH, launching({ type: "http" })],
    [CONFIG, `${LAUNCH}.cwd`, launching({ command: "x", cwd: "../elsewhere" })],
    [CONFIG, `${LAUNCH}.request_timeout_ms`, launching({ command: "x", request_timeout_ms: "5" })],
    [CONFIG, 'memory.packages["@a/b@1.0.0"]', routing("memory", "@a/b@1.0.0")],
    [
      CONFIG,
      "knowledge.embedding_matches[1]",
      { version: 1, knowledge: { embedding_matches: [MATCH, MATCH] } },
    ],
    ["agent.json", "kind", { kind: "memory" }],
    ["agent.json", "memory[0]", { kind: "agent", memory: ["notebook"] }],
    ["agent.json", "bindings.global.memory[0]", binding({ package: "@a/b" })],
    ["agent.json", "bindings.global.memory[0].space", binding({ package: "@a/b", space: [] })],
    ["agent.lock", "lockfile_version", {}],
    [
      "agent.lock",
      'packages["memory:@a/b@1.0.0"]',
      {
        lockfile_version: 3,
        packages: { "memory:@a/b@1.0.0": { kind: "Memory", name: "@a/b", version: "1.0.0" } },
      },
    ],
    [
      "agent.lock",
      "packages.a.version",
      { lockfile_version: 3, packages: { a: { kind: "memory", name: "a", version: ".." } } },
    ],
  ])("is named with its field: %s, %s", async (name, field, json) => {
    const root = await workspaceWith([], { [name]: json });
    const file = join(root, name);
    await expect(openWorkspace({ root })).rejects.toMatchObject({
      code: "invalid_input",
      message: expect.stringContaining(`${file}: ${field} `),
      details: { file, field },
    });
  });

  it.each([CONFIG, "agent.json", "agent.lock"])("is named with its line: %s", async (name) => {
    const root = await workspaceWith([]);
    writeFile(root, name, '{\n"a": 1,\n}');
    await expect(openWorkspace({ root })).rejects.toThrow(`${name} is not valid JSON at line 3`);
  });

  it("does not repeat a value that was put among the names of variables", async () => {
    const config = launching({ command: "x", env: ["KEY=hunter2"] });
    const { message } = await opened(await workspaceWith([]), { config }).catch((error) => error);
    expect(message).toContain(`${LAUNCH}.env`);
    expect(message).not.toContain("hunter2");
  });
});

describe("the config", () => {
  it("is read as Windows saves it, with the Harness's own settings", async () => {
    const root = await workspaceWith([NOTEBOOK]);
    const config = { version: 1, scopes: { user: "Åse", plot: "a" }, trace: { enabled: true } };
    writeFile(root, CONFIG, Buffer.from(`\uFEFF${JSON.stringify(config)}\r\n`, "utf16le"));
    const phase = await (await opened(root, { scopes: {} })).phase();
    const { record } = await phase.memory(NOTEBOOK.name).write("notes", { content: { text: "a" } });
    expect(record?.scope).toEqual({ user: "Åse" });
  });

  it("must exist if it is named", async () => {
    const root = await workspaceWith([]);
    await expect(opened(root, { config: join(root, "a.json") })).rejects.toThrow(
      "a.json is missing",
    );
  });

  it("is refused if it links out of the workspace, unless it is named", async () => {
    const outside = await workspaceWith([], { "a.json": { version: 1 } });
    const root = await workspaceWith([NOTEBOOK]);
    symlinkSync(join(outside, "a.json"), join(root, CONFIG));
    await expect(opened(root)).rejects.toThrow(`${CONFIG} leads out of ${root}`);
    expect((await (await opened(root, { config: join(root, CONFIG) })).preflight()).ok).toBe(true);
  });

  it("may not keep state among the packages", async () => {
    const root = await workspaceWith([NOTEBOOK]);
    const config = { version: 1, runtime: { state_dir: ".agentpm/state" } };
    await expect(opened(root, { config })).rejects.toThrow("runtime.state_dir is inside");
    await expect(opened(root, { store: join(root, ".agentpm/a") })).rejects.toThrow("is inside");
  });
});

describe("a package's version", () => {
  const manifest = { ...NOTEBOOK.manifest, version: "2.0.0" };
  const agent = (version: string) => ({ kind: "agent", memory: [`${NOTEBOOK.name}@${version}`] });
  const lock = (version: string) => ({
    lockfile_version: 3,
    packages: { key: { kind: "memory", name: NOTEBOOK.name, version } },
  });
  const because = (words: string) => ({ ready: false, reason: expect.stringContaining(words) });

  it.each([
    ["comes from the lock", { "agent.lock": lock("1.0.0") }, { ready: true, version: "1.0.0" }],
    ["comes from the agent", { "agent.json": agent("2.0") }, { ready: true, version: "2.0.0" }],
    ["is never guessed", {}, because("could be 1.0.0 or 2.0.0")],
    ["must be installed", { "agent.lock": lock("3.0.0") }, because("is not installed")],
    [
      "must agree",
      { "agent.json": agent("2.0.0"), "agent.lock": lock("1.0.0") },
      because("agent.lock has 1.0.0"),
    ],
  ])("%s", async (_, files, expected) => {
    const root = await workspaceWith(
      [NOTEBOOK, { ...NOTEBOOK, version: "2.0.0", manifest }],
      files,
    );
    expect((await (await opened(root)).preflight()).packages).toMatchObject([expected]);
  });
});

it.each([CONFIG, "agent.json", "agent.lock"])("refuses %s as a broken link", async (name) => {
  const root = await workspaceWith([NOTEBOOK]);
  symlinkSync("gone.json", join(root, name));
  await expect(opened(root)).rejects.toMatchObject({
    code: "invalid_input",
    message: expect.stringContaining(`${name} is a link to gone.json, which is missing`),
  });
});
