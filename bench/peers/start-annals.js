import { openAnnals } from "../../dist/node/index.js";
import { answerWith, task } from "./start-task.js";

/** The vector of the query in hand, which Annals may reword before it embeds it. */
let asked;
const embedder = { ...task.embedder, embed: async () => [Float32Array.from(asked)] };
const annals = await openAnnals({ store: task.store, embedder });

await answerWith(async ({ text, vector }) => {
  asked = vector;
  const { hits, coverage } = await annals.scope(task.scope).recall(text, { limit: task.limit });
  if (!coverage.lexical.complete || !coverage.semantic.complete) {
    throw new Error(`The answer is partial: ${JSON.stringify(coverage)}`);
  }
  return hits;
});
await annals.close();
