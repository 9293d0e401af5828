/** `npm run bench [NAME…]` measures the speed and memory targets. It exits 1 if one is missed. */
import { mkdtemp, rm } from "node:fs/promises";
import { cpus, tmpdir } from "node:os";
import { join } from "node:path";
import { Argument, Command, InvalidArgumentError, Option } from "commander";
import { browser } from "./browser.ts";
import { importing } from "./importing.ts";
import { indexing } from "./indexing.ts";
import { learning } from "./learning.ts";
import { mcp } from "./mcp.ts";
import type { Benchmark, Figure, Options } from "./measure.ts";
import { million } from "./million.ts";
import { opening } from "./opening.ts";
import { PARTS, peers } from "./peers.ts";
import { records } from "./records.ts";
import { recovery } from "./recovery.ts";
import { serve } from "./serve.ts";
import { postgres, redis } from "./servers.ts";
import { starting } from "./starting.ts";
import { writes } from "./writes.ts";

const BENCHMARKS: Record<string, Benchmark> = {
  starting,
  opening,
  writes,
  indexing,
  importing,
  learning,
  recovery,
  browser,
  records,
  serve,
  mcp,
  postgres,
  redis,
  peers,
  million,
};

const command = new Command("npm run bench --")
  .addArgument(new Argument("[names...]", "all, if none is named").choices(Object.keys(BENCHMARKS)))
  .optionsGroup("For writes, indexing, peers and million:")
  .option("--text <files...>", "take sentences from LoCoMo JSON, JSON lines or plain text")
  .optionsGroup("For peers and million:")
  .option("--sizes <counts...>", "the numbers of messages to measure at", withSize)
  .option("--keep <folder>", "keep the stores that are built there, and use them again")
  .optionsGroup("For peers:")
  .addOption(new Option("--only <parts...>", "time Annals's recall and these").choices(PARTS))
  .option("--chart", "draw the medians in docs/speed.svg")
  .exitOverride(({ exitCode }) => process.exit(exitCode && 2))
  .parse();
const names = command.args.length > 0 ? command.args : Object.keys(BENCHMARKS);

console.log(`Node ${process.versions.node}, ${cpus().length} × ${cpus()[0]?.model}`);
for (const name of names) {
  console.log(`\n${name}`);
  const scratch = await mkdtemp(join(tmpdir(), "annals-bench-"));
  try {
    for await (const figure of BENCHMARKS[name]!(scratch, command.opts<Options>())) report(figure);
  } finally {
    await rm(scratch, { recursive: true, force: true });
  }
}

function report({ what, value, unit, atMost, atLeast }: Figure): void {
  const target =
    (atMost !== undefined && `at most ${atMost}`) ||
    (atLeast !== undefined && `at least ${atLeast}`);
  const isMet = value <= (atMost ?? Infinity) && value >= (atLeast ?? -Infinity);
  const verdict = target ? `${isMet ? "met" : "MISSED"}: ${target}` : "";
  console.log(
    `  ${what.padEnd(60)} ${`${Number(value.toPrecision(3))} ${unit}`.padEnd(12)} ${verdict}`,
  );
  if (target && !isMet) process.exitCode = 1;
}

function withSize(text: string, sizes: number[] = []): number[] {
  const size = Number(text);
  if (!Number.isSafeInteger(size) || size < 100) {
    throw new InvalidArgumentError("A size is a whole number, 100 or more.");
  }
  return [...sizes, size];
}
