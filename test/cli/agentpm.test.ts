import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { DatabaseSync } from "@photostructure/sqlite";
import { describe, expect, it } from "vitest";
import { ALLOTMENT, ALMANAC, HANDBOOK, install, NOTEBOOK } from "../agentpm/packages.ts";
import { AGENT, routing, snapshotOf, stubProcess, workspaceWith } from "../agentpm/workspaces.ts";
import { commandLine } from "./support.ts";

const ANA = ["--scope", "user=ana"];
const NORTH = [...ANA, "--scope", "plot=north"];
const NOTES = [NOTEBOOK.name, "notes"];
const note = (text: string, more = {}) => JSON.stringify({ text, ...more });

async function inWorkspace(...given: Parameters<typeof workspaceWith>) {
  const root = await workspaceWith(...given);
  const cli = await commandLine();
  const here = ["--workspace", root];
  const within =
    (surroundings: Parameters<typeof cli.within>[0]) =>
    (...argv: string[]) =>
      cli.within(surroundings)(...argv, ...here);
  const json = (...argv: string[]) => cli.json(...argv, ...here);
  return { root, cli, state: join(root, ".agentpm-state"), within, annals: within({}), json };
}

describe("memory inspect", () => {
  it("shows a contract, and no live record", async () => {
    const { annals, json, state } = await inWorkspace([NOTEBOOK]);
    const before = await annals("memory", "inspect", NOTEBOOK.name);
    const contract = await json("memory", "inspect", NOTEBOOK.name);
    expect(before.stdout).toMatch(/collection of note.*at most 5[^]*gate_code.*never stored/);
    expect(contract.spaces).toEqual(NOTEBOOK.manifest.memory.spaces);
    expect(existsSync(state)).toBe(false);

    await json("memory", "write", ...NOTES, note("Slugs again"), ...ANA);
    expect(await annals("memory", "inspect", NOTEBOOK.name, ...ANA)).toEqual(before);
    expect(await json("memory", "inspect", NOTEBOOK.name, ...ANA)).toEqual(contract);
  });

  it("takes a folder, and says so to a name with no owner", async () => {
    const { root, annals, json } = await inWorkspace([]);
    expect((await json("memory", "inspect", install(root, NOTEBOOK))).package).toBe(NOTEBOOK.name);
    expect(await annals("memory", "inspect", "notebook")).toMatchObject({
      code: 2,
      stderr: expect.stringContaining("its name as @owner/name"),
    });
  });
});

describe("memory preflight", () => {
  it("gives each package's state and reason, and makes no store", async () => {
    const { annals, state } = await inWorkspace([NOTEBOOK, ALMANAC]);
    const { code, stdout, stderr } = await annals("memory", "preflight", ...ANA);
    expect(code).toBe(1);
    expect(stdout).toMatch(/^ready +@garden\/notebook 1.0.0 +memory on local/);
    expect(stdout).toMatch(/unavailable +@garden\/almanac.*\n.*embedding_matches/);
    expect(stderr).toContain("Add --scope plot=VALUE.");
    expect(existsSync(state)).toBe(false);
  });

  it("asks for scope values on a terminal", async () => {
    const { within } = await inWorkspace([NOTEBOOK]);
    expect(
      await within({ terminal: true, stdin: "north\nana\n" })("memory", "preflight"),
    ).toMatchObject({
      code: 0,
      stderr: expect.stringContaining("The plot.\nplot: The user.\nuser: "),
    });
  });

  it("fails in a folder with no packages, and names a config's bad field", async () => {
    const { root, annals } = await inWorkspace([], {
      "bad.json": { version: 1, scopes: { user: 7 } },
    });
    expect(await annals("memory", "preflight")).toMatchObject({
      code: 1,
      stderr: expect.stringContaining("Nothing is bound."),
    });
    expect(await annals("memory", "preflight", "--config", join(root, "bad.json"))).toMatchObject({
      code: 2,
      stderr: expect.stringContaining("bad.json: scopes.user is invalid"),
    });
  });
});

describe("records", () => {
  it("are written, read, updated and deleted in the workspace's own store", async () => {
    const { cli, json, within } = await inWorkspace([NOTEBOOK]);
    const write = (...argv: string[]) => json("memory", "write", ...NOTES, ...ANA, ...argv);
    const read = async (...argv: string[]) =>
      (await json("memory", "read", ...NOTES, ...ANA, ...argv)).records.map(
        ({ content }) => content.text,
      );
    const { id } = await write(note("Sow peas", { tags: ["spring"] }));
    await within({ stdin: note("Lift leeks") })("memory", "write", ...NOTES, ...ANA, "--file", "-");
    expect(await read("--filter", "tags=spring")).toEqual(["Sow peas"]);
    expect(await read("--query", "LEEK")).toEqual(["Lift leeks"]);
    await write(note("Sow beans"), "--id", id);
    expect(await read("--id", id)).toEqual(["Sow beans"]);
    await write("--id", id, "--operation", "delete");
    expect(await read()).toEqual(["Lift leeks"]);
    expect(existsSync(cli.store)).toBe(false);
  });

  it("take their scope from a flag, then the config, then a prompt, and never by default", async () => {
    const config = { version: 1, scopes: { user: "config" } };
    const { annals, json, within } = await inWorkspace([NOTEBOOK], {
      "agentpm.harness.json": config,
    });
    const write = ["memory", "write", NOTEBOOK.name, "diary", note("a")];
    expect((await json(...write, ...NORTH)).record.scope).toEqual({ user: "ana", plot: "north" });
    const asked = await within({ terminal: true, stdin: "south\n" })(...write, "--json");
    expect(JSON.parse(asked.stdout).record.scope).toEqual({ user: "config", plot: "south" });
    expect(await annals(...write)).toMatchObject({
      code: 2,
      stderr: expect.stringContaining("Add --scope plot=VALUE."),
    });
  });

  it("are refused with the field that breaks the contract", async () => {
    const { annals } = await inWorkspace([NOTEBOOK]);
    expect(await annals("memory", "write", ...NOTES, note(""), ...ANA)).toMatchObject({
      code: 1,
      stderr: expect.stringContaining("note.schema.json: content.text"),
    });
  });

  it("stay text on a terminal", async () => {
    const { json, within } = await inWorkspace([NOTEBOOK]);
    await json("memory", "write", ...NOTES, note("a\u001b[2J\u009b\u202e"), ...ANA);
    const { stdout } = await within({ terminal: true })("memory", "read", ...NOTES, ...ANA);
    expect(stdout).toContain(String.raw`a\u001b[2J\u009b\u202e`);
  });

  it("are exported without what may not be shared, and never into a package", async () => {
    const { root, annals, json } = await inWorkspace([NOTEBOOK]);
    const before = snapshotOf(join(root, ".agentpm"));
    await json("memory", "write", ...NOTES, note("Ring", { phone: "555-0100" }), ...ANA);
    const command = ["memory", "export", NOTEBOOK.name, "--space", "notes", ...ANA];
    const shared = await json(...command);
    expect(shared.records.map(({ content }) => content)).toEqual([{ text: "Ring" }]);
    await json(...command, "-o", join(root, "out.json"));
    expect(JSON.parse(readFileSync(join(root, "out.json"), "utf8"))).toEqual(shared);
    expect((await annals(...command, "-o", join(root, ".agentpm/out.json"))).code).toBe(2);
    expect(snapshotOf(join(root, ".agentpm"))).toEqual(before);
  });
});

describe("memory run", () => {
  it("runs what is due or asked for, in the phase that binds it", async () => {
    const config = {
      version: 1,
      model: { provider: "mine", model: "any" },
      providers: { models: { mine: stubProcess() } },
    };
    const { annals, json } = await inWorkspace([ALLOTMENT], {
      "agent.json": AGENT,
      "agentpm.harness.json": config,
    });
    const run = ["memory", "run", ...NORTH];
    for (const text of "abc")
      await json("memory", "write", ALLOTMENT.name, "visits", note(text), ...NORTH);
    expect((await annals(...run, "--due")).stderr).toContain("--phase reaches review, study");
    expect(await annals(...run, "--due", "--phase", "review", "--model", "none")).toMatchObject({
      code: 1,
      stdout: expect.stringContaining("unsupported summarise_visits"),
    });
    expect(await json(...run, "--due", "--phase", "review")).toMatchObject([
      { status: "completed" },
    ]);

    await json("memory", "write", ALLOTMENT.name, "visits", note("d"), ...NORTH);
    expect(await annals(...run, ALLOTMENT.name, "clear_plot")).toMatchObject({
      code: 1,
      stderr: expect.stringContaining("bound to the phase review"),
    });
    expect((await annals(...run, ALLOTMENT.name, "clear_plot", "--phase", "review")).stdout).toBe(
      "completed clear_plot · 1 source\n",
    );
  });
});

describe("memory adopt", () => {
  it("records or discards what another program did to the tables", async () => {
    const { cli, state, annals, json } = await inWorkspace([NOTEBOOK]);
    expect((await annals("memory", "adopt")).stderr).toContain("Check --workspace or --store.");
    await json("memory", "write", ...NOTES, note("Sow peas"), ...ANA);
    const records = async () => (await json("memory", "read", ...NOTES, ...ANA)).records;
    const audit = async () => (await cli.annals("audit", "--store", state)).code;
    function deleteRows() {
      const database = new DatabaseSync(join(state, "memory.sqlite3"));
      database.exec("DELETE FROM memory_records");
      database.close();
    }

    deleteRows();
    expect(await audit()).toBe(1);
    expect(await json("memory", "adopt", "--discard")).toMatchObject({ restored: 1, deleted: 0 });
    expect([await audit(), await records()]).toMatchObject([0, { length: 1 }]);

    deleteRows();
    expect((await annals("memory", "adopt")).stdout).toMatch(/Deleted +1 row/);
    expect([await audit(), await records()]).toEqual([0, []]);
  });
});

describe("knowledge", () => {
  it("is inspected, read and queried", async () => {
    const { annals, json, state } = await inWorkspace([HANDBOOK, ALMANAC]);
    const frost = "knowledge/docs/frost.md";
    expect((await annals("knowledge", "inspect", HANDBOOK.name)).stdout).toContain(frost);
    expect((await annals("knowledge", "read", HANDBOOK.name, frost)).stdout).toBe(
      HANDBOOK.documents[frost],
    );
    expect((await annals("knowledge", "read", HANDBOOK.name, "../../agent.json")).code).toBe(1);

    const query = ["knowledge", "query", ALMANAC.name];
    expect((await annals(...query, "--vector", "1,0,0", "--limit", "1")).stdout).toBe(
      "1.0000  Sow peas in March.\n        sowing · Spring · file://spring.md\n",
    );
    expect(
      (await json(...query, "--vector", "[1, 0, 0]", "--threshold", "0.5")).citations,
    ).toHaveLength(3);
    expect(await annals(...query, "peas")).toMatchObject({
      code: 1,
      stderr: expect.stringContaining("embedding_matches"),
    });
    expect(existsSync(state)).toBe(false);
  });
});

describe("a row that another program wrote", () => {
  async function adopted(change: string) {
    const workspace = await inWorkspace([ALLOTMENT]);
    const { json, state } = workspace;
    const { id } = await json("memory", "write", ALLOTMENT.name, "visits", note("Odd"), ...NORTH);
    const database = new DatabaseSync(join(state, "memory.sqlite3"));
    database.exec(`UPDATE memory_records SET ${change}`);
    database.close();
    await json("memory", "adopt");
    return { ...workspace, id };
  }

  it("is exported without what may not be stored", async () => {
    const { json } = await adopted(`content_json = '${note("Odd", { gate_code: "7Q7Q" })}'`);
    const { records } = await json("memory", "export", ALLOTMENT.name, ...NORTH);
    expect(records.map(({ content }) => content)).toEqual([{ text: "Odd" }]);
  });

  it("is named by an export and deleted by an operation, though its type is not declared", async () => {
    const { annals, json, id } = await adopted("record_type = 'stray'");
    await json("memory", "write", ALLOTMENT.name, "visits", note("Sound"), ...NORTH);
    const { stdout, stderr } = await annals("memory", "export", ALLOTMENT.name, ...NORTH);
    expect(JSON.parse(stdout).records).toMatchObject([{ content: { text: "Sound" } }]);
    expect(stderr).toContain(`Left out the record "${id}" of visits`);
    expect(await json("memory", "run", ALLOTMENT.name, "clear_plot", ...NORTH)).toMatchObject({
      status: "completed",
      sourceIds: expect.arrayContaining([id]),
    });
  });
});

it.each(["memory", "knowledge"] as const)(
  "warns once of a stray name in %s.packages",
  async (kind) => {
    const { annals } = await inWorkspace([NOTEBOOK], {
      "agentpm.harness.json": routing(kind, "@garden/notebok", stubProcess()),
    });
    for (const argv of [["write", ...NOTES, note("Slugs")], ["read", ...NOTES], ["preflight"]]) {
      const { stderr } = await annals("memory", ...argv, ...ANA);
      expect(stderr.split(`${kind}.packages maps @garden/notebok`)).toHaveLength(2);
    }
  },
);

it("warns that forgetting scopes does not reach a provider's store in the state folder", async () => {
  const { json, cli, state } = await inWorkspace([NOTEBOOK]);
  const forget = () => cli.within({})("forget", "--scopes", "user=ana", "--yes", "--store", state);
  await json("memory", "write", ...NOTES, note("Slugs"), ...ANA);
  expect((await forget()).stderr).toBe("");
  const nested = join(state, "annals");
  await json("memory", "write", ...NOTES, note("Slugs"), ...ANA, "--store", nested);
  expect(await forget()).toMatchObject({
    code: 0,
    stderr: expect.stringContaining(`--store ${nested}`),
  });
});
