/** `npm run soak`: the model-based property for much longer than CI can afford, and real SIGKILLs. */
import { randomInt } from "node:crypto";
import { parseArgs } from "node:util";
import { checkHistories } from "../../src/testing/index.ts";
import { survivesKills } from "./kills.ts";

const USAGE = `Usage: npm run soak -- [options]
  --histories <count>  generated histories (default 10000; 0 skips them)
  --steps <count>      the most steps in a history (default 12)
  --kills <count>      SIGKILLs of a writer on SQLite (default 200; 0 skips them)
  --seed <number>      default random
  --path <path>        with --seed, goes straight to a history that failed`;

function readOptions() {
  const text = { type: "string" } as const;
  const options = { histories: text, steps: text, kills: text, seed: text, path: text };
  const { values } = parseArgs({ options: { ...options, help: { type: "boolean" } } });
  const count = (name: keyof typeof options, otherwise: number) => {
    const given = values[name] ?? `${otherwise}`;
    if (!/^\d{1,10}$/.test(given)) throw new Error(`--${name} takes a whole number.`);
    return Number(given);
  };
  const seed = count("seed", randomInt(2 ** 31));
  const steps = count("steps", 12);
  if (steps === 0) throw new Error("--steps takes at least 1.");
  return {
    ...values,
    steps,
    histories: count("histories", 10_000),
    kills: count("kills", 200),
    seed,
  };
}

async function soak(name: string, count: number, replay: (error: Error) => string, run) {
  if (count === 0) return;
  const start = performance.now();
  const elapsed = () => `${Math.round((performance.now() - start) / 1000)} s`;
  const onProgress = (done: number) => {
    if (done % Math.ceil(count / 20) === 0)
      console.error(`${name}: ${done} of ${count}, ${elapsed()}`);
  };
  try {
    const totals = Object.entries(await run(onProgress)).map((entry) => entry.join(" "));
    console.log(`${count} ${name} passed in ${elapsed()}: ${totals.join(", ")}`);
  } catch (error) {
    console.error(error);
    console.error(`Replay it with: npm run soak -- ${replay(error)}`);
    process.exitCode = 1;
  }
}

async function main({ histories, steps, kills, seed, path, help }: ReturnType<typeof readOptions>) {
  if (help) return console.log(USAGE);
  console.log(`Seed ${seed}`);
  const pathOf = ({ message }: Error) => /path: "([\d:]+)"/.exec(message)?.[1] ?? "0";
  await soak(
    "histories",
    histories,
    (error) => `--seed ${seed} --path ${pathOf(error)} --steps ${steps} --histories 1 --kills 0`,
    (onProgress) => checkHistories({ runs: histories, maxSteps: steps, seed, path, onProgress }),
  );
  await soak(
    "kills",
    kills,
    () => `--seed ${seed} --histories 0 --kills ${kills}`,
    (onProgress) => survivesKills({ kills, seed, onProgress }),
  );
}

try {
  await main(readOptions());
} catch (error) {
  console.error(`${error.message}\n${USAGE}`);
  process.exitCode = 2;
}
