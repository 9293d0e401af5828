import { onDeviceJudge } from "../../src/adapters/judges/on-device/index.ts";

const claim = (given) => ({
  kind: "fact",
  isImported: false,
  ...(typeof given === "string" ? { text: given } : given),
});

export const imported = (text) => ({ text, isImported: true });

/** The verdicts on a new memory. Candidates are older unless they say otherwise. */
export const hear = (memory, candidates, corrects?) =>
  onDeviceJudge().judge(
    {
      memory: claim(memory),
      candidates: candidates.map((each) => ({ isOlder: true, ...claim(each) })),
      corrects,
    },
    { signal: new AbortController().signal },
  );

export const kindOf = async (earlier, later) =>
  (await hear(later, [earlier]))[0]?.kind ?? "unrelated";
