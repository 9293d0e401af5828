import { readFile, symlink } from "node:fs/promises";
import { join } from "node:path";
import { gzipSync } from "node:zlib";
import { type BrowserContext, chromium } from "playwright-core";
import { build, preview } from "vite";
import { inProject, launchOptions } from "../test/browser/harness.ts";
import { modelFolder } from "../test/browser/model.ts";
import type { Page } from "./browser/page.ts";
import { type Benchmark, median } from "./measure.ts";

declare const page: Page;

const [SMALL, LARGE] = [1000, 100_000];
const RUNS = 11;
const INDEXING_MS = 60_000;

/** A Vite production build in Chromium, with its profile on disk. Each run is a new tab. */
export const browser: Benchmark = async function* (scratch) {
  const outDir = join(scratch, "site");
  const site = { root: inProject("bench/browser"), logLevel: "error", build: { outDir } } as const;
  await build(site);
  await symlink(await modelFolder(), join(outDir, "model"));
  const server = await preview({ ...site, preview: { host: "127.0.0.1", port: 0 } });
  const profile = await chromium.launchPersistentContext(join(scratch, "profile"), launchOptions());
  const inTab = tabsOf(profile, server.resolvedUrls!.local[0]!);
  try {
    for (const size of [SMALL, LARGE]) await inTab((n) => page.fill(`idb://${n}`, n), size);
    await inTab(() => page.reopenPglite());

    const ask = (size: number, message: number) =>
      inTab(([n, m]) => page.firstAnswer(`idb://${n}`, `ref${m}`), [size, message]);
    const runs: Record<"small" | "large" | "oldest" | "pglite", number>[] = [];
    for (let run = 0; run < RUNS; run++) {
      runs.push({
        small: (await ask(SMALL, SMALL - 1 - run)).ms,
        large: (await ask(LARGE, LARGE - 1 - run)).ms,
        oldest: (await ask(LARGE, run)).ms,
        pglite: (await inTab(async () => ({ ms: await page.reopenPglite() }))).ms,
      });
    }
    const [small, large, oldest, pglite] = (["small", "large", "oldest", "pglite"] as const).map(
      (name) => median(runs.map((run) => run[name])),
    );
    yield { what: "open to first answer, 1,000 messages", value: small, unit: "ms" };
    yield { what: "the same, 100,000 messages", value: large, unit: "ms" };
    yield {
      what: "the same, for a word that only the oldest batch holds",
      value: oldest,
      unit: "ms",
    };
    yield { what: "PGlite alone, reopening", value: pglite, unit: "ms" };
    yield { what: "100,000 against 1,000", value: large / small, unit: "×", atMost: 2 };
    yield { what: "100,000 against PGlite", value: large / pglite, unit: "×", atMost: 0.1 };

    const { answeredAt, scripts } = await ask(LARGE, LARGE - 1);
    const early = scripts.filter(({ at }) => at <= answeredAt);
    const files = await Promise.all(early.map(({ path }) => readFile(join(outDir, path))));
    const bytes = files.reduce((sum, file) => sum + gzipSync(file).length, 0);
    yield {
      what: "gzipped JavaScript before the first answer",
      value: bytes / 1000,
      unit: "KB",
      atMost: 250,
    };

    const { longest, embedded } = await inTab(
      ([n, ms]) => page.longestTask(`idb://${n}`, ms),
      [LARGE, INDEXING_MS],
    );
    yield {
      what: "longest task while indexing 100,000 (0: none over 50 ms)",
      value: longest,
      unit: "ms",
      atMost: 100,
    };
    yield { what: "embedded meanwhile", value: embedded, unit: "texts" };
  } finally {
    await profile.close();
    await server.close();
  }
};

/** Runs the work in a new tab, and adds the scripts that the tab asked for. */
const tabsOf =
  (profile: BrowserContext, url: string) =>
  async <Result, Input>(work: (input: Input) => Promise<Result>, input?: Input) => {
    const tab = await profile.newPage();
    const scripts: { path: string; at: number }[] = [];
    tab.on("requestfinished", (request) => {
      const path = new URL(request.url()).pathname;
      if (path.endsWith(".js")) scripts.push({ path, at: request.timing().startTime });
    });
    await tab.goto(url);
    const result = await tab.evaluate(work as () => Promise<Result>, input);
    await tab.close();
    return { ...result, scripts };
  };
