/** What a host believes of a provider, whether it is a process or is given in code. */
import { expect, it } from "vitest";
import { checkedEmbeddings, checkedKnowledge, checkedMemory } from "../../src/agentpm/providers.ts";
import { scopeColumns } from "../../src/hosts/provider/index.ts";
import { COUNT, DESCRIPTOR, ID, NOW } from "./support.ts";

const attested = { package: ID.package, version: "1.0.0", ready: true };
const named = { name: ID.package, version: "1.0.0", ready: true };
const offering = (offer) => ({ initialize: async () => offer });

it.each([
  { capabilities: { descriptor: DESCRIPTOR, packages: [attested] } },
  { capabilities: DESCRIPTOR, attestations: [named] },
  { descriptor: DESCRIPTOR, packages: [attested, { ready: true }] },
  { ...DESCRIPTOR, packages: [named] },
])("reads each spelling of a memory handshake (%#)", async (offer) => {
  expect(await checkedMemory(offering(offer)).initialize([])).toEqual({
    descriptor: DESCRIPTOR,
    packages: [attested],
  });
});

it("reads the other spellings of a knowledge handshake", async () => {
  const packages = [{ ...named, corpus_hash: "sha256:1" }];
  const capabilities = { modes: ["vector", "context", "graph"], features: [], packages };
  expect(await checkedKnowledge(offering({ capabilities })).initialize([])).toEqual({
    modes: ["vector_query", "context_document"],
    features: [],
    packages: [{ ...attested, corpus: "sha256:1" }],
  });
});

const space = { provider: "garden", model: "two-axes", dimensions: 2, normalized: true };
const embed = (answer) =>
  checkedEmbeddings({ embed: async () => answer }).embed({ ...space, text: "a" });

it("takes each spelling of a vector, and only one that fits its space", async () => {
  for (const answer of [[0, 1], { vector: [0, 1] }, { values: [0, 1] }, Float32Array.of(0, 1)])
    expect(await embed(answer)).toEqual([0, 1]);
  for (const answer of [[1], [1, 1], [1, Infinity], undefined])
    await expect(embed(answer)).rejects.toMatchObject({
      details: { wireCode: "malformed_embedding_response" },
    });
});

it.each([
  [scopeColumns({ user: "u2" }), "another scope"],
  [{ space: "diary" }, "record.space"],
  [{ package_version: "2.0.0" }, "record.package_version"],
  [{ id: "r2" }, "record.id"],
])("never passes on a record with %j, which was not asked for", async (change, problem) => {
  const record = {
    ...ID,
    ...scopeColumns(COUNT.scope),
    id: "r1",
    space: "notes",
    space_model: "collection",
    record_type: "note",
    schema_version: "1.0.0",
    content: {},
    created_at: NOW,
    updated_at: NOW,
  };
  const memory = checkedMemory({ read: async () => ({ records: [{ ...record, ...change }] }) });
  await expect(memory.read({ ...COUNT, mode: "key", record_id: "r1" })).rejects.toMatchObject({
    code: "provider_failed",
    message: expect.stringContaining(problem),
  });
});
