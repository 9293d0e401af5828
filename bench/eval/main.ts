import { resolve } from "node:path";
import { messageOf } from "../../src/domain/errors.ts";
import { evaluateAgentPm } from "./agentpm.ts";
import { evaluateExtraction } from "./extract.ts";
import { evaluateImports } from "./imports.ts";
import { evaluateJudge } from "./judge.ts";
import { evaluateRecall } from "./recall.ts";

const TASKS: Record<string, (path: string) => Promise<void>> = {
  recall: evaluateRecall,
  extract: evaluateExtraction,
  judge: evaluateJudge,
  imports: evaluateImports,
  agentpm: evaluateAgentPm,
};

const [task = "", file] = process.argv.slice(2);
const evaluate = Object.hasOwn(TASKS, task) ? TASKS[task] : undefined;
if (!evaluate || !file) {
  console.error(`Usage: npm run eval -- ${Object.keys(TASKS).join("|")} PATH`);
  process.exit(2);
}
// npm runs scripts from the project's root, and a path means what it meant where it was typed.
await evaluate(resolve(process.env.INIT_CWD ?? ".", file)).catch((error: unknown) => {
  console.error(messageOf(error));
  process.exitCode = 1;
});
