import type { Extractor, Judge, OnDeviceSteps } from "../../domain/ports/learning.ts";
import { onDeviceSummariser } from "../summarisers/on-device.ts";

/** Repeated here, and checked by a test: importing the steps would load their grammar at every start. */
const id = "on-device/1";

/** The on-device steps, each loaded by the first call that needs it. */
export function inProcessSteps(): OnDeviceSteps {
  let extractor: Extractor | undefined;
  let judge: Judge | undefined;
  return {
    extractor: {
      id,
      async extract(utterance, options) {
        extractor ??= (await import("../extractors/on-device/index.ts")).onDeviceExtractor();
        return extractor.extract(utterance, options);
      },
    },
    judge: {
      id,
      async judge(hearing, options) {
        judge ??= (await import("../judges/on-device/index.ts")).onDeviceJudge();
        return judge.judge(hearing, options);
      },
    },
    summariser: onDeviceSummariser(),
    close: async () => undefined,
  };
}
