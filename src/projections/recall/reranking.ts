import type { Declare } from "../../domain/egress.ts";
import { AnnalsError, messageOf } from "../../domain/errors.ts";
import { subjectsOf } from "./hits.ts";
import type { Found } from "./hits.ts";
import type { CheckedReranker } from "./reranker.ts";

/** How many hits a reranker reads. Any more keep their order, behind those. */
export const RERANKED = 30;
/** What one standard deviation of its scores is worth. It sees no speaker, date or neighbour. */
const WEIGHT = 0.5;

export type Rerank = (query: string, found: readonly Found[]) => Promise<Found[]>;

/** Adds a reranker's opinion to the weights of the best hits. It fails with `reranker_unavailable`. */
export const rerankingBy =
  (reranker: CheckedReranker, declare: Declare): Rerank =>
  async (query, found) => {
    const hits = found.slice(0, RERANKED).map(({ hit }) => hit);
    const { destination } = reranker;
    if (destination) {
      const sending = declare({ purpose: "rerank", destination, sent: subjectsOf(hits) });
      const isDeclared = await sending.catch((cause: unknown) => {
        throw unsent(messageOf(cause));
      });
      if (!isDeclared) throw unsent("Some of the hits have just been forgotten.");
    }
    const texts = hits.map((hit) => {
      const { author } = hit.type === "memory" ? hit.memory : hit;
      return author ? `${author}: ${hit.text}` : hit.text;
    });
    const gains = aboveLowest(await reranker.scores(query, texts));
    return found
      .map((each, place) => ({ ...each, weight: each.weight + WEIGHT * (gains[place] ?? 0) }))
      .toSorted((a, b) => b.weight - a.weight);
  };

/** In standard deviations, so that a reranker may score on any scale. */
function aboveLowest(scores: readonly number[]): number[] {
  const mean = scores.reduce((sum, score) => sum + score / scores.length, 0);
  const deviation = Math.hypot(...scores.map((score) => score - mean)) / Math.sqrt(scores.length);
  const lowest = Math.min(...scores);
  return scores.map((score) => (score - lowest) / deviation || 0);
}

const unsent = (reason: string): AnnalsError =>
  new AnnalsError(
    "reranker_unavailable",
    `Nothing was sent to the reranker, because that could not be recorded. ${reason}`,
  );
