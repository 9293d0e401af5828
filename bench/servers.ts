import { randomBytes } from "node:crypto";
import { createClient } from "@redis/client";
import pg from "pg";
import type { Append, Store } from "../src/domain/ports/store.ts";
import { type Annals, memoryStore, openAnnals } from "../src/index.ts";
import { provision, serverStore } from "../src/servers.ts";
import { type Server, startPostgres, startRedis } from "../test/servers/support/processes.ts";
import { withoutLearning } from "../test/without-learning.ts";
import { type Benchmark, type Figure, inOwnProcess, median, millisecondsOf } from "./measure.ts";
import { chatFrom, hashedEmbedder } from "./servers/load.ts";

const SIZES = [100, 10_000];
/** In each scope, except the one whose recall is timed. */
const MESSAGES = 10;
const TIMED_MESSAGES = 1000;
const FILLED_AT_ONCE = 50;
const RECALLS = 300;
const WRITES = 2000;
const ROUNDS = 10;

const TIMED = { user: "timed" };
const chat = chatFrom(1);

interface Backend {
  readonly start: () => Promise<Server>;
  /** The URL parameter that keeps two stores apart. */
  readonly apart: string;
  readonly connect: (url: string) => Promise<Plain>;
}

/** The same driver, with nothing of Annals. */
interface Plain {
  insert(text: string): Promise<unknown>;
  bytesHeld(): Promise<number>;
  close(): Promise<void> | void;
}

const POSTGRES: Backend = {
  start: startPostgres,
  apart: "schema",
  async connect(url) {
    const pool = new pg.Pool({ connectionString: url });
    await pool.query("CREATE TABLE plain (id bigserial PRIMARY KEY, body text)");
    const text = "INSERT INTO plain (body) VALUES ($1)";
    return {
      insert: (body) => pool.query({ name: "insert", text, values: [body] }),
      async bytesHeld() {
        await pool.query("VACUUM ANALYZE");
        const { rows } = await pool.query("SELECT pg_database_size(current_database()) AS size");
        return Number(rows[0].size);
      },
      close: () => pool.end(),
    };
  },
};

const REDIS: Backend = {
  start: startRedis,
  apart: "prefix",
  async connect(url) {
    const client = await createClient({ url }).connect();
    return {
      insert: (body) => client.rPush("plain", body),
      bytesHeld: async () => Number(/used_memory:(\d+)/.exec(await client.info("memory"))?.[1]),
      close: () => client.destroy(),
    };
  },
};

export const postgres: Benchmark = () => measure(POSTGRES);
export const redis: Benchmark = () => measure(REDIS);

async function* measure({ start, apart, connect }: Backend): AsyncGenerator<Figure> {
  const server = await start();
  const plain = await connect(server.url);
  try {
    const urls = SIZES.map((size) => `${server.url}?${apart}=scopes_${size}`);
    for (const [index, url] of urls.entries()) {
      await provision(url);
      const before = await plain.bytesHeld();
      const messages = SIZES[index]! * MESSAGES + TIMED_MESSAGES;
      const time = await millisecondsOf(() => fill(url, SIZES[index]!));
      if (index === 0) continue;
      const value = ((await plain.bytesHeld()) - before) / messages;
      yield { what: "stored for each message, with its indexes", value, unit: "B" };
      yield {
        what: "observed and indexed by one node",
        value: (1000 * messages) / time,
        unit: "/s",
      };
    }
    yield* recall(urls);
    yield* visit(urls.at(-1)!);
    yield* appends(urls.at(-1)!, plain);
  } finally {
    await plain.close();
    await server.remove();
  }
}

const open = (store: string | Store): Promise<Annals> =>
  openAnnals({ store, embedder: hashedEmbedder, ...withoutLearning });

async function fill(url: string, scopes: number): Promise<void> {
  const annals = await open(url);
  const turns = chatFrom(2);
  for (let first = 0; first < scopes; first += FILLED_AT_ONCE) {
    const users = Array.from({ length: FILLED_AT_ONCE }, (_, n) =>
      annals.scope({ user: `${first + n}` }),
    );
    await Promise.all(
      users.map((user) => user.observe(turns.next(MESSAGES)).then(() => user.idle())),
    );
  }
  const same = chatFrom(3);
  for (let count = 0; count < TIMED_MESSAGES; count += 100)
    await annals.scope(TIMED).observe(same.next(100));
  await annals.idle();
  await annals.close();
}

async function* recall(urls: string[]): AsyncGenerator<Figure> {
  const engines = await Promise.all(urls.map(open));
  const times = urls.map((): number[] => []);
  // In turn, so that whatever else the machine does falls on both alike.
  for (let run = 0; run < RECALLS; run++) {
    const query = chat.query();
    for (const [index, annals] of engines.entries())
      times[index]!.push(await millisecondsOf(() => annals.scope(TIMED).recall(query)));
  }
  for (const annals of engines) await annals.close();
  const medians = times.map(median);
  for (const [index, size] of SIZES.entries())
    yield {
      what: `recall in one scope, among ${size.toLocaleString("en")}`,
      value: medians[index]!,
      unit: "ms",
    };
  yield {
    what: "the larger against the smaller",
    value: medians[1]! / medians[0]!,
    unit: "×",
    atMost: 1.5,
  };
}

async function* visit(url: string): AsyncGenerator<Figure> {
  const scopes = SIZES.at(-1)!;
  const { halfway, end, milliseconds } = await inOwnProcess<
    Record<"halfway" | "end" | "milliseconds", number>
  >("visit-scopes.ts", url, `${scopes}`);
  yield {
    what: "first recall in a scope, mean over all",
    value: milliseconds / scopes,
    unit: "ms",
  };
  yield { what: "RSS halfway through them", value: halfway / 2 ** 20, unit: "MB" };
  yield {
    what: "its growth over the second half",
    value: 100 * (end / halfway - 1),
    unit: "%",
    atMost: 10,
  };
}

async function* appends(url: string, plain: Plain): AsyncGenerator<Figure> {
  const recorded = await recordedAppends();
  const store = await serverStore(url);
  await store.migrate();
  const annals = await openAnnals({
    store: url,
    embedder: false,
    ...withoutLearning,
    sweep: false,
  });
  const writers = {
    "plain inserts": (n: number) => plain.insert(recorded[n]!.events.at(-1)!.body!),
    "appends to the log": async (n: number) => {
      if (!(await store.log.append([recorded[n]!]))) throw new Error("An append was refused.");
    },
    "observe(), with its reads and its indexing": () =>
      annals.scope({ user: "writer" }).observe(oneMessage()),
  };
  const times = Object.values(writers).map(() => 0);
  const perRound = WRITES / ROUNDS;
  for (let first = 0; first < WRITES; first += perRound) {
    for (const [index, write] of Object.values(writers).entries()) {
      times[index]! += await millisecondsOf(async () => {
        for (let n = first; n < first + perRound; n++) await write(n);
      });
      await annals.scope({ user: "writer" }).idle();
    }
  }
  await Promise.all([store.close(), annals.close()]);
  for (const [index, what] of Object.keys(writers).entries())
    yield { what: `one at a time: ${what}`, value: (1000 * WRITES) / times[index]!, unit: "/s" };
  yield {
    what: "an append against a plain insert",
    value: times[1]! / times[0]!,
    unit: "×",
    atMost: 3,
  };
}

function oneMessage() {
  const [message] = chat.next(1).messages;
  return { conversation: "c", messages: [{ ...message!, id: randomBytes(8).toString("hex") }] };
}

/** What an engine really appends for one message after another. */
async function recordedAppends(): Promise<Append[]> {
  const [store, recorded] = [memoryStore(), [] as Append[]];
  const append = (each: readonly Append[]) => (recorded.push(...each), store.log.append(each));
  const annals = await open({ ...store, log: { ...store.log, append } });
  while (recorded.length < WRITES) await annals.scope({ user: "recorded" }).observe(oneMessage());
  await annals.close();
  return recorded;
}
