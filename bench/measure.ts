import { execFile } from "node:child_process";
import { fileURLToPath } from "node:url";
import { promisify } from "node:util";
import { build } from "esbuild";

export interface Figure {
  what: string;
  value: number;
  unit: string;
  atMost?: number;
  atLeast?: number;
}

/** The command line's flags, which `main.ts` describes. */
export interface Options {
  text?: string[];
  sizes?: number[];
  only?: string[];
  keep?: string;
  chart?: boolean;
}

/** Works in a scratch folder, and yields each figure as it is measured. */
export type Benchmark = (scratch: string, options: Options) => AsyncGenerator<Figure>;

export async function millisecondsOf(work: () => Promise<unknown>): Promise<number> {
  const start = performance.now();
  await work();
  return performance.now() - start;
}

export function median(values: readonly number[]): number {
  const sorted = values.toSorted((a, b) => a - b);
  const middle = (sorted.length - 1) / 2;
  return (sorted[Math.floor(middle)]! + sorted[Math.ceil(middle)]!) / 2;
}

/**
 * Runs a script from this folder, and resolves to the JSON that it prints. It is compiled first,
 * because a TypeScript loader in the process would count towards its memory.
 */
export async function inOwnProcess<Result>(script: string, ...args: string[]): Promise<Result> {
  const here = (path: string) => fileURLToPath(new URL(path, import.meta.url));
  const outfile = here(`../node_modules/.cache/annals-bench/${script}.mjs`);
  await build({
    entryPoints: [here(script)],
    outfile,
    bundle: true,
    format: "esm",
    platform: "node",
    packages: "external",
  });
  const { stdout } = await promisify(execFile)(process.execPath, [outfile, ...args]);
  return JSON.parse(stdout);
}
