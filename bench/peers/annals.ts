/** Annals as it is installed: the public API of `dist/`, on SQLite, with only its embedder given. */
import { cp } from "node:fs/promises";
import { join } from "node:path";
import { setImmediate, setTimeout } from "node:timers/promises";
import { root } from "../../scripts/project.js";
import { writeDist } from "../../scripts/write-dist.js";
import type * as Api from "../../src/index.ts";
import type { Corpus, Turn } from "./corpus.ts";
import { builtOnce } from "./stores.ts";
import { HITS, type Latency, latencyOf } from "./timing.ts";

export const SCOPE = { user: "me" };

const BUILT = new URL("../../dist/node/index.js", import.meta.url).href;
const CONVERSATIONS_IN_FLIGHT = 16;
const PAUSE_BETWEEN_WRITES_MS = 15;

export const buildAnnals = (): Promise<void> => writeDist(root, { checkTypes: false });

export async function open(store: string, embedder: Api.Embedder): Promise<Api.Annals> {
  const { openAnnals }: typeof Api = await import(BUILT);
  return openAnnals({ store, embedder });
}

/** Nothing is distilled, so that Annals holds just what its peers hold. */
export const observe = (scope: Api.Scope, turns: readonly Turn[]): Promise<Api.Observed> =>
  scope.observe({
    conversation: turns[0]!.conversation,
    messages: turns.map(({ id, role, author, content, at }) => ({ id, role, author, content, at })),
    learn: false,
  });

export async function fill(
  store: string,
  embedder: Api.Embedder,
  turns: Iterable<Turn>,
): Promise<void> {
  await using annals = await open(store, embedder);
  const scope = annals.scope(SCOPE);
  const conversations = conversationsIn(turns);
  const write = async () => {
    for (const conversation of conversations) await observe(scope, conversation);
  };
  await Promise.all(Array.from({ length: CONVERSATIONS_IN_FLIGHT }, write));
  await annals.idle();
}

function* conversationsIn(turns: Iterable<Turn>): Generator<Turn[]> {
  let current: Turn[] = [];
  for (const turn of turns) {
    if (current[0] && current[0].conversation !== turn.conversation) {
      yield current;
      current = [];
    }
    current.push(turn);
  }
  yield current;
}

export const annalsStore = ({ key, embedder, messages }: Corpus, stores: string): Promise<string> =>
  builtOnce(stores, `annals-${key}`, (folder) => fill(folder, embedder, messages));

export async function recallLatency(
  store: string,
  embedder: Api.Embedder,
  queries: readonly { text: string }[],
): Promise<Latency> {
  await using annals = await open(store, embedder);
  const scope = await indexedScope(annals);
  return await latencyOf(({ text }) => recall(scope, text), queries);
}

/**
 * Recalls back to back, while messages are observed one at a time into a copy of the store. Each
 * recall first waits its turn in the event loop, as a request would, so every stall is counted.
 */
export async function recallLatencyWhileWriting(
  store: string,
  { embedder, queries, spare }: Corpus,
  scratch: string,
): Promise<Latency & { writes: number }> {
  const copy = join(scratch, "written-to");
  await cp(store, copy, { recursive: true });
  await using annals = await open(copy, embedder);
  const scope = await indexedScope(annals);

  let [isRecalling, writes] = [true, 0];
  async function keepWriting(): Promise<void> {
    for (const message of spare) {
      if (!isRecalling) return;
      await observe(scope, [message]);
      writes++;
      await setTimeout(PAUSE_BETWEEN_WRITES_MS);
    }
    if (isRecalling) throw new Error("The messages to write ran out before the queries did.");
  }
  const recalling = latencyOf(
    ({ text }) => setImmediate().then(() => recall(scope, text)),
    queries,
  ).finally(() => (isRecalling = false));
  const [latency] = await Promise.all([recalling, keepWriting()]);
  return { ...latency, writes };
}

/** A store from an earlier run may have indexes to rebuild. */
async function indexedScope(annals: Api.Annals): Promise<Api.Scope> {
  const scope = annals.scope(SCOPE);
  await scope.coverage();
  await annals.idle();
  const coverage = await scope.coverage();
  if (!coverage.lexical.complete || !coverage.semantic.complete) {
    throw new Error(`The store is not fully indexed: ${JSON.stringify(coverage)}`);
  }
  return scope;
}

async function recall(scope: Api.Scope, query: string): Promise<Api.Hit[]> {
  const { hits, coverage } = await scope.recall(query, { limit: HITS });
  if (coverage.semantic.cause) throw new Error(coverage.semantic.reason);
  return hits;
}
