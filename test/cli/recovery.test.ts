import { existsSync, readdirSync, readFileSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, it, vi } from "vitest";
import { withDatabase } from "../../src/testing/drills/files.ts";
import { Capture, commandLine } from "./support.ts";

const QUICK = ["--work-factor", "10"];

/** Events 2 and 5 are a memory and its correction. */
async function corrected() {
  const line = await commandLine();
  await line.json("remember", "Lives in Oslo", "--id", "home");
  await line.json("correct", "home", "Lives in Bergen");
  const keyed = line.within({ env: { ANNALS_PASSPHRASE: "open sesame" } });
  const sql = (statement) => withDatabase(line.store, (database) => database.exec(statement));
  const damage = () => sql("UPDATE annals_bodies SET body = replace(body, 'Oslo', 'Rome')");
  return { ...line, keyed, sql, damage, file: join(line.folder, "memory.age") };
}

describe("a slip in --store or --scope", () => {
  it.each(["export", "log"])("does not empty the file of an earlier %s", async (command) => {
    const { annals, json, folder, file } = await corrected();
    await json(command, "-o", file);
    const written = readFileSync(file, "utf8");
    for (const slip of [
      ["--scope", "user=mee"],
      ["--store", folder],
    ]) {
      expect((await annals(command, "-o", file, ...slip)).stderr).toContain("left as it is");
      expect(readFileSync(file, "utf8")).toBe(written);
    }
  });

  it.each(["audit", "forget --all --yes"])("is pointed out by %s", async (line) => {
    const { annals, folder } = await corrected();
    const { stderr } = await annals(...line.split(" "), "--store", folder);
    expect(stderr).toContain("There is no store at");
  });
});

it("forget --scopes erases one person though another's keys are damaged", async () => {
  const { annals, json, sql, texts } = await corrected();
  await json("remember", "Rows", "--scope", "user=bo");
  await sql(`UPDATE annals_bodies SET body = replace(body, '"me"', '"mee"')`);
  const { stderr } = await annals("forget", "--scopes", "user=bo", "--yes");
  expect(stderr).toContain("Every readable scope with these keys is erased");
  expect(await texts("--scope", "user=bo")).toEqual([]);
});

describe("audit", () => {
  it("covers every scope, and finds a replaced log against its own saved output", async () => {
    const { annals, json, folder } = await corrected();
    await json("remember", "Likes tea", "--scope", "user=ana");
    const [all, ana] = [await json("audit"), await json("audit", "--scope", "user=ana")];
    expect(ana.events).toBeLessThan(all.events);
    const saved = join(folder, "head.txt");
    writeFileSync(saved, (await annals("audit")).stdout);
    expect(await json("audit", "--head-file", saved)).toEqual(all);

    const other = await (await corrected()).annals("audit", "--head", all.head);
    expect(other.code).toBe(1);
    expect(other.stdout).toMatch(/chain_rewritten.*stream_missing/s);
    expect((await annals("audit", "--head", "nonsense")).code).toBe(2);
  });

  it("names the first bad event and the way out, which works", async () => {
    const { annals, keyed, damage, file, texts, json } = await corrected();
    await keyed("backup", file, ...QUICK);
    await json("remember", "Likes tea");
    await damage();
    const { code, stderr } = await annals("audit");
    expect(code).toBe(1);
    expect(stderr).toMatch(/user=me · event 2.*annals repair/s);

    expect(await keyed("repair", file)).toMatchObject({
      code: 0,
      stdout: expect.stringContaining("damaged-"),
    });
    expect((await json("audit")).ok).toBe(true);
    expect(await texts()).toEqual(["Likes tea", "Lives in Bergen"]);
  });

  it("advises a rebuild for an altered table", async () => {
    const { annals, sql } = await corrected();
    await sql("UPDATE annals_memory_rows SET retired_as = NULL");
    expect((await annals("audit")).stderr).toContain("annals rebuild");
  });
});

describe("log and replay", () => {
  it("filter events, and show a state or a difference", async () => {
    const { annals, json } = await corrected();
    const { items } = await json("log", "--type", "memory", "--after", "2");
    expect(items.map(({ seq }) => seq)).toEqual([5]);
    expect((await json("log", "--until", "2001")).items).toEqual([]);
    expect((await annals("replay", "--seq", "2")).stdout).toMatch(
      /Current\nhome +Lives in Oslo\n$/,
    );
    expect((await annals("replay", "--from", "2", "--to", "5")).stdout).toMatch(
      /^Added\n.*Bergen.*Changed\n.*Oslo.*corrected by/s,
    );
    expect((await json("replay", "--from", "2001-01")).added).toHaveLength(2);
    expect((await annals("replay", "--to", "5")).code).toBe(2);
  });

  it("keep stored text as text", async () => {
    const { annals, json } = await commandLine();
    await json("remember", "Likes \u001b[2Jtea");
    for (const command of ["log", "replay"]) {
      expect((await annals(command)).stdout).toContain("Likes \\u001b[2Jtea");
    }
  });

  it("follow new events until interrupted", async () => {
    const { within, json } = await corrected();
    const [stdout, stop] = [new Capture(), new AbortController()];
    const following = within({ stdout, signal: stop.signal })(
      "log",
      "-f",
      "--type",
      "memory",
      "--json",
    );
    const printed = (text) => vi.waitFor(() => expect(stdout.text).toContain(text), 60_000);
    await printed("Bergen");
    await json("remember", "Likes tea");
    await printed("tea");
    stop.abort();
    expect((await following).code).toBe(0);
    const texts = stdout.text
      .trim()
      .split("\n")
      .map((line) => JSON.parse(line).body.text);
    expect(texts).toEqual(["Lives in Oslo", "Lives in Bergen", "Likes tea"]);
  });

  it("read a log file or a backup with no store", async () => {
    const { json, keyed, folder, file } = await corrected();
    const [log, nowhere] = [join(folder, "log.jsonl"), join(folder, "nowhere")];
    await json("log", "-o", log);
    await keyed("backup", file, ...QUICK);
    for (const source of [log, file]) {
      for (const command of ["audit", "replay"]) {
        const { stdout } = await keyed(command, "--file", source, "--store", nowhere, "--json");
        expect(JSON.parse(stdout)).toEqual(await json(command));
      }
    }
    expect(existsSync(nowhere)).toBe(false);
    writeFileSync(log, readFileSync(log, "utf8").replace("Oslo", "Rome"));
    expect(await keyed("audit", "--file", log)).toMatchObject({
      code: 1,
      stderr: expect.stringContaining("event 2"),
    });
  });
});

describe("backup and restore", () => {
  it("carry a store to a new folder, once", async () => {
    const { keyed, within, file, folder, texts } = await corrected();
    expect((await keyed("backup", file, ...QUICK)).code).toBe(0);
    expect(statSync(file).mode & 0o777).toBe(0o600);
    const elsewhere = ["--store", join(folder, "new")];
    const wrong = await within({ env: { ANNALS_PASSPHRASE: "no" } })(
      "restore",
      file,
      ...elsewhere,
      "--json",
    );
    expect(JSON.parse(wrong.stderr).error.code).toBe("wrong_passphrase");
    expect((await keyed("restore", file, ...elsewhere)).stdout).toContain("2 memories");
    expect((await keyed("restore", file, ...elsewhere)).stdout).toContain("Nothing to restore");
    expect(await texts(...elsewhere)).toEqual(["Lives in Bergen"]);
  });

  it("never replace a good backup with a damaged or an empty one", async () => {
    const { keyed, damage, file, folder } = await corrected();
    await keyed("backup", file, ...QUICK);
    const good = readFileSync(file);
    await damage();
    for (const slip of [[], ["--store", folder], ["--scope", "user=typo"]]) {
      expect((await keyed("backup", file, ...QUICK, ...slip)).code).toBe(1);
    }
    expect(readFileSync(file).equals(good)).toBe(true);
    expect(readdirSync(folder).toSorted()).toEqual(["memory.age", "store"]);
  });

  it("ask twice on a terminal, without echo, and nowhere else", async () => {
    const { annals, within, keyed, file } = await corrected();
    const typing = (stdin) => within({ terminal: true, stdin })("backup", file, ...QUICK);
    expect((await annals("backup", file)).code).toBe(2);
    expect((await typing("open sesame\ropen sesam\r")).code).toBe(1);
    expect((await typing("open\u0003")).code).toBe(130);
    expect(existsSync(file)).toBe(false);
    const { code, stdout, stderr } = await typing("open sesame\ropen sesame\r");
    expect(code).toBe(0);
    expect(stdout + stderr).not.toContain("sesame");
    expect((await keyed("audit", "--file", file)).code).toBe(0);
  });
});

it("history quotes the words that a memory came from", async () => {
  const { annals, json } = await commandLine();
  const message = `${"The weather was grey. ".repeat(20)}My cat is called Pus. Thanks!`;
  await json("observe", message, "--conversation", "c1", "--id", "m1", "--no-learn");
  await json("remember", "Has a cat called Pus", "--id", "cat", "--source", "c1/m1");
  expect((await annals("history", "cat")).stdout).toMatch(
    /user, [\d-]+: "… My cat is called Pus\. …"/,
  );
});
