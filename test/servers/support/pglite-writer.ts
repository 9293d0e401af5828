/** Writes to the store in its argument until it is killed, and prints each write once it resolves. */
import { openAnnals } from "../../../src/index.ts";
import { withoutLearning } from "../../without-learning.ts";

const annals = await openAnnals({ store: process.argv[2], embedder: false, ...withoutLearning });
const ana = annals.scope({ user: "ana" });
await ana.forget((await ana.remember("Has a zanzibar secret")).id);
for (let n = 0; ; n++) {
  await ana.remember(`Fact ${n}`, { id: `f${n}` });
  console.log(`f${n}`);
}
