import { join } from "node:path";
import { describe, expect, it } from "vitest";
import { commandLine } from "./support.ts";

const words = (line: string) => line.split(" ");

describe("remember", () => {
  it("passes on every option, and prints the library's result", async () => {
    const { json, library } = await commandLine();
    await json("observe", "I joined Norrvik.", ...words("--conversation team/chat --id m/1"));
    const memory = await json(
      "remember",
      "Works at Norrvik",
      ...words("--id job --kind work --author ana --entity Norrvik --entity Ana"),
      ...words("--said-at 2024-05-17 --occurred-at 2019-03 --valid-from 2019 --valid-to 2999"),
      ...words('--metadata app=cli --metadata {"rank":2} --source team/chat/m/1'),
    );
    expect(memory).toMatchObject({
      id: "job",
      kind: "work",
      author: "ana",
      entities: ["Norrvik", "Ana"],
      saidAt: "2024-05-17",
      occurredAt: "2019-03",
      validFrom: "2019",
      validTo: "2999",
      metadata: { app: "cli", rank: 2 },
      sources: [{ conversation: "team/chat", messageId: "m/1" }],
    });
    expect(memory).toEqual(await library((scope) => scope.get("job")));
  });
});

describe("correct", () => {
  it("retires the old memory, which history, --latest and reinstate still reach", async () => {
    const { annals, json, texts } = await commandLine();
    const oslo = (await json("remember", "Lives in Oslo")).id.slice(0, 8);
    const bergen = (await json("correct", oslo, "Lives in Bergen")).id;

    expect(await texts()).toEqual(["Lives in Bergen"]);
    expect((await json("get", oslo, "--latest")).id).toBe(bergen);
    expect((await annals("history", oslo)).stdout.replaceAll(/\d{4}-\d\d-\d\d/g, "DAY")).toBe(
      `${oslo}  Lives in Oslo\n          recorded DAY · corrected by ${bergen.slice(0, 8)}\n` +
        `${bergen.slice(0, 8)}  Lives in Bergen\n          recorded DAY · current\n`,
    );

    const again = await annals("correct", oslo, "Lives in Bodø", "--json");
    expect(again.code).toBe(1);
    expect(JSON.parse(again.stderr).error).toMatchObject({
      code: "already_retired",
      details: { successor: bergen },
    });
    expect(await json("reinstate", oslo)).toMatchObject({
      text: "Lives in Oslo",
      status: "current",
    });
  });

  it("as an update, leaves the old one true of its own time", async () => {
    const { json } = await commandLine();
    await json("remember", "Lives in Oslo", ...words("--id home --valid-from 2015"));
    await json("correct", "home", "Lives in Bergen", ...words("--as update --valid-from 2022"));
    expect((await json("recall", "lives", "--as-of", "2018")).hits).toMatchObject([
      { text: "Lives in Oslo" },
    ]);
    expect((await json("recall", "lives")).hits).toMatchObject([{ text: "Lives in Bergen" }]);
    expect((await json("recall", "lives", "--known-at", "2018")).hits).toEqual([]);
  });

  it('clears a date with "none", and keeps the others', async () => {
    const { json } = await commandLine();
    await json("remember", "Works here", ...words("--id job --valid-from 2015 --valid-to 2020"));
    const memory = await json("correct", "job", "Still works here", "--valid-to", "none");
    expect([memory.validFrom, memory.validTo]).toEqual(["2015", undefined]);
  });

  it("in two stores makes a conflict, which resolve settles", async () => {
    const { folder, annals, within, json, texts } = await commandLine();
    const other = ["--store", join(folder, "other")];
    const { id } = await json("remember", "Lives in Oslo");
    await within({ stdin: (await annals("export")).stdout })("import", "-", ...other);
    const bergen = await json("correct", id, "Lives in Bergen");
    const bodo = await json("correct", id, "Lives in Bodø", ...other);
    await within({ stdin: (await annals("export", ...other)).stdout })("import", "-");

    expect(await json("conflicts")).toMatchObject([[{ id: bergen.id }, { id: bodo.id }]]);
    expect((await annals("conflicts")).stdout).toContain(`contradicts ${bodo.id.slice(0, 8)}`);
    await json("resolve", bergen.id.slice(0, 8), bodo.id.slice(0, 8));
    expect(await texts()).toEqual(["Lives in Bergen"]);
    expect(await json("conflicts")).toEqual([]);
  });
});

describe("list", () => {
  it("pages, says when more remain, and filters", async () => {
    const { annals, json, texts } = await commandLine();
    await json("remember", "one", "--kind", "odd", "--entity", "Ana");
    await json("remember", "two", "--metadata", "app=cli");
    await json("remember", "three", "--kind", "odd");

    const { stderr } = await annals("list", "--limit", "2");
    const [, cursor] = /More remain. Add --cursor (\S+)/.exec(stderr)!;
    expect(await texts("--cursor", cursor!)).toEqual(["one"]);
    expect(await texts("--kind", "odd")).toEqual(["three", "one"]);
    expect(await texts("--entity", "Ana")).toEqual(["one"]);
    expect(await texts("--metadata", "app=cli")).toEqual(["two"]);
  });

  it("gives more than a page with --all", async () => {
    const { library, texts } = await commandLine();
    await library((scope) =>
      Promise.all(Array.from({ length: 1001 }, (_, n) => scope.remember(`Fact ${n}`))),
    );
    expect(await texts()).toHaveLength(100);
    expect(new Set(await texts("--all")).size).toBe(1001);
  });
});

describe("an id", () => {
  it("may be a prefix, names the candidates if ambiguous, and wins if exact", async () => {
    const { annals, json } = await commandLine();
    for (const id of ["note-1", "note-10", "trip"]) await json("remember", `On ${id}`, "--id", id);

    expect((await json("get", "note-1")).text).toBe("On note-1");
    expect(await annals("get", "note")).toEqual({
      code: 1,
      stdout: "",
      stderr:
        'error: 2 ids begin with "note". Give more of the one you mean.\n' +
        "  note-10  On note-10\n  note-1  On note-1\n",
    });
    expect((await annals("forget", "t")).stderr).toContain("too short");
    expect((await annals("get", "nope")).stderr).toContain('has the id "nope"');
  });
});

describe("recall and context", () => {
  it("print the library's results, and say in one line that meaning is off", async () => {
    const { annals, json, library } = await commandLine();
    await json("remember", "Runs in Bergen", "--id", "run");
    await json("observe", "Bergen is wet.", ...words("--conversation c1 --id m1 --at 2024-05-17"));

    const { stdout, stderr } = await annals("recall", "Bergen", "--only", "passages");
    expect(stdout).toMatch(
      /^[01]\.\d\d {2}Bergen is wet\.\n +message c1\/m1 · user · 2024-05-17\n$/,
    );
    expect(stderr).toMatch(/^warning: Recall by meaning is off\. .*\n$/);
    expect((await json("recall", "Bergen", "--limit", "1")).hits).toHaveLength(1);

    const { text } = await library((scope) => scope.context("Bergen"));
    expect((await annals("context", "Bergen")).stdout).toBe(`${text}\n`);
    expect((await json("context", "Bergen", "--exclude-conversation", "c1")).hits).toMatchObject([
      { text: "Runs in Bergen" },
    ]);
    expect((await json("context", "Bergen", "--max-tokens", "1")).text).toBe("");
  });
});

describe("status", () => {
  it("shows the three coverages apart, before and after a rebuild", async () => {
    const { store, annals, json } = await commandLine();
    await json("remember", "Likes tea");
    await json("observe", "Hello", "--conversation", "c1", "--no-wait");
    const { stdout } = await annals("status", "--wait");
    expect(stdout.split("\n")).toEqual([
      `Store           ${store}`,
      "Scope           user=me",
      "By words        2 of 2 · complete",
      expect.stringMatching(/^By meaning {6}0 of 2 · The embedder is turned off/),
      "Saved memories  1 of 1 · complete",
      "Jobs            0 pending · 0 failed",
      "",
    ]);
    expect((await annals("rebuild")).code).toBe(0);
    expect((await annals("status")).stdout).toBe(stdout);
  });

  it("fails to catch up without its model, where a write only warns", async () => {
    const { folder, annals } = await commandLine();
    const noModel = ["--embedder", join(folder, "no-model")];
    expect(await annals("remember", "Likes tea", ...noModel)).toMatchObject({
      code: 0,
      stderr: expect.stringMatching(/^warning: Recall by meaning is off.*no-model/),
    });
    expect((await annals("remember", "Likes jam", "--no-wait", ...noModel)).stderr).toBe("");
    expect(await annals("status", "--wait", ...noModel)).toMatchObject({
      code: 1,
      stdout: expect.stringMatching(/By meaning +0 of 2 · .*no-model/),
    });
  });
});
