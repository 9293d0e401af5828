/** Our host and our helpers, on the two ends of a real process. */
import { expect, it } from "vitest";
import { processEmbeddings, processKnowledge, processModel } from "../../src/agentpm/providers.ts";
import { closing, launchOf, typescript } from "./support.ts";

const own = (service: string, more = {}) =>
  launchOf(process.execPath, typescript("test/providers/own.ts", service), more);

it("embeds, and starts the provider at the first request", async () => {
  const embeddings = closing(processEmbeddings(own("embedding")));
  const space = { provider: "mine", model: "two-axes", dimensions: 2, normalized: true };
  expect(await embeddings.embed({ ...space, text: "peas" })).toEqual([0.6, 0.8]);
  expect((await embeddings.initialize()).embedding_spaces).toContainEqual(space);
  await expect(embeddings.embed({ ...space, dimensions: 3, text: "peas" })).rejects.toMatchObject({
    code: "provider_failed",
    details: { wireCode: "embedding_space_mismatch" },
  });
});

it("retrieves knowledge, and refuses a result of the wrong shape", async () => {
  const knowledge = closing(processKnowledge(own("knowledge")));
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

it("generates with a model, through failures, cancellations and stray printing", async () => {
  const log: string[] = [];
  const model = closing(processModel(own("model", { onLog: (line) => log.push(line) })));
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
  expect(await ask("linger")).toMatchObject({ prompt: "linger", generated: 3 });

  await model.close();
  expect(log.slice(0, 5)).toEqual(["thinking", "thinking", "thinking", "thinking", "closed"]);
});
