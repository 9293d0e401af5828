/** Knowledge in an index that exists already. Its reads may lag its writes, and nothing is atomic. */
import { setTimeout as sleep } from "node:timers/promises";
import { AnnalsError } from "../../../../domain/errors.ts";
import type { Address } from "../../../servers/address.ts";
import { type Backend, backendFailed, type Nearest } from "../external/backend.ts";
import type { Edition } from "../external/edition.ts";
import { explain, isUsable, type OpenIndex, openIndex } from "./client.ts";
import { Namespace } from "./namespace.ts";
import { checkStorable } from "./records.ts";
import { type Environment, type Target, targetOf } from "./target.ts";

const MAX_TOP_K = 10_000;
const FIRST_PAUSE_MS = 50;
const MAX_PAUSE_MS = 5000;

export function pineconeBackend(address: Address, env: Environment): Backend {
  const target = targetOf(address, env);
  const closing = new AbortController();
  let index: OpenIndex | undefined;

  async function within<T>(
    edition: Edition,
    work: (namespace: Namespace, metric: Nearest["metric"]) => Promise<T>,
  ): Promise<T> {
    try {
      const { dimensions, metric, data } = (index ??= await openIndex(target, closing.signal));
      if (dimensions === edition.dimensions && isUsable(metric))
        return await work(new Namespace(data, edition), metric);
      throw new AnnalsError(
        "unsupported",
        `${target.name} has ${dimensions ?? "no fixed"} dimensions and the metric ${metric}. ${edition.stamp.package} needs a dense index of ${edition.dimensions} dimensions, with cosine or dotproduct.`,
      );
    } catch (fault) {
      throw explain(fault, target);
    }
  }

  return {
    name: target.name,
    maxNearest: MAX_TOP_K,
    problemWith: (edition) => within(edition, (namespace) => namespace.problem()),

    nearest: (edition, query, count) =>
      within(edition, async (namespace, metric) => {
        const [held, entries] = await Promise.all([
          namespace.count(),
          namespace.nearest(query, count),
        ]);
        return { held, metric, entries };
      }),

    load: (edition, entries, signal) =>
      within(edition, async (namespace) => {
        // Checking a large namespace is many requests, and a cancelled load must not finish them.
        signal.addEventListener("abort", () => closing.abort(), { once: true });
        checkStorable(edition, entries());
        if ((await namespace.problem()) === undefined) return false;
        await namespace.upsert(entries(), signal);
        await settle(namespace, edition, target, signal);
        return true;
      }),

    close: async () => closing.abort(),
  };
}

/** Prunes on each round, since an earlier load's records may only now be showing. */
async function settle(namespace: Namespace, edition: Edition, target: Target, signal: AbortSignal) {
  const deadline = performance.now() + target.settleMs;
  for (let pause = FIRST_PAUSE_MS; ; pause = Math.min(2 * pause, MAX_PAUSE_MS)) {
    if ((await namespace.count()) > edition.count) await namespace.prune();
    const problem = await namespace.problem();
    if (problem === undefined) return;
    if (performance.now() >= deadline)
      throw backendFailed(
        `${edition.stamp.package} was sent, and after ${target.settleMs} ms ${target.name} ${problem}. Its writes can take a while to show, so run the command again.`,
        true,
      );
    await sleep(pause, undefined, { signal });
  }
}
