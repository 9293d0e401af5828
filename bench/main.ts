/** `npm run bench [NAME…]` measures the speed and memory targets. It exits 1 if one is missed. */
import { mkdtemp, rm } from "node:fs/promises";
import { cpus, tmpdir } from "node:os";
import { join } from "node:path";
import { browser } from "./browser.ts";
import { importing } from "./importing.ts";
import { learning } from "./learning.ts";
import { mcp } from "./mcp.ts";
import type { Benchmark } from "./measure.ts";
import { opening } from "./opening.ts";
import { records } from "./records.ts";
import { recovery } from "./recovery.ts";
import { serve } from "./serve.ts";
import { postgres, redis } from "./servers.ts";

const BENCHMARKS: Record<string, Benchmark> = {
  opening,
  importing,
  learning,
  recovery,
  browser,
  records,
  serve,
  mcp,
  postgres,
  redis,
};

const names = process.argv.length > 2 ? process.argv.slice(2) : Object.keys(BENCHMARKS);
const unknown = names.filter((name) => !Object.hasOwn(BENCHMARKS, name));
if (unknown.length > 0) {
  console.error(
    `No benchmark is called ${unknown.join(", ")}. Choose from ${Object.keys(BENCHMARKS).join(", ")}.`,
  );
  process.exit(2);
}

console.log(`Node ${process.versions.node}, ${cpus().length} × ${cpus()[0]?.model}`);
for (const name of names) {
  console.log(`\n${name}`);
  const scratch = await mkdtemp(join(tmpdir(), "annals-bench-"));
  try {
    for await (const { what, value, unit, atMost } of BENCHMARKS[name]!(scratch)) {
      const isMissed = atMost !== undefined && value > atMost;
      const verdict =
        atMost === undefined ? "" : `${isMissed ? "MISSED" : "met"}: at most ${atMost}`;
      console.log(
        `  ${what.padEnd(60)} ${`${Number(value.toPrecision(3))} ${unit}`.padEnd(12)} ${verdict}`,
      );
      if (isMissed) process.exitCode = 1;
    }
  } finally {
    await rm(scratch, { recursive: true, force: true });
  }
}
