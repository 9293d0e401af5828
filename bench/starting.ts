import { execFile } from "node:child_process";
import { join } from "node:path";
import { promisify } from "node:util";
import { openAnnals } from "../src/index.ts";
import { installedIn } from "./installed.ts";
import { type Benchmark, median, millisecondsOf } from "./measure.ts";

const RUNS = 21;
const WARM_UPS = 2;

const FIRST_RECALL = `import { openAnnals } from "annals";
const annals = await openAnnals({ store: process.argv[1], embedder: false });
await annals.scope({ user: "me" }).recall("Where do I live?");
await annals.close();`;

/** Settings such as NODE_EXTRA_CA_CERTS slow every start of Node alike, which would flatter the ratio. */
const env = Object.fromEntries(
  Object.entries(process.env).filter(([name]) => !name.startsWith("NODE_")),
);

/** Whole processes of the built package, against one that does nothing. */
export const starting: Benchmark = async function* (scratch) {
  const { folder, main } = await installedIn(scratch);
  const store = join(scratch, "store");
  const annals = await openAnnals({ store, embedder: false });
  await annals.scope({ user: "me" }).remember("I live in Bergen.");
  await annals.idle();
  await annals.close();

  const programs = [
    { what: "node -e 0", args: ["-e", "0"] },
    { what: "annals --help", args: [main, "--help"], atMost: 3 },
    {
      what: "import, open, recall and close",
      args: ["--input-type=module", "-e", FIRST_RECALL, store],
    },
    {
      what: "annals recall",
      args: [main, "recall", "live", "--store", store, "--embedder", "none"],
    },
  ].map((program) => ({ ...program, times: [] as number[] }));

  // In turn, so that whatever else the machine does falls on all alike.
  for (let run = -WARM_UPS; run < RUNS; run++) {
    for (const { args, times } of programs) {
      const time = await millisecondsOf(() =>
        promisify(execFile)(process.execPath, args, { cwd: folder, env }),
      );
      if (run >= 0) times.push(time);
    }
  }

  const bare = median(programs[0]!.times);
  for (const { what, times, atMost } of programs) {
    yield { what, value: median(times), unit: "ms" };
    if (atMost)
      yield { what: "  against node -e 0", value: median(times) / bare, unit: "×", atMost };
  }
};
