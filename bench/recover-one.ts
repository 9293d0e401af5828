/** One recovery task in a process of its own, so that the peak memory is that task's. */
import { writeFile } from "node:fs/promises";
import { openAnnals } from "../src/index.ts";
import { withoutLearning } from "../test/without-learning.ts";
import { millisecondsOf } from "./measure.ts";

const [task = "", folder = ""] = process.argv.slice(2);
const [file, passphrase] = [`${folder}.age`, "bench"];
const store = task === "restore" ? `${folder}-restored` : folder;
const annals = await openAnnals({
  store,
  embedder: false,
  ...withoutLearning,
});

function assertSound({ problems }: { problems: { message: string }[] }): void {
  if (problems[0]) throw new Error(problems[0].message);
}

const TASKS: Record<string, () => Promise<unknown>> = {
  audit: () => annals.audit().then(assertSound),
  rebuild: () => annals.rebuild(),
  // The default key derivation takes a fixed second and 256 MB, which would hide any growth.
  backup: () => writeFile(file, annals.backup({ passphrase, workFactor: 10 })),
  restore: () => annals.restore(file, { passphrase }).then(assertSound),
};
const seconds = (await millisecondsOf(TASKS[task]!)) / 1000;
await annals.close();
console.log(JSON.stringify({ seconds, peakBytes: process.resourceUsage().maxRSS * 1024 }));
