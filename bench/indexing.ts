import { availableParallelism } from "node:os";
import { join } from "node:path";
import { DEFAULT_MODEL, onDeviceEmbedder } from "../src/adapters/embedders/on-device.ts";
import { unique } from "../src/domain/values.ts";
import type { OpenOptions, Scope } from "../src/index.ts";
import { withoutLearning } from "../test/without-learning.ts";
import { bareModel } from "./bare-model.ts";
import { builtAnnals } from "./installed.ts";
import { type Benchmark, median, millisecondsOf } from "./measure.ts";
import { setQuestionsAside, type Turn } from "./peers/corpus.ts";
import { readText } from "./peers/text.ts";
import { turnsFrom } from "./turns.ts";

const BATCH_SIZES = [1, 4, 8, 16, 32];
const THREADS = unique([1, 2, 4, 8].map((count) => Math.min(count, availableParallelism())));
const TRIAL_MESSAGES = 64;
const ROUNDS = 15;
const MESSAGES_PER_ROUND = 256;
const QUERIES = 100;

/** As Annals embeds a turn. */
const textOf = ({ author, content }: Turn): string => `${author}: ${content}`;

/** Background indexing against the bare model, and what the model adds to a recall. */
export const indexing: Benchmark = async function* (scratch, { text = [] }) {
  const { openAnnals } = await builtAnnals(scratch);
  const source = await readText(text);
  const nextTurns = turnsFrom(source);
  const best = await fastestSetting(nextTurns(TRIAL_MESSAGES).map(textOf));

  const store = join(scratch, "store");
  const inScope = async <T>(options: OpenOptions, work: (scope: Scope) => Promise<T>) => {
    const annals = await openAnnals({ store, ...withoutLearning, ...options });
    return work(annals.scope({ user: "me" })).finally(() => annals.close());
  };

  const rounds = await inScope({}, async (scope) => {
    await index(scope, nextTurns(TRIAL_MESSAGES));
    const times = [];
    // In turn, so that whatever else the machine does falls on both alike.
    while (times.length < ROUNDS) {
      const batch = nextTurns(MESSAGES_PER_ROUND);
      times.push({
        bare: await millisecondsOf(() => best.model(batch.map(textOf), best.batchSize)),
        ours: await index(scope, batch),
      });
    }
    return times;
  });
  const rate = (of: "bare" | "ours") =>
    (1000 * MESSAGES_PER_ROUND) / median(rounds.map((times) => times[of]));
  yield {
    what: `the bare model, ${best.threads} threads, batches of ${best.batchSize}`,
    value: rate("bare"),
    unit: "/s",
  };
  yield { what: "messages in every index and table", value: rate("ours"), unit: "/s" };
  yield {
    what: "  against the bare model",
    value: median(rounds.map(({ bare, ours }) => bare / ours)),
    unit: "×",
    atLeast: 0.9,
  };

  const queries = setQuestionsAside(source).questions.slice(0, QUERIES);
  const recallTime = async (scope: Scope) => {
    const times = [];
    for (const query of queries) times.push(await millisecondsOf(() => scope.recall(query)));
    return median(times);
  };
  const embedder = await knowing(queries);
  // The first pass gets the code compiled.
  const given = await inScope({ embedder }, (scope) =>
    recallTime(scope).then(() => recallTime(scope)),
  );
  const embedded = await inScope({}, recallTime);
  yield { what: "recall, its query's vector given", value: given, unit: "ms" };
  yield { what: "what embedding the query adds", value: embedded - given, unit: "ms" };
};

async function fastestSetting(texts: readonly string[]) {
  const trials = [];
  for (const threads of THREADS) {
    const model = await bareModel(threads);
    await model(texts, 8);
    for (const batchSize of BATCH_SIZES)
      trials.push({
        model,
        threads,
        batchSize,
        time: await millisecondsOf(() => model(texts, batchSize)),
      });
  }
  return trials.toSorted((a, b) => a.time - b.time)[0]!;
}

/** The time from when the turns are stored to when nothing is left to do. */
async function index(scope: Scope, turns: readonly Turn[]): Promise<number> {
  await Promise.all(
    turns.map(({ conversation, ...message }) =>
      scope.observe({ conversation, messages: [message] }),
    ),
  );
  const time = await millisecondsOf(() => scope.idle());
  const { semantic } = await scope.coverage();
  if (!semantic.complete) throw new Error(`The messages were not embedded. ${semantic.reason}`);
  return time;
}

/** Stands in for the default model, and answers these queries at once. */
async function knowing(queries: readonly string[]) {
  const real = onDeviceEmbedder({ model: DEFAULT_MODEL });
  const { signal } = new AbortController();
  const vectors = await real
    .embed([...queries], { purpose: "query", signal })
    .finally(() => real.close());
  return {
    id: real.id,
    embed: async (texts: readonly string[]) => texts.map((text) => vectors[queries.indexOf(text)]!),
  };
}
