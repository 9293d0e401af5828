// Providers written with `annals/provider`, as carelessly as a user might. Usage: own.ts <service>
import { serveEmbeddings, serveKnowledge, serveModel } from "../../src/hosts/provider/index.ts";

const space = { provider: "garden", model: "two-axes", dimensions: 2, normalized: true };
const chunk = { rank: 1, score: 0.5, chunk_id: "sowing", source_id: "spring" };
let generated = 0;

await {
  embedding: () =>
    serveEmbeddings({
      initialize: async () => ({ embedding_spaces: [space] }),
      embed: async () => [0.6, 0.8],
    }),
  knowledge: () =>
    serveKnowledge({
      initialize: async (bound) => ({
        modes: ["vector_query"],
        features: [],
        packages: bound.map(({ name, version }) => ({ package: name, version, ready: true })),
      }),
      retrieve: async ({ query }) => ({ results: [{ ...chunk, rank: query === "bad" ? 0 : 1 }] }),
    }),
  model: () =>
    serveModel({
      async generate({ system, prompt, schema }) {
        console.log("thinking");
        if (prompt === "fail") throw new Error("No credit.");
        if (prompt === "linger") setInterval(() => {}, 1000);
        return { system, prompt, schema, generated: ++generated };
      },
      close: () => console.log("closed"),
    }),
}[process.argv[2]]();
