import { join } from "node:path";
import { DEFAULT_MODEL, onDeviceEmbedder } from "../src/adapters/embedders/on-device.ts";
import { chunksOf } from "../src/domain/values.ts";
import { type Embedder, openAnnals, type OpenOptions, type Scope } from "../src/index.ts";
import { withoutLearning } from "../test/without-learning.ts";
import { chatter, fact } from "./chat.ts";
import { type Benchmark, millisecondsOf } from "./measure.ts";

const SIZES = [1000, 10_000];
const MESSAGES = 200;
const TURNS_PER_CONVERSATION = 20;
/** How many turns are observed before the engine is waited for. */
const PACES = { "in bursts": 50, "one by one": 1 };

/**
 * What distilling, judging and the profile add to a turn, in units of the time
 * that embedding one such message takes.
 */
export const learning: Benchmark = async function* (scratch) {
  const embedder = onDeviceEmbedder({ model: DEFAULT_MODEL });
  try {
    const unit = await embeddingTime(embedder);
    yield { what: "embedding one message", value: unit, unit: "ms" };

    const perMemory: Record<string, number[]> = {};
    for (const size of SIZES) {
      const learns = { store: join(scratch, `${size}`), embedder };
      const plain = { store: join(scratch, `${size}-plain`), embedder, ...withoutLearning };
      const sides = [await filled(learns, size), await filled(plain, size)];
      let next = size;
      for (const [pace, burst] of Object.entries(PACES)) {
        const label = `${pace}, at ${size.toLocaleString("en")}`;
        const { time } = await addedCost(sides, burst, () => chatter(next++));
        yield {
          what: `a message with no fact, ${label}`,
          value: time / MESSAGES / unit,
          unit: "×",
          atMost: 2,
        };
        const facts = await addedCost(sides, burst, () => fact(next++));
        const value = facts.time / facts.saved / unit;
        (perMemory[pace] ??= []).push(value);
        yield { what: `a saved memory, ${label}`, value, unit: "×", atMost: 25 };
      }
      for (const { annals } of sides) await annals.close();
    }
    for (const [pace, [small = 0, large = 0]] of Object.entries(perMemory)) {
      yield {
        what: `a saved memory, ${pace}, larger against smaller`,
        value: large / small,
        unit: "×",
        atMost: 2,
      };
    }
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

/** The same turns go to an engine that learns and to one that only indexes. */
async function addedCost(
  sides: readonly Awaited<ReturnType<typeof filled>>[],
  burst: number,
  nextText: () => string,
) {
  const total = { time: 0, saved: 0 };
  const chat = crypto.randomUUID();
  const turns = Array.from({ length: MESSAGES }, (_, n) => ({
    conversation: `${chat}-${Math.floor(n / TURNS_PER_CONVERSATION)}`,
    messages: [{ id: crypto.randomUUID(), role: "user" as const, content: nextText() }],
  }));
  for (const together of chunksOf(turns, burst)) {
    for (const [side, { annals, scope }] of sides.entries()) {
      const time = await millisecondsOf(async () => {
        for (const turn of together) await scope.observe(turn);
        await annals.idle();
      });
      total.time += side === 0 ? time : -time;
    }
  }
  total.saved = (
    await sides[0]!.scope.outcome(turns.map(({ messages }) => messages[0]!.id))
  ).saved.length;
  return total;
}
