/** Runs one trial in a process of its own, so that no contender pays for another's garbage. */
import { loadCorpus } from "./corpus.ts";
import { type Folders, TRIALS } from "./trials.ts";

export interface Setting extends Folders {
  size: number;
  text: readonly string[];
}

const name = process.argv[2] as keyof typeof TRIALS;
const setting: Setting = JSON.parse(process.argv[3]!);
const result = await TRIALS[name](await loadCorpus(setting.size, setting.text), setting);
process.send!(result, () => process.disconnect());
