import { openAnnals } from "../../dist/node/index.js";
import { answerWith, task } from "./start-task.js";

const vectors = new Map(task.queries.map(({ text, vector }) => [text, Float32Array.from(vector)]));
const embedder = { ...task.embedder, embed: async (texts) => texts.map((t) => vectors.get(t)) };
const annals = await openAnnals({ store: task.store, embedder });

await answerWith(async ({ text }) => {
  const { hits, coverage } = await annals.scope(task.scope).recall(text, { limit: task.limit });
  if (!coverage.lexical.complete || !coverage.semantic.complete) {
    throw new Error(`The answer is partial: ${JSON.stringify(coverage)}`);
  }
  return hits;
});
await annals.close();
