/** An engine process that makes the calls its parent sends. Asked to, it hangs in its next job. */
import { openAnnals } from "../../../src/index.ts";
import { toyEmbedder } from "../../engine/embedder.ts";
import { scriptedSteps } from "../../learning/steps.ts";

const steps = scriptedSteps();
let onJob;
const extract = async (utterance) => {
  await onJob?.(utterance.text);
  return steps.extractor.extract(utterance);
};
const annals = await openAnnals({
  store: process.env["ANNALS_STORE"],
  embedder: toyEmbedder(),
  ...steps,
  extractor: { id: steps.extractor.id, extract },
  limits: { leaseMs: 1500 },
});

const hangInJob = () =>
  new Promise((resolve) => {
    onJob = (text) => (resolve(text), new Promise(() => {}));
  });

process.on("message", async ({ id, user, call, args }) => {
  const target = user ? annals.scope({ user }) : { hangInJob, idle: () => annals.idle() };
  try {
    process.send({ id, result: await target[call](...args) });
  } catch ({ code, message }) {
    process.send({ id, error: { code, message } });
  }
});
process.on("disconnect", () => process.exit());
process.send({ id: 0 });
