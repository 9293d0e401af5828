// The entry point of the worker that learns.
import { onDeviceExtractor } from "../extractors/on-device/index.ts";
import { onDeviceJudge } from "../judges/on-device/index.ts";
import { onDeviceSummariser } from "../summarisers/on-device.ts";
import { serveCalls } from "../workers/serve.ts";
import type { StepsContract } from "./contract.ts";

const [extractor, judge, summariser] = [onDeviceExtractor(), onDeviceJudge(), onDeviceSummariser()];

serveCalls<StepsContract>(() => ({
  extract: (utterance, signal) => extractor.extract(utterance, { signal }),
  judge: (hearing, signal) => judge.judge(hearing, { signal }),
  summarise: (transcript, signal) => summariser.conversation(transcript, { signal }),
}));
