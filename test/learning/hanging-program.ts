/** Observes a message, and prints once its extractor has been called. That never answers. */
import { openAnnals } from "../../src/index.ts";

const extract = () => new Promise(() => console.log("extracting"));
const annals = await openAnnals({
  store: process.argv[2],
  embedder: false,
  extractor: { id: "hanging", extract },
});
const messages = [{ id: "m", role: "user", content: "My home is Oslo." }];
await annals.scope({ user: "ana" }).observe({ conversation: "c", messages });
await annals.idle();
