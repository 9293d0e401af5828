import { packedWorker } from "../generating/packed-worker.js";

export default packedWorker({ entry: "src/adapters/steps/steps-worker.ts" });
