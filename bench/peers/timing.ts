import { median } from "../measure.ts";

/** How many hits every contender is asked for. */
export const HITS = 10;

/** A slow contender stops at `milliseconds`, once it has answered `least` queries. */
const WARM_UP = { most: 300, least: 3, milliseconds: 5000 };
const TIMED = { most: 1000, least: 40, milliseconds: 20_000 };

export type Ask<Query> = (query: Query) => readonly unknown[] | Promise<readonly unknown[]>;

/** In milliseconds. */
export interface Latency {
  p50: number;
  p99: number;
  queries: number;
}

export const timedOf = <Query>(queries: readonly Query[]): Query[] =>
  queries.slice(WARM_UP.most, WARM_UP.most + TIMED.most);

/** Warms up on the first queries, and times those that follow. None is asked twice. */
export async function latencyOf<Query>(
  ask: Ask<Query>,
  queries: readonly Query[],
): Promise<Latency> {
  await timeEach(ask, queries.slice(0, WARM_UP.most), WARM_UP);
  const times = await timeEach(ask, timedOf(queries), TIMED);
  const p99 = times.toSorted((a, b) => a - b)[Math.ceil(0.99 * times.length) - 1]!;
  return { p50: median(times), p99, queries: times.length };
}

async function timeEach<Query>(
  ask: Ask<Query>,
  queries: readonly Query[],
  { least, milliseconds }: typeof TIMED,
): Promise<number[]> {
  const times: number[] = [];
  const deadline = performance.now() + milliseconds;
  let answered = 0;
  for (const query of queries) {
    const start = performance.now();
    if (start > deadline && times.length >= least) break;
    const hits = await ask(query);
    times.push(performance.now() - start);
    if (hits.length > 0) answered++;
  }
  if (answered < times.length / 2) {
    throw new Error(`Only ${answered} of ${times.length} queries found anything.`);
  }
  return times;
}
