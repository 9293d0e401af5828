/** Restores a backup in a process of its own, and is killed once a page of it is staged. */
import { openAnnals } from "../../src/index.ts";
import { withoutLearning } from "../without-learning.ts";

const [store, backup, passphrase] = process.argv.slice(2);
const annals = await openAnnals({ store, embedder: false, ...withoutLearning });
await annals.restore(backup, {
  passphrase,
  onProgress: ({ stage }) => stage === "merging" && process.kill(process.pid, "SIGKILL"),
});
