import * as fs from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import * as Schema from "effect/Schema";
import { afterAll, describe, expect, it } from "vitest";
import { loadBlueprint } from "../../src/adapters/agentpm/blueprints/index.ts";
import { upstreamCanonical } from "../../src/adapters/agentpm/blueprints/upstream-json.ts";
import { isMissingFile, readJsonFile } from "../../src/adapters/agentpm/files.ts";
import { ALLOTMENT, install, NOTEBOOK, sha, writeFile } from "./packages.ts";

const scratch = fs.mkdtempSync(join(tmpdir(), "annals-blueprints-"));
afterAll(() => fs.rmSync(scratch, { recursive: true }));
const folder = () => fs.mkdtempSync(join(scratch, "case-"));

const refusal = (message: string, code = "package_invalid") => ({
  code,
  message: expect.stringContaining(message),
});

const edit = (root: string, path: string, change: (text: string) => string) =>
  writeFile(root, path, change(fs.readFileSync(join(root, path), "utf8")));

it.each([NOTEBOOK, ALLOTMENT])("loads $name as declared", async (fixture) => {
  const root = install(folder(), fixture);
  const blueprint = await loadBlueprint(root, fixture.name);
  const { spaces, scopes, operations = {} } = fixture.manifest.memory;
  expect(blueprint).toMatchObject({ package: fixture.name, package_version: "1.0.0", root });
  expect(blueprint).toMatchObject({ spaces, scopes, operations });
  const { note } = blueprint.record_types;
  expect(note.schema).toEqual(fixture.schemas["schemas/note.schema.json"]);
  expect(note.durable({ text: "a", gate_code: "1", phone: "2" })).toEqual({
    text: "a",
    phone: "2",
  });
  expect(note.shareable({ text: "a", phone: "2" })).toEqual({ text: "a" });
});

const OPERATIONS = "memory.operations";
const VISITS = { space: "visits", record_type: "note" };

// prettier-ignore
it.each([
  ["kind", "knowledge", 'kind is invalid: expected "memory"'],
  ["name", "other", 'name is "other", so this is not @garden/allotment'],
  ["version", "1.0", "version is invalid"],
  ["colour", 1, "colour is not a known field"],
  ["memory.scopes.User", { description: "x" }, "scopes.User is not a valid key"],
  ["memory.record_types.note.schema", "../note.json", "note.schema is invalid"],
  ["memory.record_types.note.schema", "/note.json", "note.schema is invalid"],
  ["memory.spaces.tasks.description", undefined, "tasks.description is missing"],
  ["memory.spaces.tasks.capacity.max_records", 0, "max_records is invalid"],
  ["memory.spaces.tasks.scope", [], "tasks.scope is invalid: expected at least one"],
  ["memory.spaces.tasks.scope", ["user", "user"], "tasks.scope is invalid: expected no entry twice"],
  ["memory.spaces.tasks.scope", ["constructor"], 'tasks.scope[0] names "constructor"'],
  ["memory.spaces.tasks.record_types", ["note", "absent"], 'record_types[1] names "absent"'],
  ["memory.spaces.tasks.retrieval.modes", ["fuzzy"], "modes[0] is invalid"],
  ["memory.spaces.season.retrieval.modes", ["filter"], 'modes lacks "key"'],
  ["memory.spaces.visits.retrieval.modes", ["key"], 'modes lacks "chronological"'],
  ["memory.spaces.season.constraints", { append_only: true }, "append_only cannot be true"],
  ...["P1M", "P1W1D", "PT0S", "P1DT", "P1.5D"].map((ttl) => ["memory.spaces.visits.retention.ttl", ttl, "ttl is invalid"]),
  [`${OPERATIONS}.plan_tasks.type`, "merge", 'plan_tasks is invalid: expected a "type" of'],
  [`${OPERATIONS}.plan_tasks.trigger.type`, "cron", 'trigger is invalid: expected a "type" of'],
  [`${OPERATIONS}.plan_tasks.trigger.every`, "P1D", "trigger.every is not a known field"],
  [`${OPERATIONS}.plan_tasks.inputs`, [VISITS, { ...VISITS, space: "tasks" }], "inputs must have exactly one"],
  [`${OPERATIONS}.plan_tasks.output.record_type`, "summary", "the space tasks does not take"],
  [`${OPERATIONS}.plan_tasks.output.space`, "absent", 'output.space names "absent"'],
  [`${OPERATIONS}.fold_tasks.inputs`, [VISITS, { record_type: "note", space: "visits" }], "no entry twice"],
  [`${OPERATIONS}.fold_tasks.output_mode`, "create", "output_mode is not a known field"],
  [`${OPERATIONS}.fold_tasks.trigger.space`, "visits", "which has no capacity"],
  [`${OPERATIONS}.summarise_visits.trigger.space`, "absent", 'trigger.space names "absent"'],
  [`${OPERATIONS}.summarise_visits.trigger.threshold`, 1.5, "threshold is invalid"],
  [`${OPERATIONS}.refresh_season.trigger.every`, "weekly", "every is invalid"],
  [`${OPERATIONS}.refresh_season.output`, VISITS, "output must equal the input"],
  [`${OPERATIONS}.refresh_season.source_handling`, "delete_after_success", 'must be "retain"'],
  [`${OPERATIONS}.clear_plot.targets`, [{ space: "absent" }], 'targets[0].space names "absent"'],
])("refuses a manifest whose %s is %j", async (field, value, message) => {
  const manifest = JSON.parse(JSON.stringify(ALLOTMENT.manifest));
  const keys = field.split(".");
  const last = keys.pop();
  keys.reduce((held, key) => held[key], manifest)[last] = value;
  const root = folder();
  writeFile(root, "agent.json", JSON.stringify(manifest));
  await expect(loadBlueprint(root, ALLOTMENT.name)).rejects.toMatchObject({
    ...refusal(message),
    details: { file: join(root, "agent.json") },
  });
});

describe("generated files", () => {
  const [BUILD, INDEX] = ["memory/build.json", "memory/contracts/index.json"];
  const CONTRACT = "memory/contracts/notes.note.schema.json";
  const SCHEMA = "schemas/note.schema.json";

  async function expectRefused(damage: (root: string) => unknown, message: string) {
    const root = install(folder(), NOTEBOOK);
    damage(root);
    await expect(loadBlueprint(root, NOTEBOOK.name)).rejects.toMatchObject(refusal(message));
  }

  it.each(["agent.json", SCHEMA, INDEX, CONTRACT])("notices an edit to %s", (path) =>
    expectRefused((root) => edit(root, path, (text) => `${text} `), `does not match ${path}`),
  );

  it.each(["agent.json", SCHEMA, BUILD, INDEX, CONTRACT])("notices that %s is gone", (path) =>
    expectRefused((root) => fs.rmSync(join(root, path)), "is missing"),
  );

  it.each([
    "source_schemas_hash",
    "source_contract_inputs_hash",
    "contracts_hash",
    "contract_count",
  ])("checks %s", (field) => {
    const wrong = { [field]: field.endsWith("count") ? 9 : sha("") };
    const change = (text: string) => JSON.stringify({ ...JSON.parse(text), ...wrong });
    return expectRefused((root) => edit(root, BUILD, change), `${field} does not match`);
  });

  it("refuses a surplus contract", () =>
    expectRefused((root) => writeFile(root, `${CONTRACT}.old`, "{}"), "was not generated"));

  /** Changes a file, and the hash of it that `holder` has. */
  function reseal(root: string, path: string, holder: string, change: (text: string) => string) {
    const before = sha(fs.readFileSync(join(root, path)));
    const after = sha(edit(root, path, change));
    return (text: string) => edit(root, holder, () => text.replace(before, after));
  }

  it("refuses an index that hashes well and disagrees with the manifest", () =>
    expectRefused((root) => {
      const seal = reseal(root, INDEX, BUILD, (text) => text.replace("sequence", "collection"));
      edit(root, BUILD, seal);
    }, "contracts[2].model does not match agent.json"));

  it("refuses a contract that hashes well and disagrees with its schema", () =>
    expectRefused((root) => {
      const index = fs.readFileSync(join(root, INDEX));
      edit(
        root,
        INDEX,
        reseal(root, CONTRACT, INDEX, (text) => text.replace("critical", "low")),
      );
      edit(root, BUILD, (text) =>
        text.replace(sha(index), sha(fs.readFileSync(join(root, INDEX)))),
      );
    }, `properties.content differs from ${SCHEMA}`));

  it("hashes numbers as AgentPM spells them", () => {
    const text = String.raw`{"b": [1.0, 1, 1e2, 0.50, 1e-7, 1E21, 9007199254740993], "a": "1.0\"2"}`;
    expect(upstreamCanonical(text)).toBe(
      String.raw`{"a":"1.0\"2","b":[1.0,1,100.0,0.5,1e-7,1e21,9007199254740993]}`,
    );
  });
});

describe("readJsonFile", () => {
  const Config = Schema.Struct({ name: Schema.String });
  const TEXT = '{\r\n"name": "Åse"\r\n}';
  const utf16 = () => Buffer.from(`\uFEFF${TEXT}`, "utf16le");

  function read(bytes: string | Uint8Array, options = {}) {
    const root = folder();
    writeFile(root, "a.json", bytes);
    return readJsonFile(root, "a.json", Config, options);
  }

  it("reads UTF-8 with or without a mark, and UTF-16 with one", async () => {
    for (const bytes of [TEXT, `\uFEFF${TEXT}`, utf16(), utf16().swap16()])
      expect(await read(bytes)).toEqual({ name: "Åse" });
  });

  it.each([
    ["a.json is empty", " \n"],
    ["a.json is not valid JSON at line 3", '{\n"name": "a",\n}'],
    ["a.json is not UTF-8", Buffer.from(TEXT, "latin1")],
    ["a.json is nested more than", "[".repeat(5000) + "]".repeat(5000)],
    ["a.json is invalid: expected object", "[]"],
    ["a.json: name is invalid: expected string, and got 1", '{"name":1}'],
    ["a.json: __proto__ is not a known field", '{"name":"a","__proto__":{}}'],
  ])("says that %s", (message, bytes) =>
    expect(read(bytes)).rejects.toMatchObject(refusal(message)),
  );

  it("takes a code, a size limit and leave to ignore fields", async () => {
    await expect(read(TEXT, { maxBytes: 4, code: "invalid_input" })).rejects.toMatchObject(
      refusal("may have 4", "invalid_input"),
    );
    expect(await read('{"name":"a","b":1}', { unknownFields: "ignore" })).toEqual({ name: "a" });
  });

  it("stays inside its root, and reads only files", async () => {
    const outer = folder();
    const root = join(outer, "pkg");
    writeFile(outer, "pkg-other/a.json", TEXT);
    writeFile(root, "inner/a.json", TEXT);
    fs.symlinkSync(join(outer, "pkg-other"), join(root, "out"), "junction");
    fs.symlinkSync(join(root, "inner"), join(root, "in"), "junction");
    const at = (path: string) => readJsonFile(root, path, Config);
    expect(await at("in/a.json")).toEqual({ name: "Åse" });
    await expect(at("out/a.json")).rejects.toMatchObject(refusal("through a link"));
    await expect(at("inner")).rejects.toMatchObject(refusal("not a regular file"));
    for (const path of ["../pkg-other/a.json", "in\\..\\a", join(root, "inner/a.json"), "C:a", ""])
      await expect(at(path)).rejects.toMatchObject(refusal("relative path"));
    expect(await at("absent.json").catch(isMissingFile)).toBe(true);
    expect(await at("inner").catch(isMissingFile)).toBe(false);
  });
});
