import { join } from "node:path";
import { openAnnals } from "../src/index.ts";
import { withoutLearning } from "../test/without-learning.ts";
import { fact } from "./chat.ts";
import { type Benchmark, inOwnProcess } from "./measure.ts";
import { proseFrom } from "./prose.ts";

const SIZES = [10_000, 100_000];
const TASKS = ["audit", "rebuild", "backup", "restore"];
/** Each round writes a conversation of 75 messages, 20 memories and 4 corrections. */
const EVENTS_PER_ROUND = 100;

/** Audit, rebuild, backup and restore should take time in proportion to the log, and flat memory. */
export const recovery: Benchmark = async function* (scratch) {
  for (const size of SIZES) await fill(join(scratch, `${size}`), size);

  for (const task of TASKS) {
    const runs: { seconds: number; peakBytes: number }[] = [];
    for (const size of SIZES) {
      const run = await inOwnProcess<(typeof runs)[number]>(
        "recover-one.ts",
        task,
        join(scratch, `${size}`),
      );
      const what = `${task}, ${size.toLocaleString("en")} events`;
      yield { what, value: run.seconds, unit: "s" };
      yield { what: "  peak RSS", value: run.peakBytes / 2 ** 20, unit: "MB" };
      runs.push(run);
    }
    const [small, large] = runs as [(typeof runs)[number], (typeof runs)[number]];
    yield {
      what: `${task}, time against the smaller`,
      value: large.seconds / small.seconds,
      unit: "×",
      atMost: 13,
    };
    yield {
      what: `${task}, RSS against the smaller`,
      value: large.peakBytes / small.peakBytes,
      unit: "×",
      atMost: 2,
    };
  }
};

async function fill(store: string, events: number): Promise<void> {
  const prose = proseFrom(3);
  const annals = await openAnnals({
    store,
    embedder: false,
    ...withoutLearning,
  });
  const scope = annals.scope({ user: "me" });
  for (let round = 0; round < events / EVENTS_PER_ROUND; round++) {
    const messages = Array.from({ length: 75 }, (_, turn) => ({
      id: `m${turn}`,
      role: turn % 2 === 0 ? ("user" as const) : ("assistant" as const),
      content: prose.text(10 + prose.below(40)),
    }));
    await scope.observe({ conversation: `c${round}`, messages });
    const saved = await Promise.all(
      Array.from({ length: 20 }, (_, n) => scope.remember(fact(round * 20 + n))),
    );
    await Promise.all(saved.slice(0, 4).map(({ id }) => scope.correct(id, prose.text(8))));
    if (round % 50 === 0) await scope.forget(saved[0]!.id);
  }
  await annals.idle();
  await annals.close();
}
