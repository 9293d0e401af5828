/** The process that gets killed. It performs each action that it is sent, and then acknowledges it. */
import { openAnnals } from "../../src/index.ts";
import { outcomeOf, perform } from "../../src/testing/histories/actions.ts";
import type { Action } from "../../src/testing/histories/model.ts";
import { withoutLearning } from "../../test/without-learning.ts";

const annals = await openAnnals({ store: process.argv[2], embedder: false, ...withoutLearning });
const scope = annals.scope({ user: "ana" });

process.on("message", async (action: Action) => {
  process.send!(await outcomeOf(perform(scope, action)));
});
process.on("disconnect", () => process.exit(1));
process.send!("ready");
