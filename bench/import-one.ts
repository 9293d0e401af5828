/** One import in a process of its own, so that the peak memory is the import's. */
import { openAnnals } from "../src/index.ts";

const [file = "", store] = process.argv.slice(2);
const annals = await openAnnals({ store, embedder: false });
const scope = annals.scope({ user: "me" });
const start = performance.now();
const seconds = () => (performance.now() - start) / 1000;

await scope.import([file]);
const importSeconds = seconds();
await annals.idle();
const idleSeconds = seconds();
const { indexed } = (await scope.coverage()).lexical;
await annals.close();

const peakBytes = process.resourceUsage().maxRSS * 1024;
console.log(JSON.stringify({ indexed, importSeconds, idleSeconds, peakBytes }));
