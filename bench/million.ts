import { type Benchmark, median, millisecondsOf } from "./measure.ts";
import { buildAnnals, fill, open, recallLatency, SCOPE } from "./peers/annals.ts";
import { recombined, setQuestionsAside, turnsOf } from "./peers/corpus.ts";
import { randomFrom } from "./peers/random.ts";
import { startAnnals } from "./peers/starting.ts";
import { builtOnce } from "./peers/stores.ts";
import { readText } from "./peers/text.ts";
import { digestOf } from "./peers/vectors.ts";
import { hashedEmbedder } from "./servers/load.ts";

const SIZES = [10_000, 100_000, 1_000_000];
/** A million messages take about forty years of chat. */
const FIRST_YEAR = 1980;
const OPENINGS = { warmUps: 3, runs: 20 };
const RECALLS_IN_NEW_PROCESS = 200;

/** One scope of a million messages: real sentences, with generated vectors. */
export const million: Benchmark = async function* (scratch, options) {
  const { sizes = SIZES, text: files = [], keep = scratch } = options;
  await buildAnnals();
  const text = await readText(files);
  const { questions, sentences } = setQuestionsAside(text);
  const { signal } = new AbortController();
  const vectors = await hashedEmbedder.embed(questions, { purpose: "query", signal });
  const queries = questions.map((question, index) => ({ text: question, vector: vectors[index]! }));

  function* turns(count: number) {
    const all = turnsOf(recombined(sentences, randomFrom(1)), text.speakers, "c", FIRST_YEAR);
    for (let turn = 0; turn < count; turn++) yield all.next().value;
  }

  const stores: { size: number; folder: string; recall: number; openings: number[] }[] = [];
  for (const size of sizes.toSorted((a, b) => a - b)) {
    const folder = await builtOnce(keep, `generated-${size}-${digestOf(sentences)}`, (empty) => {
      console.error(`Writing and indexing ${count(size)} messages…`);
      return fill(empty, hashedEmbedder, turns(size));
    });
    const { p50, p99 } = await recallLatency(folder, hashedEmbedder, queries);
    stores.push({ size, folder, recall: p50, openings: [] });
    yield { what: `${count(size)}: recall, p50`, value: p50, unit: "ms" };
    yield { what: `${count(size)}:   p99`, value: p99, unit: "ms" };
  }

  const [smallest, largest] = [stores[0]!, stores.at(-1)!];
  for (const { size, recall } of stores.slice(0, -1)) {
    const what = `recall at ${count(largest.size)} against ${count(size)}`;
    yield { what, value: largest.recall / recall, unit: "×", atMost: largest.size / size };
  }

  const asked = queries.slice(0, RECALLS_IN_NEW_PROCESS);
  const { peakMegabytes } = await startAnnals(largest.folder, hashedEmbedder, asked);
  const what = `${count(largest.size)}: peak RSS of a new process, over ${asked.length} recalls`;
  yield { what, value: peakMegabytes, unit: "MB", atMost: 1000 };

  // In turn, so that whatever else the machine does falls on all alike.
  for (let run = -OPENINGS.warmUps; run < OPENINGS.runs; run++) {
    for (const { folder, openings } of stores) {
      const time = await openAndWrite(folder);
      if (run >= 0) openings.push(time);
    }
  }
  for (const { size, openings } of stores) {
    yield { what: `${count(size)}: open and first write`, value: median(openings), unit: "ms" };
  }
  yield {
    what: `open and first write at ${count(largest.size)} against ${count(smallest.size)}`,
    value: median(largest.openings) / median(smallest.openings),
    unit: "×",
    atMost: 1.5,
  };
};

const count = (size: number) => size.toLocaleString("en");

/** The message has no id, so it is matched against the conversation before it. */
async function openAndWrite(store: string): Promise<number> {
  const messages = [{ role: "user", content: `The clock now reads ${Date.now()}.` }] as const;
  let close = async () => {};
  const time = await millisecondsOf(async () => {
    const annals = await open(store, hashedEmbedder);
    close = () => annals.close();
    await annals.scope(SCOPE).observe({ conversation: "c0", messages });
  });
  await close();
  return time;
}
