import { join } from "node:path";
import { DEFAULT_MODEL, onDeviceEmbedder } from "../src/adapters/embedders/on-device.ts";
import { type Embedder, openAnnals, type OpenOptions, type Scope } from "../src/index.ts";
import { chatter, fact } from "./chat.ts";
import { type Benchmark, millisecondsOf } from "./measure.ts";

const SIZES = [1000, 10_000];
const MESSAGES = 200;
const WITHOUT_LEARNING = { extractor: false, judge: false, summariser: false } as const;

/**
 * What distilling, judging and the profile add to one turn that is waited for, in units of the time
 * that embedding one such message takes.
 */
export const learning: Benchmark = async function* (scratch) {
  const embedder = onDeviceEmbedder({ model: DEFAULT_MODEL });
  try {
    const unit = await embeddingTime(embedder);
    yield { what: "embedding one message", value: unit, unit: "ms" };

    const perMemory: number[] = [];
    for (const size of SIZES) {
      const [store, plainStore] = [join(scratch, `${size}`), join(scratch, `${size}-plain`)];
      const [learns, plain] = [
        { store, embedder },
        { store: plainStore, embedder, ...WITHOUT_LEARNING },
      ];
      const sides = [await filled(learns, size), await filled(plain, size)] as const;
      const label = `at ${size.toLocaleString("en")} memories`;

      const idle = await addedCost(sides, chatter);
      yield {
        what: `a message with no fact, ${label}`,
        value: idle.time / MESSAGES / unit,
        unit: "×",
        atMost: 2,
      };
      const { time, saved } = await addedCost(sides, (n) => fact(size + n));
      perMemory.push(time / saved);
      yield { what: `a saved memory, ${label}`, value: time / saved / unit, unit: "×", atMost: 25 };
      for (const { annals } of sides) await annals.close();
    }
    yield {
      what: "a saved memory, the larger against the smaller",
      value: perMemory[1]! / perMemory[0]!,
      unit: "×",
      atMost: 2,
    };
  } finally {
    await embedder.close();
  }
};

async function embeddingTime(embedder: Embedder): Promise<number> {
  const embedAll = async () => {
    for (let n = 0; n < MESSAGES; n++) {
      const text = n % 2 === 0 ? chatter(n) : fact(n);
      await embedder.embed([text], { purpose: "document", signal: new AbortController().signal });
    }
  };
  await embedAll();
  return (await millisecondsOf(embedAll)) / MESSAGES;
}

async function filled(options: OpenOptions, size: number) {
  const annals = await openAnnals(options);
  const scope: Scope = annals.scope({ user: "me" });
  await Promise.all(Array.from({ length: size }, (_, n) => scope.remember(fact(n))));
  await annals.idle();
  return { annals, scope };
}

/** The same turns go to an engine that learns and to one that only indexes, one at a time. */
async function addedCost(
  sides: readonly Awaited<ReturnType<typeof filled>>[],
  textOf: (n: number) => string,
) {
  const total = { time: 0, saved: 0 };
  for (let n = 0; n < MESSAGES; n++) {
    const id = crypto.randomUUID();
    const turn = {
      conversation: `c${Math.floor(n / 20)}`,
      messages: [{ id, role: "user", content: textOf(n) }],
    } as const;
    for (const [side, { annals, scope }] of sides.entries()) {
      const time = await millisecondsOf(() => scope.observe(turn).then(() => annals.idle()));
      total.time += side === 0 ? time : -time;
    }
    total.saved += (await sides[0]!.scope.outcome([id])).saved.length;
  }
  return total;
}
