import pg from "pg";
import { expect, inject, it, onTestFinished } from "vitest";
import { openAnnals } from "../../src/index.ts";
import { provision, provisionSql } from "../../src/servers.ts";
import { commandLine } from "../cli/support.ts";
import { listed, open, refusal } from "../engine/support.ts";
import {
  inPostgres,
  newPostgres,
  unprovisionedPostgres,
  withParameters,
} from "./support/stores.ts";

const schemaOf = (url) => new URL(url).searchParams.get("schema");
const tablesIn = (url) =>
  inPostgres(url, "SELECT tablename FROM pg_tables WHERE schemaname = $1", [schemaOf(url)]);

it("refuses a store that is not set up, names the command, and creates nothing", async () => {
  const url = unprovisionedPostgres();
  expect(await refusal(open(url))).toMatchObject({
    code: "store_unprovisioned",
    message: expect.stringContaining("annals provision"),
  });
  expect(await tablesIn(url)).toEqual([]);
  expect(await provision(url)).toEqual({ created: true, risks: [] });
  await (await open(url)).ana.remember("Likes tea");
  expect(await provision(url)).toEqual({ created: false, risks: [] });
  expect(await listed((await open(url)).ana)).toEqual(["Likes tea"]);
});

it("creates a missing database when asked, even twice at once, and finds pgvector in any schema", async () => {
  const [server, name] = [inject("postgres"), `Made ${Date.now()}`];
  const role = `${name} o'brien\\$$`;
  const url = Object.assign(new URL(server), { pathname: name }).href;
  onTestFinished(async () => {
    await inPostgres(server, `DROP DATABASE "${name}" WITH (FORCE)`);
    await inPostgres(server, `DROP ROLE IF EXISTS "${role}"`);
  });
  expect((await refusal(open(url))).code).toBe("store_unprovisioned");
  const results = await Promise.all([provision(url), provision(url)]);
  expect(results.filter(({ created }) => created)).toHaveLength(1);

  await inPostgres(url, "CREATE SCHEMA extras; ALTER EXTENSION vector SET SCHEMA extras");
  const other = withParameters(url, { schema: "second" });
  await inPostgres(url, `CREATE ROLE "${role}" LOGIN PASSWORD 'secret'`);
  await provision(other, { grant: role });
  const embedder = { id: "flat", dimensions: 2, embed: async (texts) => texts.map(() => [1, 0]) };
  const { annals, ana } = await open(
    Object.assign(new URL(other), { username: role, password: "secret" }).href,
    { embedder },
  );
  await ana.remember("Likes tea");
  await annals.idle();
  expect((await ana.recall("beverage")).hits).toHaveLength(1);
});

it("prints SQL that sets it up, for a role that can use the store and not alter it", async () => {
  const url = unprovisionedPostgres();
  const role = `${schemaOf(url)} "app"`;
  const quoted = `"${role.replaceAll('"', '""')}"`;
  await inPostgres(url, `CREATE ROLE ${quoted} LOGIN PASSWORD 'p/w#1'`);
  onTestFinished(async () => {
    await inPostgres(url, `DROP OWNED BY ${quoted}; DROP ROLE ${quoted}`);
  });
  await inPostgres(url, `CREATE SCHEMA ${schemaOf(url)} CREATE TABLE payroll (id int)`);
  await inPostgres(url, await provisionSql(url, { grant: role, partitions: 2 }));

  const asApp = Object.assign(new URL(url), { username: role, password: "p/w#1" }).href;
  const { annals, ana } = await open(asApp);
  await ana.forget((await ana.remember("Likes tea")).id);
  await annals.rebuild();
  expect((await annals.audit()).problems).toEqual([]);
  for (const statement of ["SELECT FROM %.payroll", "DELETE FROM %.meta", "DROP TABLE %.leases"]) {
    const attempt = inPostgres(asApp, statement.replace("%", schemaOf(url)));
    await expect(attempt).rejects.toMatchObject({ code: "42501" });
  }
  expect((await refusal(provision(url, { partitions: 4 }))).message).toContain("has 2 partitions");
});

it("refuses a newer format untouched, also in an engine that is open", async () => {
  const url = await newPostgres();
  const { ana } = await open(url);
  await inPostgres(url, `UPDATE ${schemaOf(url)}.meta SET format_version = 2`);
  for (const call of [open(url), provision(url), ana.remember("Likes tea")].map(refusal))
    expect(await call).toMatchObject({
      code: "store_too_new",
      message: expect.stringContaining("Upgrade"),
    });
  expect(await inPostgres(url, `SELECT * FROM ${schemaOf(url)}.events`)).toEqual([]);
});

it("makes a lost table again, and leaves another program's schema alone", async () => {
  const url = await newPostgres();
  await inPostgres(url, `DROP TABLE ${schemaOf(url)}.leases`);
  expect((await refusal(open(url))).message).toContain("leases is missing");
  await provision(url);
  await open(url);

  const taken = unprovisionedPostgres();
  await inPostgres(taken, `CREATE SCHEMA ${schemaOf(taken)} CREATE TABLE events (id int)`);
  expect((await refusal(provision(taken))).message).toContain("Name another schema");
  expect(await tablesIn(taken)).toHaveLength(1);
  await inPostgres(
    taken,
    `DROP TABLE ${schemaOf(taken)}.events; CREATE VIEW ${schemaOf(taken)}.scopes AS SELECT 1`,
  );
  expect((await refusal(provision(taken))).message).toContain("scopes already");
});

it("reports a setting that could lose data, and lets the host refuse it", async () => {
  const store = withParameters(await newPostgres(), { options: "-c synchronous_commit=off" });
  const told = [];
  const { annals } = await open(store, { onRisk: (risk) => told.push(risk) });
  expect(told).toEqual([expect.stringContaining("synchronous_commit off")]);
  expect((await annals.status()).risks).toEqual(told);
  const onRisk = () => {
    throw new Error("Not here.");
  };
  await expect(openAnnals({ store, onRisk })).rejects.toThrow("Not here.");
});

it("works from the command line, which never shows the password", async () => {
  const url = unprovisionedPostgres();
  const { within } = await commandLine();
  const annals = within({ env: { ANNALS_STORE: url } });
  const runs = [
    await annals("remember", "Likes tea"),
    await annals("provision", "--print"),
    await annals("provision"),
    await annals("remember", "Likes tea"),
    await annals("status"),
    await annals("sql", "SELECT text FROM memories"),
    await annals("audit"),
    await annals("log", "--json"),
    await annals("drill"),
    await annals("list", `--stor=${url}`),
    await annals("import", url),
    await annals(url),
    await annals("remember", "Lost", "--store", url.replace("://", ":/")),
  ];
  expect(runs.map(({ code }) => code)).toEqual([1, 0, 0, 0, 0, 0, 0, 0, 2, 2, 1, 2, 2]);
  expect(runs[1].stdout).toContain("CREATE TABLE");
  expect(runs[5].stdout).toContain("Likes tea");
  expect(JSON.stringify(runs)).not.toContain(new URL(url).password || "no password");
});

it("needs no lock to find a store whole, and ends on the server a write that waits too long", async () => {
  const url = await newPostgres();
  const { ana } = await open(withParameters(url, { timeout_ms: 2000 }));
  await ana.remember("Likes tea");
  const other = new pg.Client(url);
  await other.connect();
  onTestFinished(() => other.end());
  await other.query(
    `BEGIN; SELECT FROM ${schemaOf(url)}.memories; LOCK ${schemaOf(url)}.events IN EXCLUSIVE MODE`,
  );

  expect((await provision(url)).created).toBe(false);
  expect((await refusal(ana.remember("Keeps bees"))).code).toBe("store_busy");
  await other.query("COMMIT");
  await ana.remember("Plays chess");
  expect(await listed(ana)).toEqual(["Likes tea", "Plays chess"]);
});

it("does not take a name with ssl in it for TLS, or spell out a short password", async () => {
  const url = withParameters(await newPostgres(), { application_name: "classlist" });
  await open(url);
  const { message } = await refusal(open(Object.assign(new URL(url), { password: "p" }).href));
  expect(message).toContain("password authentication failed");
});
