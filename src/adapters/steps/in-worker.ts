import type { OnDeviceSteps } from "../../domain/ports/learning.ts";
import { WorkerLink } from "../workers/link.ts";
import type { StepsContract } from "./contract.ts";

/** Repeated here, and checked by a test: importing the steps would put their grammar in the page. */
const id = "on-device/1";

/** The on-device steps, in a worker that starts with the first call that needs it. */
export function workerSteps(): OnDeviceSteps {
  const link = new WorkerLink<StepsContract>({
    purpose: "learning",
    errorCode: "model_unavailable",
    load: () => import("./steps-worker.generated.js"),
    setup: undefined,
  });
  return {
    extractor: { id, extract: (utterance, { signal }) => link.call("extract", utterance, signal) },
    judge: {
      id,
      judge: async (hearing, { signal }) =>
        hearing.candidates.length === 0 ? [] : link.call("judge", hearing, signal),
    },
    summariser: {
      id,
      // On the device, each memory keeps a line of its own.
      profile: async () => [],
      conversation: (transcript, { signal }) => link.call("summarise", transcript, signal),
    },
    close: async () => link.close(),
  };
}
