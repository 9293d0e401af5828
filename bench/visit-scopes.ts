/** Recalls once in each scope of a store, in a process of its own, and prints its RSS on the way. */
import { openAnnals } from "../src/index.ts";
import { withoutLearning } from "../test/without-learning.ts";
import { chatFrom, hashedEmbedder } from "./servers/load.ts";

/** RSS swings with the garbage collector, so each reading is the mean over this share of the visit. */
const WINDOW = 0.1;

const [store, count] = process.argv.slice(2);
const scopes = Number(count);
const chat = chatFrom(4);
const annals = await openAnnals({ store, embedder: hashedEmbedder, ...withoutLearning });
const readings: number[] = [];
const start = performance.now();
for (let user = 0; user < scopes; user++) {
  const { coverage } = await annals.scope({ user: `${user}` }).recall(chat.query());
  if (coverage.semantic.indexed === 0) throw new Error(`Scope ${user} is empty.`);
  readings.push(process.memoryUsage.rss());
}
const milliseconds = performance.now() - start;
await annals.close();

function rssAt(share: number): number {
  const window = readings.slice((share - WINDOW) * scopes, share * scopes);
  return window.reduce((sum, rss) => sum + rss) / window.length;
}
console.log(JSON.stringify({ halfway: rssAt(0.5), end: rssAt(1), milliseconds }));
