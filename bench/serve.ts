import { spawn } from "node:child_process";
import { once } from "node:events";
import { cp } from "node:fs/promises";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { setTimeout as sleep } from "node:timers/promises";
import { fileURLToPath } from "node:url";
import { build } from "esbuild";
import { openAnnals } from "../src/index.ts";
import { withoutLearning } from "../test/without-learning.ts";
import { type Benchmark, median } from "./measure.ts";
import { proseFrom } from "./prose.ts";
import { CLIENTS, Clients, MEMORIES } from "./serve/clients.ts";
import { USERS } from "./serve/users.ts";
import { hashedEmbedder } from "./servers/load.ts";

/** Of load, on both servers together. */
const SECONDS = Number(process.env.ANNALS_BENCH_SECONDS ?? 56);
const RSS_SAMPLES = 5;

const here = (path: string) => fileURLToPath(new URL(path, import.meta.url));
const SERVER = here("../node_modules/.cache/annals-bench/serve/server.mjs");

/** The HTTP server under load, against a bare `node:http` handler on a copy of the same store. */
export const serve: Benchmark = async function* (scratch) {
  const [ours, theirs] = [join(scratch, "annals"), join(scratch, "bare")];
  await fill(ours);
  await cp(ours, theirs, { recursive: true });
  // Compiled first, because a TypeScript loader in the process would count towards its memory.
  const compiling = {
    bundle: true,
    format: "esm",
    platform: "node",
    packages: "external",
  } as const;
  await build({ ...compiling, entryPoints: [here("serve/server.ts")], outfile: SERVER });

  // Rates are compared over the first half alone, since both stores grow alike until then.
  const half = SECONDS / 3;
  const bare = await started("bare", theirs);
  const baseline = await bare.load(half).finally(bare.stop);
  const annals = await started("annals", ours);
  try {
    const [first, second] = [await annals.load(half), await annals.load(half)];
    yield { what: `bare node:http, ${CLIENTS} clients`, value: baseline.rate, unit: "req/s" };
    yield { what: `annals serve, ${CLIENTS} clients`, value: first.rate, unit: "req/s" };
    yield {
      what: "the bare rate against it",
      value: baseline.rate / first.rate,
      unit: "×",
      atMost: 2,
    };
    yield { what: "errors", value: baseline.errors + second.errors, unit: "", atMost: 0 };
    yield { what: "RSS at the end", value: second.rss / 2 ** 20, unit: "MB" };
    const growth = 100 * (second.rss / first.rss - 1);
    yield { what: "RSS growth in the second half", value: growth, unit: "%", atMost: 10 };
  } finally {
    await annals.stop();
  }
};

async function fill(store: string): Promise<void> {
  const prose = proseFrom(1);
  const annals = await openAnnals({ store, embedder: hashedEmbedder, ...withoutLearning });
  for (const { scope } of USERS) {
    const save = (_: unknown, n: number) =>
      annals.scope(scope).remember(prose.text(12), { id: `m${n}` });
    await Promise.all(Array.from({ length: MEMORIES }, save));
  }
  await annals.idle();
  await annals.close();
}

async function started(kind: "bare" | "annals", store: string) {
  const child = spawn(process.execPath, [SERVER, kind, store], {
    stdio: ["pipe", "pipe", "inherit"],
  });
  const closed = once(child, "close");
  const lines = createInterface(child.stdout)[Symbol.asyncIterator]();
  async function nextNumber(): Promise<number> {
    const { done, value } = await lines.next();
    if (done) throw new Error(`The ${kind} server has stopped.`);
    return Number(value);
  }
  const clients = new Clients(await nextNumber());

  /** Over the last quarter, since one reading depends on when garbage was last collected. */
  async function closingRss(seconds: number): Promise<number> {
    const samples: number[] = [];
    await sleep(seconds * 750);
    while (samples.length < RSS_SAMPLES) {
      child.stdin.write("\n");
      samples.push((await Promise.all([nextNumber(), sleep((seconds * 250) / RSS_SAMPLES)]))[0]);
    }
    return median(samples);
  }

  return {
    /** `errors` counts from the server's start. */
    async load(seconds: number) {
      const [rate, rss] = await Promise.all([clients.run(seconds), closingRss(seconds)]);
      return { rate, rss, errors: clients.errors };
    },
    stop: async () => {
      clients.close();
      child.stdin.end();
      await closed;
    },
  };
}
