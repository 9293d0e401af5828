/** mem0's local store, with no language model. */
import { join } from "node:path";
import type { Corpus, Query } from "./corpus.ts";
import { buildBetterSqlite } from "./install.ts";
import { DIMENSIONS } from "./look-up.ts";
import { builtOnce } from "./stores.ts";
import { type Ask, HITS } from "./timing.ts";

const USER = "me";

export async function mem0Search(corpus: Corpus, stores: string): Promise<Ask<Query>> {
  buildBetterSqlite();
  // It reads the first as it loads, and would otherwise write to the home folder.
  process.env.MEM0_TELEMETRY = "false";
  process.env.MEM0_DIR = join(stores, "mem0");
  const { Memory } = await import("mem0ai/oss");

  const model = embeddingsOf(corpus);
  const open = (folder: string) =>
    new Memory({
      embedder: { provider: "langchain", config: { model } },
      llm: { provider: "langchain", config: { model: { invoke: refuse } } },
      vectorStore: {
        provider: "memory",
        config: { dimension: DIMENSIONS, dbPath: join(folder, "vectors.db") },
      },
      disableHistory: true,
    });

  const folder = await builtOnce(stores, `mem0-${corpus.key}`, async (empty) => {
    const filling = open(empty);
    for (const { role, content } of corpus.messages) {
      await filling.add([{ role, content }], { userId: USER, infer: false });
    }
  });
  const memory = open(folder);
  return async ({ text }) =>
    (await memory.search(text, { filters: { user_id: USER }, topK: HITS })).results;
}

/** The precomputed vectors, in the shape of a LangChain embedder. */
function embeddingsOf({ messages, queries }: Corpus) {
  const vectors = new Map([
    ...messages.map(({ content, vector }) => [content, vector] as const),
    ...queries.map(({ text, vector }) => [text, vector] as const),
  ]);
  return {
    embedQuery: async (text: string) => Array.from(vectors.get(text)!),
    // Asked only for the names in a query, to search entities, of which `infer: false` saves none.
    embedDocuments: async (names: string[]) => names.map(() => Array(DIMENSIONS).fill(1)),
  };
}

function refuse(): never {
  throw new Error("mem0 called a language model.");
}
