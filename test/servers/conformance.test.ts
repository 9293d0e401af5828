import { randomBytes } from "node:crypto";
import { afterAll, beforeAll, describe, expect, inject, it, onTestFinished } from "vitest";
import { ownMemory } from "../../src/hosts/provider/own-memory.ts";
import { provision } from "../../src/servers.ts";
import { strictMemory } from "../../src/testing/index.ts";
import { writePackages } from "../../src/testing/memory-conformance/package.ts";
import { bundleCli } from "../providers/bundled-cli.ts";
import { itConforms, toyEmbeddings } from "./support/conformance.ts";
import { sharedFolder } from "./support/pglite.ts";
import { inPostgres, inRedis, withParameters } from "./support/stores.ts";

const folder = sharedFolder();
const { model, embeddings } = toyEmbeddings(folder);
const cli = await bundleCli(folder);

const provider = (url, embedder) =>
  strictMemory({
    command: process.execPath,
    args: [cli, "provider", "memory", "--store", url, "--embedder", embedder],
    startupTimeoutMs: 100_000,
  });

const dropSchema = (server, name) => inPostgres(server, `DROP SCHEMA IF EXISTS ${name} CASCADE`);
const dropKeys = (server, name) =>
  inRedis(server, async (client) => {
    for await (const keys of client.scanIterator({ MATCH: `${name}:*`, COUNT: 1000 }))
      if (keys.length > 0) await client.unlink(keys);
  });

describe.each([
  ["Postgres", inject("postgres"), "schema", dropSchema],
  ["Redis", inject("redis"), "prefix", dropKeys],
])("the built-in runtime on %s", (_, server, parameter, drop) => {
  const name = `test_${randomBytes(6).toString("hex")}`;
  const url = withParameters(server, { [parameter]: name });
  beforeAll(() => provision(url));
  afterAll(() => drop(server, name));

  describe("in process", () =>
    itConforms(() => ownMemory({ store: url, embeddings, warn() {} }), folder));

  describe("as `annals provider memory`, under the strict host", () =>
    itConforms(() => provider(url, model), folder));

  it("advertises no semantic reads without a model, and refuses one", async () => {
    const runtime = provider(url, "none");
    onTestFinished(() => runtime.close());
    const spaces = await writePackages(folder);
    expect((await runtime.initialize(spaces)).descriptor).toEqual({
      space_models: ["document", "collection", "sequence"],
      retrieval_modes: ["key", "filter", "chronological", "full_text"],
      retention_actions: ["delete", "archive"],
      constraints: ["append_only"],
      capacity: true,
      durable_trigger_state: true,
      atomic_batches: true,
    });
    const bound = spaces.find(({ retrieval_modes }) => retrieval_modes.includes("semantic"));
    const read = runtime.read({
      package: bound.package,
      package_version: bound.package_version,
      space: bound.space,
      scope: { user: "ana" },
      now: "2026-01-01T00:00:00Z",
      mode: "semantic",
      query: "tea",
    });
    await expect(read).rejects.toThrow(/semantic/i);
  });

  it("fails the handshake on a store that is not provisioned, with the command to run", async () => {
    const runtime = provider(withParameters(server, { [parameter]: `${name}_absent` }), "none");
    onTestFinished(() => runtime.close());
    await expect(runtime.initialize(await writePackages(folder))).rejects.toThrow(
      "annals provision",
    );
  });
});
