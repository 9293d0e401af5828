import { execFileSync } from "node:child_process";
import { chmodSync, chownSync, readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { inspect } from "node:util";
import { describe, expect, it, onTestFinished } from "vitest";
import { provision, serverStore } from "../../src/servers.ts";
import { A, B, sampleAppend, sampleGraft, STAGING } from "../../src/testing/store-samples.ts";
import { eventually, listed, open, range, refusal } from "../engine/support.ts";
import { freePort, startPostgres } from "./support/processes.ts";
import { proxyTo } from "./support/proxy.ts";
import { inPostgres, newPostgres, storeAt, withParameters } from "./support/stores.ts";

describe("a commit whose reply is lost", () => {
  it("is applied once over several streams, and for a graft", async () => {
    const network = await proxyTo(await newPostgres());
    const { log } = await storeAt(network.url);
    network.loseReplyTo(/COMMIT\0/);
    const appends = [sampleAppend(A, 0, 1), sampleAppend(B, 0, 1), sampleAppend(STAGING, 0, 2)];
    expect(await log.append(appends)).toBe(true);
    const graft = sampleGraft(1, 3);
    const [last] = await log.lookUp(STAGING, { seqs: [2] });
    network.loseReplyTo(/COMMIT\0/);
    expect(await log.graft({ ...graft, head: { ...graft.head, hash: last.hash } })).toBe(true);
    expect([network.repliesLost, (await log.read(A, { limit: 9 })).length]).toEqual([2, 3]);
  });

  it("is not mistaken for the commit of a writer that came first", async () => {
    const network = await proxyTo(await newPostgres());
    const { log } = await storeAt(network.url);
    await log.append([sampleAppend(A, 0, 1)]);
    const late = sampleAppend(A, 0, 1, { bodyOf: () => "too late" });
    network.loseReplyTo(/too late/);
    expect(await log.append([{ ...late, head: { ...late.head, hash: "another" } }])).toBe(false);
    expect(network.repliesLost).toBe(1);
  });
});

it("gives up on a server that has gone silent, and carries on when it is back", async () => {
  const network = await proxyTo(await newPostgres());
  const { ana } = await open(withParameters(network.url, { timeout_ms: 1500, reconnect_ms: 1 }));
  await ana.remember("Likes tea");
  network.blackHole();
  expect((await refusal(ana.remember("Keeps bees", { id: "bees" }))).code).toBe(
    "store_unavailable",
  );
  network.heal();
  await eventually(() => ana.remember("Keeps bees", { id: "bees" }));
  expect(await listed(ana)).toEqual(["Likes tea", "Keeps bees"]);
});

it("shares a small pool among many scopes", async () => {
  const url = withParameters(await newPostgres(), { pool_size: 2, application_name: "pooled" });
  const { annals } = await open(url);
  await Promise.all(range(40).map((n) => annals.scope({ user: `${n}` }).remember(`Fact ${n}`)));
  await annals.idle();
  const others = "application_name = 'pooled' AND pid <> pg_backend_pid()";
  expect(await inPostgres(url, `SELECT FROM pg_stat_activity WHERE ${others}`)).toHaveLength(2);
  expect((await annals.scopes()).items).toHaveLength(40);
});

it("waits out a restart, listens again after it, and speaks TLS", async () => {
  const server = await startPostgres();
  onTestFinished(() => server.remove());
  await provision(server.url);
  // Recovery can outlast the default on a busy machine.
  const patient = withParameters(server.url, { reconnect_ms: 120_000 });
  const [writer, reader] = [await open(patient), await open(patient)];
  const heard = [];
  reader.annals.subscribe(({ body }) => heard.push(body?.text));
  await writer.ana.remember("Likes tea");
  const verified = withParameters(server.url, { sslmode: "verify-full" });
  expect((await refusal(open(verified))).message).toContain("does not support SSL");

  const [key, cert] = ["server.key", "server.crt"].map((name) => join(server.folder, "data", name));
  const subject = "-subj /CN=db.test -addext subjectAltName=DNS:localhost,DNS:db.test";
  const request = `req -x509 -newkey rsa:2048 -nodes -days 1 ${subject}`.split(" ");
  execFileSync("openssl", [...request, "-keyout", key, "-out", cert], { stdio: "ignore" });
  const { uid, gid } = statSync(server.folder);
  chownSync(key, uid, gid);
  chmodSync(key, 0o600);
  await inPostgres(server.url, "ALTER SYSTEM SET ssl = on");
  await server.kill();
  await Promise.all([writer.ana.remember("Keeps bees"), server.start()]);
  expect(await listed(reader.ana)).toEqual(["Likes tea", "Keeps bees"]);
  await eventually(async () => {
    await writer.ana.remember("Rows");
    expect(heard).toContain("Rows");
  });

  const isEncrypted = async (store) =>
    (
      await (
        await open(store)
      ).annals.sql("SELECT ssl FROM pg_stat_ssl WHERE pid = pg_backend_pid()")
    )[0].ssl;
  const ca = readFileSync(cert, "utf8");
  const byName = server.url.replace("127.0.0.1", "localhost");
  expect((await refusal(open(verified))).message).toContain("self-signed");
  expect(await isEncrypted(withParameters(server.url, { sslmode: "require" }))).toBe(true);
  expect(await isEncrypted(withParameters(byName, { sslrootcert: cert }))).toBe(true);
  expect(await isEncrypted(await serverStore(byName, { tls: { ca } }))).toBe(true);
  const misnamed = withParameters(server.url, { sslrootcert: cert });
  expect((await refusal(open(misnamed))).message).toContain("does not match");
});

it("names what is wrong with an address, and never its password", async () => {
  const real = new URL(await newPostgres());
  const nobody = `127.0.0.1:${await freePort()}`;
  const cases = [
    [Object.assign(real, { password: "hunter2" }).href, "store_unavailable", "Check the user"],
    [`postgres://u:hunter2@${nobody}/d`, "store_unavailable", "ECONNREFUSED"],
    [`postgres://u@${nobody}/d?password=hunter2`, "store_unavailable", "ECONNREFUSED"],
    [`postgres://u:hunter2/x@${nobody}/d`, "invalid_input", "Percent-encode"],
    [`postgres://u:12#hunter2@${nobody}/d`, "invalid_input", "Percent-encode"],
    [`postgres://u:12?hunter2@${nobody}/d`, "invalid_input", "Percent-encode"],
    [`postgres://u:hunter2@${nobody}/d?ssl_mode=require`, "invalid_input", "unknown parameter"],
    [`postgres://u:hunter2@${nobody}/d?sslmode=prefer`, "invalid_input", "sslmode must"],
    [`postgres://u:hunter2@${nobody}/d?sslrootcert=/absent.pem`, "invalid_input", "absent.pem"],
    [`postgres://u:hunter2@${nobody}/d?schema=a;b`, "invalid_input", "schema's name"],
    [`postgres://u:hunter2@${nobody}/d?pool_size=0`, "invalid_input", "pool_size"],
    [`postgres:/u:hunter2@${nobody}/d`, "invalid_input", "mistyped"],
    [` postgres://u:hunter2@${nobody}/d`, "invalid_input", "mistyped"],
    ["host=127.0.0.1 password=hunter2", "invalid_input", "mistyped"],
  ];
  for (const [url, code, words] of cases) {
    const error = await open(url).catch((fault) => fault);
    expect(error, url).toMatchObject({ code, message: expect.stringContaining(words) });
    expect(inspect(error, { depth: 9 })).not.toContain("hunter2");
  }
});
