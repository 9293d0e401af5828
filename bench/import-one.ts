/** One import in a process of its own, so that the peak memory is the import's. */
import { setTimeout as sleep } from "node:timers/promises";
import { openAnnals } from "../src/index.ts";

/** Distilling it all takes many minutes, so only its start is measured. */
const DISTILLING_MS = 45_000;

const [file = "", store] = process.argv.slice(2);
const annals = await openAnnals({ store, embedder: false });
const scope = annals.scope({ user: "me" });
const start = performance.now();
const seconds = () => (performance.now() - start) / 1000;
const peak = () => process.resourceUsage().maxRSS * 1024;

await scope.import([file]);
const importSeconds = seconds();
while (!(await scope.coverage()).lexical.complete) await sleep(500);
const { indexed } = (await scope.coverage()).lexical;
const [indexSeconds, peakBytes] = [seconds(), peak()];
await sleep(DISTILLING_MS);
await annals.close();

console.log(
  JSON.stringify({ indexed, importSeconds, indexSeconds, peakBytes, laterPeakBytes: peak() }),
);
