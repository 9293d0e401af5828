import { execFileSync } from "node:child_process";
import { chmodSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { inspect } from "node:util";
import { describe, expect, it } from "vitest";
import { provision, serverStore } from "../../src/servers.ts";
import {
  A,
  B,
  sampleAppend,
  sampleBlobs,
  sampleCommit,
  sampleGraft,
  STAGING,
} from "../../src/testing/store-samples.ts";
import {
  codeOf,
  eventually,
  listed,
  open,
  range,
  refusal,
  scratchFolder,
} from "../engine/support.ts";
import { command, dumpOf, keyIn, ownRedis } from "./redis-support.ts";
import { freePort } from "./support/processes.ts";
import { proxyTo } from "./support/proxy.ts";
import { newRedis, withParameters, storeAt } from "./support/stores.ts";

describe("a commit whose reply is lost", () => {
  it("is applied once over several streams, and for a graft", async () => {
    const network = await proxyTo(await newRedis());
    const { log } = await storeAt(network.url);
    // Refused, and they load the scripts, so that the replies that are lost are of real writes.
    expect(await log.append([sampleAppend(A, 5, 6)])).toBe(false);
    expect(await log.graft(sampleGraft(1, 3))).toBe(false);

    network.loseReplyTo(/body 1/);
    const appends = [sampleAppend(A, 0, 1), sampleAppend(B, 0, 1), sampleAppend(STAGING, 0, 2)];
    expect(await log.append(appends)).toBe(true);
    network.loseReplyTo(/extend/);
    expect(await log.graft(sampleGraft(1, 3))).toBe(true);
    expect([network.repliesLost, (await log.read(A, { limit: 9 })).length]).toEqual([2, 3]);
  });

  it("is not mistaken for the commit of a writer that came first", async () => {
    const network = await proxyTo(await newRedis());
    const { log } = await storeAt(network.url);
    await log.append([sampleAppend(A, 0, 1)]);
    const late = sampleAppend(A, 0, 1);
    network.loseReplyTo(/another/);
    const events = [{ ...late.events[0], hash: "another" }];
    expect(await log.append([{ ...late, events }])).toBe(false);
    expect(network.repliesLost).toBe(1);
  });
});

it("gives up on a server that has gone silent, and carries on when it is back", async () => {
  const network = await proxyTo(await newRedis());
  const { ana } = await open(withParameters(network.url, { timeout_ms: 1500, reconnect_ms: 1 }));
  await ana.remember("Likes tea");
  network.blackHole();
  expect(await codeOf(ana.remember("Keeps bees", { id: "bees" }))).toBe("store_unavailable");
  network.heal();
  await eventually(() => ana.remember("Keeps bees", { id: "bees" }));
  expect(await listed(ana)).toEqual(["Likes tea", "Keeps bees"]);
});

it("waits out a crash, loses nothing, listens again, and leaves no connection open", async () => {
  const server = await ownRedis();
  const [writer, reader] = [await open(server.url), await open(server.url)];
  const heard = [];
  reader.annals.subscribe(({ body }) => heard.push(body?.text));
  await writer.ana.remember("Likes tea");
  await server.kill();
  const others = range(20).map((n) => writer.annals.scope({ user: `${n}` }).remember("Rows"));
  await Promise.all([writer.ana.remember("Keeps bees"), server.start(), ...others]);
  expect(await listed(reader.ana)).toEqual(["Likes tea", "Keeps bees"]);
  await eventually(() => expect(heard).toContain("Keeps bees"));
  expect((await reader.annals.audit()).problems).toEqual([]);

  // The count includes the connection that asks.
  const connections = async () =>
    Number(/connected_clients:(\d+)/.exec(await command(server.url, "INFO"))[1]) - 1;
  await eventually(async () => expect(await connections()).toBe(3));
  await Promise.all([writer.annals.close(), reader.annals.close()]);
  await eventually(async () => expect(await connections()).toBe(0));
});

describe("a write that the server refuses", () => {
  const both = [sampleAppend(A, 1, 2), sampleAppend(B, 0, 1)];

  it("is store_full when memory is, leaves nothing, and stops no read", async () => {
    const { url } = await ownRedis();
    const { log, blobs } = await storeAt(url);
    await log.append([sampleAppend(A, 0, 1), sampleAppend(STAGING, 0, 1)]);
    const before = await dumpOf(url);
    await command(url, "CONFIG", "SET", "maxmemory", "1");
    expect(await refusal(log.append(both))).toMatchObject({
      code: "store_full",
      message: expect.stringContaining("Raise maxmemory"),
    });
    expect(await codeOf(blobs.commit(sampleCommit({ put: sampleBlobs({ a: [1] }) })))).toBe(
      "store_full",
    );
    expect(await codeOf(log.graft(sampleGraft(1, 2)))).toBe("store_full");
    expect(await (await storeAt(url)).log.read(A, { limit: 9 })).toHaveLength(1);
    await command(url, "CONFIG", "SET", "maxmemory", "0");
    expect(await dumpOf(url)).toEqual(before);
    expect(await log.append(both)).toBe(true);
  });

  it("is store_read_only on a replica, which is reported as a risk", async () => {
    const { url } = await ownRedis();
    const store = await storeAt(url);
    await store.log.append([sampleAppend(A, 0, 1)]);
    await command(url, "REPLICAOF", "127.0.0.1", `${await freePort()}`);
    expect(await refusal(store.log.append(both))).toMatchObject({
      code: "store_read_only",
      message: expect.stringContaining("Connect to the primary"),
    });
    expect(await store.risks()).toEqual([expect.stringContaining("is a replica")]);
    await command(url, "REPLICAOF", "NO", "ONE");
    expect(await store.log.append(both)).toBe(true);
  });

  it("is store_read_only for a user who lacks one of its commands, and leaves nothing", async () => {
    const { url } = await ownRedis();
    await (await storeAt(url)).log.append([sampleAppend(A, 0, 1)]);
    await command(url, "ACL", "SETUSER", "app", "on", ">p/w#1", "~annals:*", "+@all", "-xadd");
    const asApp = Object.assign(new URL(url), { username: "app", password: "p/w#1" }).href;
    const before = await dumpOf(url);
    expect(await codeOf((await storeAt(asApp)).log.append(both))).toBe("store_read_only");
    expect(await dumpOf(url)).toEqual(before);
  });

  it.each([
    ["a key of another type", (url) => ["SET", keyIn(url, `tags:${B}`), "foreign"]],
    ["events past a head", (url) => ["HSET", keyIn(url, `events:${B}`), "1", "left over"]],
  ])("is store_damaged for %s, and leaves nothing", async (_, damage) => {
    const url = await newRedis();
    const { log } = await storeAt(url);
    await log.append([sampleAppend(A, 0, 1)]);
    await command(url, ...damage(url));
    const before = await dumpOf(url);
    expect(await codeOf(log.append(both))).toBe("store_damaged");
    expect(await dumpOf(url)).toEqual(before);
  });
});

it("speaks TLS, and checks the certificate and its name", async () => {
  const folder = scratchFolder();
  const [key, cert] = ["server.key", "server.crt"].map((name) => join(folder, name));
  const subject = "-subj /CN=db.test -addext subjectAltName=DNS:localhost";
  const request = `req -x509 -newkey rsa:2048 -nodes -days 1 ${subject}`.split(" ");
  execFileSync("openssl", [...request, "-keyout", key, "-out", cert], { stdio: "ignore" });
  // The server may run as another user.
  for (const path of [folder, key]) chmodSync(path, 0o755);
  const port = `${await freePort()}`;
  const server = await ownRedis({
    "tls-port": port,
    "tls-key-file": key,
    "tls-cert-file": cert,
    "tls-auth-clients": "no",
  });
  const byNumber = Object.assign(new URL(server.url), { protocol: "rediss:", port }).href;
  const byName = byNumber.replace("127.0.0.1", "localhost");
  const tls = { ca: readFileSync(cert, "utf8") };

  expect(await provision(byName, { tls })).toEqual({ created: false, risks: [] });
  const { annals } = await open(await serverStore(byName, { tls }));
  const heard = [];
  annals.subscribe(({ body }) => heard.push(body?.text));
  await (await open(server.url)).ana.remember("Likes tea");
  await eventually(() => expect(heard).toContain("Likes tea"));

  expect((await refusal(open(byName))).message).toContain("self-signed");
  const misnamed = await serverStore(byNumber, { tls });
  expect((await refusal(open(misnamed))).message).toContain("does not match");
  const plain = withParameters(server.url.replace("redis:", "rediss:"), { timeout_ms: 500 });
  expect(await codeOf(open(plain))).toBe("store_unavailable");
});

it("names what is wrong with an address, and never its password", async () => {
  const { url: real } = await ownRedis();
  const changed = (parts) => Object.assign(new URL(real), parts).href;
  const nobody = `127.0.0.1:${await freePort()}`;
  const cases = [
    [changed({ password: "hunter2" }), "store_unavailable", "Check the user"],
    [changed({ username: "absent", password: "hunter2" }), "store_unavailable", "Check the user"],
    [changed({ password: "" }), "store_unavailable", "Check the user"],
    [changed({ pathname: "/99" }), "store_unavailable", "Check the database's number"],
    [`redis://:hunter2@${nobody}`, "store_unavailable", "ECONNREFUSED"],
    [`redis://:hunter2/x@${nobody}`, "invalid_input", "Percent-encode"],
    [`redis://:hunter2%@${nobody}`, "invalid_input", "%25"],
    [`redis://${nobody}?password=hunter2`, "invalid_input", "unknown parameter"],
    [`redis://:hunter2@${nobody}/memory`, "invalid_input", "database's number"],
    [`redis://:hunter2@${nobody}?prefix=a:b`, "invalid_input", "a prefix has"],
    [`redis://:hunter2@${nobody}?timeout_ms=0`, "invalid_input", "timeout_ms"],
    [`redis:/:hunter2@${nobody}`, "invalid_input", "mistyped"],
    ["redis://", "invalid_input", "no host"],
  ];
  for (const [url, code, words] of cases) {
    const error = await open(url).catch((fault) => fault);
    expect(error, url).toMatchObject({ code, message: expect.stringContaining(words) });
    expect(inspect(error, { depth: 9 })).not.toMatch(/hunter2|correct-horse/);
  }
});
