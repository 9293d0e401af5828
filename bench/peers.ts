import { fork } from "node:child_process";
import { once } from "node:events";
import { mkdtemp, writeFile } from "node:fs/promises";
import { join } from "node:path";
import type { Benchmark, Figure } from "./measure.ts";
import { buildAnnals } from "./peers/annals.ts";
import { chartOf, type Point } from "./peers/chart.ts";
import { installPeers } from "./peers/install.ts";
import type { Setting } from "./peers/trial-process.ts";
import type { TRIALS } from "./peers/trials.ts";

const SIZES = [1000, 10_000, 100_000];
const TARGET_SIZE = 100_000;
const CHART = new URL("../docs/speed.svg", import.meta.url);

interface Peer {
  trial: "sqlite" | "orama" | "orama-tuned" | "mem0";
  name: string;
  /** How many times faster Annals has to be, by size. */
  targets?: Record<number, number>;
  largestSize?: number;
}

const PEERS: readonly Peer[] = [
  { trial: "sqlite", name: "FTS5 + sqlite-vec", targets: { [TARGET_SIZE]: 6 } },
  { trial: "orama", name: "Orama", targets: { [TARGET_SIZE]: 150 } },
  { trial: "orama-tuned", name: "Orama, no stop words" },
  { trial: "mem0", name: "mem0", targets: { 10_000: 200 }, largestSize: 10_000 },
];

const COMPARISONS = { writing, vectors, words, starting };

/** What `--only` chooses from. Annals's own recall is always timed. */
export const PARTS = ["annals", ...PEERS.map(({ trial }) => trial), ...Object.keys(COMPARISONS)];

/** Annals beside what people use instead, on the same messages, queries and vectors. */
export const peers: Benchmark = async function* (scratch, options) {
  const { sizes = SIZES, text = [], only = PARTS, keep: stores = scratch, chart } = options;
  installPeers();
  await buildAnnals();

  const points: Point[] = [];
  for (const size of sizes) {
    const setting = { size, text, stores, scratch: await mkdtemp(join(scratch, "size-")) };
    const entrants = PEERS.filter(
      ({ trial, largestSize = Infinity }) => only.includes(trial) && size <= largestSize,
    );
    const parts = [
      recalling(setting, entrants, points),
      ...Object.entries(COMPARISONS).flatMap(([name, part]) =>
        only.includes(name) ? [part(setting)] : [],
      ),
    ];
    for (const part of parts) {
      for await (const figure of part) {
        yield { ...figure, what: `${size.toLocaleString("en")}: ${figure.what}` };
      }
    }
  }
  if (chart) await writeFile(CHART, chartOf(points));
};

async function* recalling(
  setting: Setting,
  entrants: readonly Peer[],
  points: Point[],
): AsyncGenerator<Figure> {
  const { size } = setting;
  const annals = await run("annals", setting);
  points.push({ name: "Annals", size, milliseconds: annals.p50 });
  yield { what: `Annals recall, p50 of ${annals.queries}`, value: annals.p50, unit: "ms" };
  yield { what: "  p99", value: annals.p99, unit: "ms" };

  for (const { trial, name, targets } of entrants) {
    const { p50, queries } = await run(trial, setting);
    points.push({ name, size, milliseconds: p50 });
    yield { what: `${name}, p50 of ${queries}`, value: p50, unit: "ms" };
    yield timesFaster(p50 / annals.p50, targets?.[size]);
  }
}

async function* writing(setting: Setting): AsyncGenerator<Figure> {
  const { p50, p99, writes } = await run("writing", setting);
  yield { what: `Annals recall during ${writes} writes, p50`, value: p50, unit: "ms" };
  yield { what: "  p99", value: p99, unit: "ms" };
}

async function* vectors(setting: Setting): AsyncGenerator<Figure> {
  const { annals, other, found } = await run("vectors", setting);
  yield { what: "vector top 10, Annals, p50", value: annals.p50, unit: "ms" };
  yield {
    what: `vector top 10, exact scan, p50 of ${other.queries}`,
    value: other.p50,
    unit: "ms",
  };
  yield timesFaster(other.p50 / annals.p50, target(setting, 15));
  const atLeast = target(setting, 98);
  yield { what: "  of its hits, Annals finds", value: 100 * found, unit: "%", atLeast };
}

async function* words(setting: Setting): AsyncGenerator<Figure> {
  const { annals, other, found } = await run("words", setting);
  yield { what: "lexical top 10, Annals, p50", value: annals.p50, unit: "ms" };
  yield { what: `lexical top 10, FTS5, p50 of ${other.queries}`, value: other.p50, unit: "ms" };
  yield timesFaster(other.p50 / annals.p50, target(setting, 5));
  yield { what: "  of its hits, Annals finds", value: 100 * found, unit: "%" };
}

async function* starting(setting: Setting): AsyncGenerator<Figure> {
  // Apart, because spawning takes longer from a process that has held Orama's index.
  await run("orama-file", setting);
  const { annals, orama } = await run("starting", setting);
  yield { what: "new process to its answer, Annals", value: annals.milliseconds, unit: "ms" };
  yield { what: "new process to its answer, Orama", value: orama.milliseconds, unit: "ms" };
  yield timesFaster(orama.milliseconds / annals.milliseconds, target(setting, 10));
  yield { what: "its peak RSS, Annals", value: annals.peakMegabytes, unit: "MB" };
  yield { what: "its peak RSS, Orama", value: orama.peakMegabytes, unit: "MB" };
  yield {
    what: "  Annals's share of that",
    value: annals.peakMegabytes / orama.peakMegabytes,
    unit: "×",
    atMost: target(setting, 0.25),
  };
}

const target = ({ size }: Setting, value: number) => (size === TARGET_SIZE ? value : undefined);

const timesFaster = (value: number, atLeast: number | undefined): Figure => ({
  what: "  Annals is faster by",
  value,
  unit: "×",
  atLeast,
});

async function run<Name extends keyof typeof TRIALS>(
  name: Name,
  setting: Setting,
): Promise<Awaited<ReturnType<(typeof TRIALS)[Name]>>> {
  const script = new URL("peers/trial-process.ts", import.meta.url);
  const child = fork(script, [name, JSON.stringify(setting)]);
  let result: unknown;
  child.once("message", (message) => (result = message));
  const [code, signal] = await once(child, "close");
  if (code !== 0) throw new Error(`The trial "${name}" ended with ${signal ?? code}.`);
  return result as never;
}
