/** New processes that open a saved store and answer. They are plain JavaScript, and need no loader. */
import { spawn } from "node:child_process";
import { once } from "node:events";
import { text as textOf } from "node:stream/consumers";
import { fileURLToPath } from "node:url";
import type { Embedder } from "../../src/index.ts";
import { median } from "../measure.ts";
import { annalsStore, SCOPE } from "./annals.ts";
import type { Corpus, Query } from "./corpus.ts";
import { HITS } from "./timing.ts";

const RUNS = { annals: 9, orama: 3 };

export interface Start {
  /** From spawning it to its last answer. */
  milliseconds: number;
  peakMegabytes: number;
}

export async function compareStarts(
  corpus: Corpus,
  stores: string,
): Promise<{ annals: Start; orama: Start }> {
  const { oramaFile } = await import("./orama.ts");
  const [store, file] = [await annalsStore(corpus, stores), await oramaFile(corpus, stores)];
  const { embedder, queries } = corpus;
  return {
    annals: await medianStart(queries.slice(0, RUNS.annals), (query) =>
      startAnnals(store, embedder, [query]),
    ),
    orama: await medianStart(queries.slice(0, RUNS.orama), (query) =>
      start("start-orama.js", { file }, [query]),
    ),
  };
}

export const startAnnals = (
  store: string,
  { id, dimensions }: Embedder,
  queries: readonly Query[],
): Promise<Start> =>
  start("start-annals.js", { store, scope: SCOPE, embedder: { id, dimensions } }, queries);

async function medianStart(
  queries: readonly Query[],
  run: (query: Query) => Promise<Start>,
): Promise<Start> {
  const starts: Start[] = [];
  for (const query of queries) starts.push(await run(query));
  return {
    milliseconds: median(starts.map(({ milliseconds }) => milliseconds)),
    peakMegabytes: median(starts.map(({ peakMegabytes }) => peakMegabytes)),
  };
}

async function start(script: string, task: object, queries: readonly Query[]): Promise<Start> {
  const input = JSON.stringify({
    ...task,
    limit: HITS,
    queries: queries.map(({ text, vector }) => ({ text, vector: Array.from(vector) })),
  });
  const spawnedAt = Date.now();
  const child = spawn(process.execPath, [fileURLToPath(new URL(script, import.meta.url))], {
    stdio: ["pipe", "pipe", "inherit"],
  });
  child.stdin.end(input);
  const [output, [code, signal]] = await Promise.all([textOf(child.stdout), once(child, "exit")]);
  if (code !== 0) throw new Error(`${script} ended with ${signal ?? code}.`);
  const { answeredAt, peakMegabytes } = JSON.parse(output);
  return { milliseconds: answeredAt - spawnedAt, peakMegabytes };
}
