/** An engine process that makes the calls its parent sends. */
import { openAnnals } from "../../../src/index.ts";
import { toyEmbedder } from "../../engine/embedder.ts";
import { scriptedSteps } from "../../learning/steps.ts";

const steps = scriptedSteps();
let onJob;
let carryOn;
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

const engine = {
  /** Resolves to the text of the next message that it distils, and does not finish that job. */
  hangInJob() {
    const released = new Promise((resolve) => (carryOn = resolve));
    return new Promise((resolve) => (onJob = (text) => (resolve(text), released)));
  },
  carryOn: () => carryOn(),
  idle: () => annals.idle(),
};

process.on("message", async ({ id, user, call, args }) => {
  const target = user ? annals.scope({ user }) : engine;
  try {
    process.send({ id, result: await target[call](...args) });
  } catch ({ code, message }) {
    process.send({ id, error: { code, message } });
  }
});
process.on("disconnect", () => process.exit());
process.send({ id: 0 });
