import { resolve } from "node:path";
import { parseArgs } from "node:util";
import { messageOf } from "../../src/domain/errors.ts";
import { evaluateAgentPm } from "./agentpm.ts";
import { evaluateExtraction } from "./extract.ts";
import { evaluateHoldout } from "./holdout.ts";
import { evaluateImports } from "./imports.ts";
import { evaluateJudge } from "./judge.ts";
import { evaluateRecall } from "./recall.ts";

const { values, positionals } = parseArgs({
  options: { reranker: { type: "string" } },
  allowPositionals: true,
});
const [task = "", ...files] = positionals;
// npm runs scripts from the project's root, and a path means what it meant where it was typed.
const fromCaller = (path: string) => resolve(process.env.INIT_CWD ?? ".", path);
const reranker = values.reranker?.startsWith(".") ? fromCaller(values.reranker) : values.reranker;

const each = (evaluate: (path: string) => Promise<void>) => async (paths: string[]) => {
  for (const path of paths) await evaluate(path);
};

const TASKS: Record<string, (paths: string[]) => Promise<void>> = {
  recall: each((path) => evaluateRecall(path, reranker)),
  holdout: evaluateHoldout,
  extract: each(evaluateExtraction),
  judge: each(evaluateJudge),
  imports: each(evaluateImports),
  agentpm: each(evaluateAgentPm),
};

const evaluate = Object.hasOwn(TASKS, task) ? TASKS[task] : undefined;
if (!evaluate || files.length === 0) {
  console.error(`Usage: npm run eval -- ${Object.keys(TASKS).join("|")} PATH… [--reranker MODEL]`);
  process.exit(2);
}
await evaluate(files.map(fromCaller)).catch((error: unknown) => {
  console.error(messageOf(error));
  process.exitCode = 1;
});
