import { join } from "node:path";
import { openAnnals } from "../src/index.ts";
import { withoutLearning } from "../test/without-learning.ts";
import { type Benchmark, median, millisecondsOf } from "./measure.ts";
import { proseFrom } from "./prose.ts";

const SIZES = [1000, 100_000];
const TURNS_PER_CONVERSATION = 100;
const RUNS = 20;
const WARM_UPS = 3;

const prose = proseFrom(1);

/** Opening a store and making a first write should not grow with its history. */
export const opening: Benchmark = async function* (scratch) {
  const stores = SIZES.map((size) => ({
    size,
    folder: join(scratch, `${size}`),
    times: [] as number[],
  }));
  for (const { size, folder } of stores) await fill(folder, size);

  // In turn, so that whatever else the machine does falls on both alike.
  for (let run = -WARM_UPS; run < RUNS; run++) {
    for (const { folder, times } of stores) {
      const time = await openAndWrite(folder);
      if (run >= 0) times.push(time);
    }
  }

  const medians = stores.map(({ times }) => median(times));
  for (const [index, size] of SIZES.entries()) {
    const what = `open and first write, ${size.toLocaleString("en")} messages`;
    yield { what, value: medians[index]!, unit: "ms" };
  }
  yield {
    what: "the larger against the smaller",
    value: medians[1]! / medians[0]!,
    unit: "×",
    atMost: 1.5,
  };
};

async function fill(store: string, size: number): Promise<void> {
  const annals = await openAnnals({
    store,
    embedder: false,
    ...withoutLearning,
  });
  for (let conversation = 0; conversation < size / TURNS_PER_CONVERSATION; conversation++) {
    await annals.scope({ user: "me" }).observe({
      conversation: `c${conversation}`,
      messages: Array.from({ length: TURNS_PER_CONVERSATION }, (_, turn) => ({
        id: `m${turn}`,
        role: turn % 2 === 0 ? "user" : "assistant",
        content: prose.text(10 + prose.below(40)),
      })),
    });
  }
  await annals.idle();
  await annals.close();
}

/** With the default embedder, and a message without an id, which is matched against those before. */
async function openAndWrite(store: string): Promise<number> {
  const messages = [{ role: "user", content: prose.text(20) }] as const;
  let close = async () => {};
  const time = await millisecondsOf(async () => {
    const annals = await openAnnals({ store });
    close = () => annals.close();
    await annals.scope({ user: "me" }).observe({ conversation: "c0", messages });
  });
  await close();
  return time;
}
