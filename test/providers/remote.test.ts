/** Our host and our helpers, at the two ends of the wire. The supervisor's tests use real processes. */
import { createInterface } from "node:readline";
import { PassThrough } from "node:stream";
import { expect, it } from "vitest";
import {
  remoteEmbeddings,
  remoteKnowledge,
  remoteModel,
} from "../../src/actors/providers/remote.ts";
import { serveEmbeddings, serveKnowledge, serveModel } from "../../src/hosts/provider/index.ts";
import { closing, launchOf } from "./support.ts";

const connect = (remote, serve, provider) =>
  closing(
    remote(launchOf("unused", []), (_, listener) => {
      const [input, output] = [new PassThrough(), new PassThrough()];
      const served = serve(provider, { input, output });
      createInterface({ input: output }).on("line", listener.line);
      const stop = () => (input.end(), served);
      return { send: (line) => input.write(line), lastLog: () => "", stop };
    }),
  );

it("embeds, and starts the provider at the first request", async () => {
  const space = { provider: "mine", model: "two-axes", dimensions: 2, normalized: true };
  const embeddings = connect(remoteEmbeddings, serveEmbeddings, {
    initialize: async () => ({ embedding_spaces: [{ ...space, provider: "garden" }] }),
    embed: async () => [0.6, 0.8],
  });
  expect(await embeddings.embed({ ...space, text: "peas" })).toEqual([0.6, 0.8]);
  expect((await embeddings.initialize()).embedding_spaces).toContainEqual(space);
  await expect(embeddings.embed({ ...space, dimensions: 3, text: "peas" })).rejects.toMatchObject({
    code: "provider_failed",
    details: { wireCode: "embedding_space_mismatch" },
  });
});

it("retrieves knowledge, and refuses a result of the wrong shape", async () => {
  const knowledge = connect(remoteKnowledge, serveKnowledge, {
    initialize: async (bound) => ({
      modes: ["vector_query"],
      features: [],
      packages: bound.map(({ name, version }) => ({ package: name, version, ready: true })),
    }),
    retrieve: async ({ query }) => ({
      results: [
        { rank: query === "bad" ? 0 : 1, score: 1, chunk_id: "sowing", source_id: "spring" },
      ],
    }),
  });
  const [name, version] = ["@garden/almanac", "1.0.0"];
  expect(await knowledge.initialize([{ name, version, mode: "vector", description: "" }])).toEqual({
    modes: ["vector_query"],
    features: [],
    packages: [{ package: name, version, ready: true }],
  });
  const ask = (query) =>
    knowledge.retrieve({ package: name, version, mode: "vector_query", query });
  expect(await ask("peas")).toMatchObject({ results: [{ rank: 1, chunk_id: "sowing" }] });
  await expect(ask("bad")).rejects.toMatchObject({
    message: expect.stringContaining("result.results.0.rank"),
    details: { wireCode: "malformed_knowledge_runtime_response" },
  });
});

it("generates with a model, through failures and cancellations", async () => {
  let generated = 0;
  const model = connect(remoteModel, serveModel, {
    async generate({ system, prompt, schema }) {
      if (prompt === "fail") throw new Error("No credit.");
      return { system, prompt, schema, generated: ++generated };
    },
  });
  const request = { system: "Be brief.", schema: { type: "object" } };
  const ask = (prompt: string, signal = new AbortController().signal) =>
    model.generate({ ...request, prompt, signal });

  expect(await ask("Sow?")).toEqual({ ...request, prompt: "Sow?", generated: 1 });
  await expect(ask("fail")).rejects.toMatchObject({
    code: "provider_failed",
    message: expect.stringContaining("No credit."),
    details: { wireCode: "model_provider_failed" },
  });

  const cancelling = new AbortController();
  const cancelled = [ask("in flight", cancelling.signal), ask("waiting", cancelling.signal)];
  cancelling.abort();
  expect(await Promise.allSettled(cancelled)).toMatchObject([
    { reason: { code: "cancelled" } },
    { reason: { code: "cancelled" } },
  ]);
  // The one in flight ran and its answer was dropped. The other was never sent.
  expect(await ask("Reap?")).toMatchObject({ prompt: "Reap?", generated: 3 });
});
