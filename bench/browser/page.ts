/** The host of the browser benchmark. It runs in the page. */
import { openAnnals } from "../../src/index.ts";
import { withoutLearning } from "../../test/without-learning.ts";
import { chatter, fact } from "../chat.ts";

const TURNS = 100;
const ME = { user: "me" };

/** Each message has a word of its own, to ask for it by. */
async function fill(store: string, size: number): Promise<void> {
  const prose = (await import("../prose.ts")).proseFrom(1);
  const annals = await openAnnals({ store, embedder: false, ...withoutLearning });
  for (let first = 0; first < size; first += TURNS) {
    await annals.scope(ME).observe({
      conversation: `c${first}`,
      messages: Array.from({ length: TURNS }, (_, turn) => ({
        id: `m${turn}`,
        role: turn % 2 === 0 ? "user" : "assistant",
        content: `${turn % 10 === 0 ? fact(first + turn) : chatter(turn)} ${prose.text(prose.below(20))} ref${first + turn}`,
      })),
    });
  }
  await annals.idle();
  await annals.close();
}

/** With the default options, but for where the model is. */
async function firstAnswer(store: string, query: string) {
  const start = performance.now();
  const annals = await openAnnals({ store, embedder: "/model" });
  const { hits } = await annals.scope(ME).recall(query);
  const ms = performance.now() - start;
  const answeredAt = Date.now();
  await annals.close();
  if (!hits[0]?.text.includes(query)) throw new Error(`${query} was not found.`);
  return { ms, answeredAt };
}

/** Rebuilds every index, with the model, the jobs and PGlite at work, and a recall each second. */
async function longestTask(store: string, atLeastMs: number) {
  let longest = 0;
  new PerformanceObserver((tasks) => {
    for (const { duration } of tasks.getEntries()) longest = Math.max(longest, duration);
  }).observe({ type: "longtask" });

  const annals = await openAnnals({ store, embedder: "/model" });
  const me = annals.scope(ME);
  annals.rebuild().catch(() => undefined);
  const end = performance.now() + atLeastMs;
  for (let n = 0; ; n++) {
    await new Promise((resolve) => setTimeout(resolve, 1000));
    const { lexical, semantic } = (await me.recall(fact(n))).coverage;
    const isAllAtWork = semantic.indexed > 0 && (await annals.status()).recent?.state === "ready";
    if (performance.now() < end || !lexical.complete || !isAllAtWork) continue;
    await annals.close();
    return { longest, embedded: semantic.indexed };
  }
}

/** Nothing of Annals: PGlite as its own documentation opens it. */
async function reopenPglite(): Promise<number> {
  const [{ PGlite }, { vector }] = await Promise.all([
    import("@electric-sql/pglite"),
    import("@electric-sql/pglite-pgvector"),
  ]);
  const start = performance.now();
  const database = await PGlite.create("idb://alone", { extensions: { vector } });
  await database.query("SELECT 1");
  const ms = performance.now() - start;
  await database.exec("CREATE EXTENSION IF NOT EXISTS vector");
  await database.close();
  return ms;
}

const page = { fill, firstAnswer, longestTask, reopenPglite };
Object.assign(window, { page });
export type Page = typeof page;
