import { once } from "node:events";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { join } from "node:path";
import { Client } from "@modelcontextprotocol/client";
import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";
import { openAnnals } from "../src/index.ts";
import { installedIn } from "./installed.ts";
import { type Benchmark, median, millisecondsOf } from "./measure.ts";

const RUNS = 9;
const WARM_UPS = 1;

/** From starting `annals mcp` to its answer to `initialize`, which no embedder should delay. */
export const mcp: Benchmark = async function* (scratch) {
  const { main } = await installedIn(scratch);
  const silentHub = createServer(() => {});
  await once(silentHub.listen(0, "127.0.0.1"), "listening");
  const HF_ENDPOINT = `http://127.0.0.1:${(silentHub.address() as AddressInfo).port}`;
  const setups = [
    { name: "no embedder", env: { ANNALS_EMBEDDER: "none" } },
    { name: "the default embedder", env: { ANNALS_EMBEDDER: "" } },
    {
      name: "a model that never loads",
      env: { ANNALS_EMBEDDER: "", HF_ENDPOINT, ANNALS_MODEL_CACHE: join(scratch, "no models") },
    },
  ].map((setup) => ({ ...setup, times: [] as number[] }));

  try {
    // In turn, so that whatever else the machine does falls on all alike.
    for (let run = -WARM_UPS; run < RUNS; run++) {
      for (const { name, env, times } of setups) {
        const store = await withWorkForEmbedder(join(scratch, `${name} ${run}`));
        const time = await initialize(main, { ...env, ANNALS_STORE: store });
        if (run >= 0) times.push(time);
      }
    }
  } finally {
    silentHub.close().closeAllConnections();
  }

  const baseline = median(setups[0]!.times);
  for (const [index, { name, times }] of setups.entries()) {
    yield { what: `start to initialize, ${name}`, value: median(times), unit: "ms" };
    if (index > 0)
      yield {
        what: "against no embedder",
        value: median(times) / baseline,
        unit: "×",
        atMost: 1.25,
      };
  }
};

async function withWorkForEmbedder(store: string): Promise<string> {
  const annals = await openAnnals({ store, embedder: false });
  await annals.scope({ user: "me" }).remember("I live in Bergen.");
  await annals.close();
  return store;
}

async function initialize(main: string, settings: Record<string, string | undefined>) {
  const client = new Client({ name: "bench", version: "1" });
  const env = { ...process.env, ...settings } as Record<string, string>;
  const transport = new StdioClientTransport({
    command: process.execPath,
    args: [main, "mcp"],
    env,
  });
  return millisecondsOf(() => client.connect(transport)).finally(() => client.close());
}
