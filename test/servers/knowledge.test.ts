/** Knowledge packages in real Postgres, with pgvector. */
import { inspect } from "node:util";
import { expect, inject, it, onTestFinished } from "vitest";
import { serverKnowledge } from "../../src/agentpm.ts";
import { run } from "../../src/hosts/cli/run.ts";
import { openAnnals } from "../../src/index.ts";
import { provision } from "../../src/servers.ts";
import { converse } from "../providers/support.ts";
import {
  because,
  embeddings,
  expectLocalAnswers,
  knowledgeContract,
  load,
  loaded,
  pets,
  requestOf,
  serving,
} from "./knowledge-contract.ts";
import { PASSWORD } from "./support/processes.ts";
import { proxyTo } from "./support/proxy.ts";
import { inPostgres, unprovisionedPostgres, withParameters } from "./support/stores.ts";

const sql = (text: string) => inPostgres(inject("postgres"), text);

async function postgres() {
  const url = unprovisionedPostgres();
  const schema = new URL(url).searchParams.get("schema")!;
  const chunks = `${schema}.knowledge_chunks`;
  const update = (change: string) => sql(`UPDATE ${chunks} SET ${change} WHERE position = 0`);
  return {
    url,
    schema,
    chunks,
    secret: PASSWORD,
    async snapshot() {
      if ((await sql(`SELECT FROM pg_namespace WHERE nspname = '${schema}'`)).length === 0) return;
      return sql(`SELECT xmin::text, position FROM ${chunks} UNION ALL
        SELECT xmin::text, null FROM ${schema}.knowledge_packages ORDER BY 1, 2`);
    },
    damage: {
      remove: () => sql(`DELETE FROM ${chunks} WHERE position = 0`),
      copy: () =>
        sql(`INSERT INTO ${chunks} SELECT package, version, 999, chunk, source, embedding
          FROM ${chunks} WHERE position = 0`),
      reword: () => update("chunk = replace(chunk, 'Adv', 'V')"),
      move: () => update("embedding = '[0, 0, 0.61, 0.8, 0]'"),
    },
  };
}

knowledgeContract(postgres, { own: "pg", other: "@pinecone-database/pinecone" });

it("serves through a role that may only read, which cannot load", async () => {
  const subject = await postgres();
  const { schema: role } = subject;
  await loaded(subject, pets());
  await sql(`CREATE ROLE ${role} LOGIN PASSWORD 'only-reads'; GRANT USAGE ON SCHEMA ${role} TO ${role};
    GRANT SELECT ON ALL TABLES IN SCHEMA ${role} TO ${role}`);
  onTestFinished(async () => {
    await sql(`DROP OWNED BY ${role}; DROP ROLE ${role}`);
  });
  const url = Object.assign(new URL(subject.url), { username: role, password: "only-reads" }).href;
  await expectLocalAnswers({ url }, pets());
  expect((await load({ url }, pets(7))).stderr).toContain("permission denied");
});

it("keeps the old corpus if a load fails half way", async () => {
  const subject = await postgres();
  await loaded(subject, pets());
  await sql(`ALTER TABLE ${subject.chunks} ADD CHECK (position < 1100)`);
  expect((await load(subject, pets(1200))).stderr).toContain("check constraint");
  expect((await serving(subject, pets(1200))).attested).toMatchObject(because("corpus hash"));
  await expectLocalAnswers(subject, pets());
});

it("holds one whole corpus after loads that race", async () => {
  const subject = await postgres();
  const rivals = [pets(1200), pets(1100), pets()];
  await Promise.all(rivals.map((fixture) => loaded(subject, fixture)));
  const served = await Promise.all(rivals.map((fixture) => serving(subject, fixture)));
  expect(served.filter(({ attested }) => attested?.ready)).toHaveLength(1);
});

it("outlasts a lost reply, in a load and in a search", async () => {
  const proxy = await proxyTo((await postgres()).url);
  proxy.loseReplyTo(/INSERT INTO \S+knowledge_chunks/);
  await loaded(proxy, pets());
  proxy.loseReplyTo(/ORDER BY embedding/);
  await expectLocalAnswers(proxy, pets());
  expect(proxy.repliesLost).toBe(2);
});

it("fails a search as retryable while the server is away", async () => {
  const proxy = await proxyTo(withParameters((await postgres()).url, { reconnect_ms: 50 }));
  await loaded(proxy, pets());
  const { runtime } = await serving(proxy, pets());
  proxy.close();
  await expect(runtime.retrieve(requestOf())).rejects.toMatchObject({
    details: { wireCode: "knowledge_runtime_failed", retryable: true },
  });
});

it("says what to run if its tables are dropped while it serves", async () => {
  const subject = await postgres();
  await loaded(subject, pets());
  const { runtime } = await serving(subject, pets());
  await sql(`DROP TABLE ${subject.chunks}`);
  await expect(runtime.retrieve(requestOf())).rejects.toThrow("annals knowledge load");
  await loaded(subject, pets());
  expect((await runtime.retrieve(requestOf())).results).toHaveLength(4);
});

it("shares a schema with a memory store", async () => {
  const subject = await postgres();
  await loaded(subject, pets());
  await provision(subject.url);
  await (await openAnnals({ store: subject.url, embedder: false })).close();
  await expectLocalAnswers(subject, pets());
});

it("never shows a password that is refused", async () => {
  const url = Object.assign(new URL((await postgres()).url), { password: "wrong-pony" }).href;
  const { runtime, attested } = await serving({ url }, pets());
  const error = await runtime.retrieve(requestOf()).catch((thrown: unknown) => thrown);
  expect(attested).toMatchObject(because("Check the user, the password"));
  const said = [attested, error, runtime, await load({ url }, pets())];
  expect(inspect(said, { depth: 20 })).not.toContain("wrong-pony");
});

it("refuses Redis as --store, and ignores it in ANNALS_STORE", async () => {
  const handshake = (flags: string[], env = {}) =>
    converse("knowledge", ({ input: stdin, output: stdout, log: stderr }) => {
      const { signal } = new AbortController();
      return run(["provider", "knowledge", ...flags], { stdin, stdout, stderr, env, signal });
    }).initialize({ packages: [] });
  expect(await handshake(["--store", inject("redis")])).toMatchObject(because("postgres://"));
  expect(await handshake([], { ANNALS_STORE: inject("redis") })).toMatchObject({
    modes: ["context_document"],
  });
});

it.each([
  [{}, "embeddings"],
  [{ embeddings: { embed: 1 } }, "an object with initialize and embed"],
  [{ embeddings, tls: true }, "options for tls.connect"],
])("refuses the options %j", async (options, why) => {
  await expect(serverKnowledge(inject("postgres"), options as never)).rejects.toThrow(why);
});
