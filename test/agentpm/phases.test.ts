import { readdirSync, readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, it, onTestFinished, vi } from "vitest";
import { ALLOTMENT, ALMANAC, HANDBOOK, install, NOTEBOOK, writeFile } from "./packages.ts";
import { AGENT, joinTexts, opened, snapshotOf, workspaceWith } from "./workspaces.ts";

const NOT_BOUND = expect.objectContaining({ code: "not_bound" });
const note = (text: string, more = {}) => ({ content: { text, ...more } });

const withAgent = async (agent: object = AGENT) =>
  opened(await workspaceWith([ALLOTMENT, NOTEBOOK, HANDBOOK], { "agent.json": agent }), {
    generate: joinTexts,
  });

describe("a phase", () => {
  it("reaches the global bindings and its own, and nothing else", async () => {
    const workspace = await withAgent();
    const [review, study] = [await workspace.phase("review"), await workspace.phase("study")];
    expect(await review.memory(ALLOTMENT.name).count("season")).toBe(0);
    expect(() => review.memory(NOTEBOOK.name)).toThrow("It is bound to the phase study.");
    expect(() => review.knowledge(HANDBOOK.name)).toThrow(NOT_BOUND);
    expect(() => review.memory("@garden/typo")).toThrow("has @garden/allotment, @garden/notebook.");

    const memory = study.memory(ALLOTMENT.name);
    expect(await memory.count("visits")).toBe(0);
    for (const reach of [
      () => memory.read("season"),
      () => memory.count("season"),
      () => memory.write("season", note("a")),
      () => memory.export({ spaces: ["season"] }),
      () => memory.run("clear_plot"),
    ])
      await expect(reach()).rejects.toEqual(NOT_BOUND);
  });

  it("runs only the operations that are bound to it, and those that are due as it starts", async () => {
    const workspace = await withAgent();
    const memory = (await workspace.phase()).memory(ALLOTMENT.name);
    for (const text of "abc")
      expect((await memory.write("visits", note(text))).operations).toEqual([]);
    expect((await workspace.phase("review", { runDue: false })).operations).toEqual([]);

    const review = await workspace.phase("review");
    expect(review.operations).toMatchObject([
      { operation: "summarise_visits", status: "completed" },
    ]);
    expect((await review.memory(ALLOTMENT.name).read("season")).records).toMatchObject([
      note("a+b+c"),
    ]);
    expect((await memory.export()).records).toEqual([]);
  });

  it("has every space and no operation if the agent has no bindings", async () => {
    const workspace = await withAgent({ kind: "agent", memory: [ALLOTMENT.name] });
    const { packages } = await workspace.preflight();
    expect(packages).toMatchObject([{ spaces: { length: 3 }, operations: [] }]);
  });

  it("is refused once its workspace is closed", async () => {
    const workspace = await withAgent();
    const memory = (await workspace.phase()).memory(ALLOTMENT.name);
    await workspace.close();
    await expect(memory.count("visits")).rejects.toMatchObject({ code: "closed" });
  });
});

describe("scope values", () => {
  it("come from the phase, then the workspace, then the config", async () => {
    const config = { version: 1, scopes: { user: "config", plot: "config" } };
    const root = await workspaceWith([NOTEBOOK]);
    const workspace = await opened(root, { config, scopes: { user: "workspace" } });
    for (const [scopes, scope] of [
      [{}, { user: "workspace", plot: "config" }],
      [{ user: "phase" }, { user: "phase", plot: "config" }],
    ]) {
      const memory = (await workspace.phase(undefined, { scopes })).memory(NOTEBOOK.name);
      await memory.write("diary", note("a"));
      expect((await memory.read("diary")).records).toMatchObject([{ scope }]);
    }
  });

  it("have no default, and hold back only the spaces that need them", async () => {
    const workspace = await opened(await workspaceWith([NOTEBOOK]), { scopes: { user: "ana" } });
    expect(await workspace.preflight()).toMatchObject({
      ok: false,
      missingScopes: [{ key: "plot", description: "The plot." }],
      packages: [{ spaces: [{ ready: true }, { ready: true }, { name: "diary", ready: false }] }],
    });
    const memory = (await workspace.phase()).memory(NOTEBOOK.name);
    await expect(memory.read("diary")).rejects.toThrow("needs a value for the scope plot");
    await expect(memory.read("notes", { scope: { user: "bo" } } as object)).rejects.toMatchObject({
      code: "invalid_input",
    });
  });
});

describe("preflight", () => {
  it("names the file of a package that was edited, and serves the others", async () => {
    const root = await workspaceWith([ALLOTMENT]);
    writeFile(install(root, NOTEBOOK), "schemas/plan.schema.json", "{}");
    const { ok, packages } = await (await opened(root)).preflight();
    expect(ok).toBe(false);
    expect(packages).toMatchObject([
      { ready: true },
      { ready: false, reason: expect.stringContaining("plan.schema.json") },
    ]);
  });

  it("reports a bound space or operation that the package lacks", async () => {
    const memory = [{ package: NOTEBOOK.name, spaces: ["shed"], operations: ["sweep"] }];
    const { packages } = await (
      await withAgent({ ...AGENT, bindings: { global: { memory } } })
    ).preflight();
    expect(packages).toMatchObject([
      { spaces: [{ name: "shed", ready: false }], operations: [{ name: "sweep", ready: false }] },
    ]);
  });

  it("warns of a phase that binds nothing", async () => {
    expect((await (await withAgent()).preflight({ phase: "reveiw" })).warnings).toEqual([
      'No package is bound to the phase "reveiw". Phases with packages: review, study.',
    ]);
  });

  it("does not pass a folder with no packages", async () => {
    expect((await (await opened(await workspaceWith([]))).preflight()).ok).toBe(false);
  });
});

describe("what is kept", () => {
  it("is exported without its scope, its provenance or what may not be shared", async () => {
    const phase = await (await opened(await workspaceWith([NOTEBOOK]))).phase();
    const memory = phase.memory(NOTEBOOK.name);
    await memory.write("notes", note("Ring the warden", { phone: "555-0100", tags: ["a"] }));
    expect((await memory.read("notes")).records).toMatchObject([
      { content: { phone: "555-0100" } },
    ]);
    const shared = await memory.export();
    expect(shared.records.map(({ content }) => content)).toEqual([
      { text: "Ring the warden", tags: ["a"] },
    ]);
    expect(JSON.stringify(shared)).not.toMatch(/"ana"|provenance/);
  });

  it("is outside the packages, and outlives their removal", async () => {
    const root = await workspaceWith([ALLOTMENT, ALMANAC]);
    const [packages, state] = [join(root, ".agentpm"), join(root, ".agentpm-state")];
    const open = () => opened(root, { store: undefined, generate: joinTexts });
    const before = snapshotOf(packages);
    const first = await open();
    const phase = await first.phase();
    for (const text of "abcd")
      await phase.memory(ALLOTMENT.name).write("visits", note(text, { gate_code: "open-sesame" }));
    await phase.knowledge(ALMANAC.name).query([1, 0, 0]);
    await first.close();
    expect(snapshotOf(packages)).toEqual(before);
    expect(readdirSync(state)).toContain("memory.sqlite3");
    for (const file of readdirSync(state))
      expect(readFileSync(join(state, file)).includes("open-sesame")).toBe(false);

    rmSync(packages, { recursive: true });
    const emptied = await open();
    expect((await (await emptied.annals()).audit()).ok).toBe(true);
    await emptied.close();

    install(root, ALLOTMENT);
    const memory = (await (await open()).phase()).memory(ALLOTMENT.name);
    expect((await memory.export()).records).toMatchObject([note("d"), note("a+b+c")]);
  });
});

it("runs the example", async () => {
  const log = vi.spyOn(console, "log").mockReturnValue();
  onTestFinished(() => log.mockRestore());
  await import("../../examples/agentpm/main.ts");
  expect(log.mock.calls.map((words) => words.join(" "))).toEqual([
    "Ready: true",
    'Stored: {"phone":"555-0100","text":"Aisle seat"}',
    'Shared: {"text":"Aisle seat"}',
    'Brief: {"summary":"Aisle seat; No early flights; Trains under five hours"}',
    "Left: 0",
    "Audit passes: true",
  ]);
});
