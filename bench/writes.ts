import { join } from "node:path";
import { setImmediate } from "node:timers/promises";
import crc32 from "crc-32";
import { Database } from "../src/adapters/stores/sqlite/database.ts";
import type { Embedder, OpenOptions, Scope } from "../src/index.ts";
import { withoutLearning } from "../test/without-learning.ts";
import { builtAnnals } from "./installed.ts";
import { type Benchmark, type Figure, median, millisecondsOf } from "./measure.ts";
import type { Turn } from "./peers/corpus.ts";
import { DIMENSIONS } from "./peers/look-up.ts";
import { readText } from "./peers/text.ts";
import { turnsFrom } from "./turns.ts";

const ROUNDS = 9;
const WARM_UPS = 2;
const WRITES_PER_ROUND = 128;
const WRITES_TO_COMPILE = 2000;
const IN_FLIGHT = 64;
const BACKLOG = 1000;

type Write = (scope: Scope, turn: Turn) => Promise<unknown>;

const observe: Write = (scope, { conversation, id, role, content }) =>
  scope.observe({ conversation, messages: [{ id, role, content }] });

const WRITES: Record<string, Write> = {
  observe,
  // Such a message is matched against those before it.
  "observe with no id": (scope, { conversation, role, content }) =>
    scope.observe({ conversation, messages: [{ role, content }] }),
  remember: (scope, { content }) => scope.remember(content),
};

/** Durable writes against SQLite's own commits of one row, and the background work that they leave. */
export const writes: Benchmark = async function* (scratch, { text = [] }) {
  const { openAnnals } = await builtAnnals(scratch);
  const nextTurns = turnsFrom(await readText(text));
  const raw = await Database.open(join(scratch, "raw.sqlite3"));
  raw.exec(`PRAGMA journal_mode = WAL; PRAGMA synchronous = FULL;
    CREATE TABLE messages (id INTEGER PRIMARY KEY, content TEXT)`);
  // A journal that is still growing is slower to sync, and Annals's is soon full-grown.
  raw.exec("INSERT INTO messages VALUES (NULL, zeroblob(4 << 20)); PRAGMA wal_checkpoint");
  const commitRow = async ({ content }: Turn) =>
    raw.run("INSERT INTO messages VALUES (NULL, ?)", content);

  let stores = 0;
  const open = async (options: OpenOptions = {}) => {
    const store = join(scratch, `${stores++}`);
    const annals = await openAnnals({ store, embedder: freeEmbedder(), ...options });
    return { annals, scope: annals.scope({ user: "me" }) };
  };

  /** In short rounds and in turn, because a disk's speed changes from one second to the next. */
  async function* againstRaw(
    what: string,
    write: Write,
    lanes: number,
    atLeast?: number,
  ): AsyncGenerator<Figure> {
    const { annals, scope } = await open();
    const rounds: { raw: number; ours: number }[] = [];
    for (let round = -WARM_UPS; round < ROUNDS; round++) {
      const batch = nextTurns(WRITES_PER_ROUND);
      const rates = {
        raw: await rateOf(batch, 1, commitRow),
        ours: await rateOf(batch, lanes, (turn) => write(scope, turn)),
      };
      if (round >= 0) rounds.push(rates);
    }
    await annals.close();
    yield { what, value: median(rounds.map(({ ours }) => ours)), unit: "/s" };
    yield {
      what: `  against SQLite's ${Math.round(median(rounds.map((rates) => rates.raw)))} commits a second`,
      value: median(rounds.map((rates) => rates.ours / rates.raw)),
      unit: "×",
      ...(atLeast && { atLeast }),
    };
  }

  /** The engine's own share of a write. It also gets the code compiled for what follows. */
  async function withNoDisk(what: string, write: Write): Promise<Figure> {
    const { annals, scope } = await open({ store: ":memory:" });
    const measure = () => rateOf(nextTurns(WRITES_TO_COMPILE), 1, (turn) => write(scope, turn));
    const value = await measure().then(measure);
    await annals.close();
    return { what: `${what}, one by one, on a store in memory`, value, unit: "/s" };
  }

  async function timeToIdle(what: string, write: Write, options?: OpenOptions): Promise<Figure> {
    const { annals, scope } = await open(options);
    await rateOf(nextTurns(BACKLOG), IN_FLIGHT, (turn) => write(scope, turn));
    const value = await millisecondsOf(() => annals.idle());
    await annals.close();
    return { what: `idle() after ${BACKLOG} × ${what}`, value, unit: "ms" };
  }

  try {
    for (const [name, write] of Object.entries(WRITES)) {
      yield await withNoDisk(name, write);
      yield* againstRaw(`${name}, one by one`, write, 1, 0.333);
      yield* againstRaw(`${name}, ${IN_FLIGHT} in flight`, write, IN_FLIGHT, 1);
    }
    // Writes that are only awaited never let the event loop turn, so the background work waits for them.
    const thenYield: Write = (scope, turn) => observe(scope, turn).then(() => setImmediate());
    yield* againstRaw("observe, one by one, sharing the thread with the background", thenYield, 1);

    yield await timeToIdle("observe", observe);
    yield await timeToIdle("observe, no learning", observe, withoutLearning);
    yield await timeToIdle("observe, no learning or vectors", observe, {
      ...withoutLearning,
      embedder: false,
    });
    yield await timeToIdle("remember", WRITES.remember!);
  } finally {
    raw.close();
  }
};

/** Writes a second, with `lanes` of them in flight. */
async function rateOf(
  turns: readonly Turn[],
  lanes: number,
  write: (turn: Turn) => Promise<unknown>,
): Promise<number> {
  const waiting = turns.values();
  const lane = async () => {
    for (const turn of waiting) await write(turn);
  };
  return (
    (1000 * turns.length) /
    (await millisecondsOf(() => Promise.all(Array.from({ length: lanes }, lane))))
  );
}

/** Counts long words, which costs next to nothing and keeps unlike texts apart. */
function freeEmbedder(): Embedder {
  const vectorOf = (text: string) => {
    const vector = new Float32Array(DIMENSIONS);
    for (const word of text.match(/\w{5,}/g) ?? [text])
      vector[(crc32.str(word) >>> 0) % DIMENSIONS]!++;
    return vector;
  };
  return {
    id: "long-words",
    dimensions: DIMENSIONS,
    embed: async (texts) => texts.map(vectorOf),
  };
}
