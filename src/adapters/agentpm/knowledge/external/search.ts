/**
 * A backend only proposes rows. Each is checked against its digest and scored here, and more are
 * asked for until no row left out could tie with the last hit or beat it.
 */
import { bestOf, type Hit, scoreOf, type Settings } from "../answers.ts";
import type { Chunk, Source } from "../corpus.ts";
import { knowledgeError } from "../errors.ts";
import { type Backend, type Nearest, notLoaded } from "./backend.ts";
import { ALTERED, countProblem, type Edition, type Entry, isOf, normOf } from "./edition.ts";

const SPARE_ROWS = 8;
const WIDENING = 4;
const F32_EPSILON = 2 ** -23;

export async function hitsFrom(
  backend: Backend,
  edition: Edition,
  query: Float32Array,
  { topK, threshold }: Settings,
): Promise<Hit[]> {
  if (edition.count === 0) return [];
  const most = Math.min(edition.count, backend.maxNearest);
  if (Math.min(topK, edition.count) > most)
    throw knowledgeError(
      "local_vector_query_failed",
      `top_k must be at most ${most}, which is all that ${backend.name} returns.`,
    );
  for (let wanted = topK + SPARE_ROWS; ; wanted *= WIDENING) {
    const asked = Math.min(wanted, most);
    const nearest = await backend.nearest(edition, query, asked);
    const problem = problemIn(nearest, edition, asked);
    if (problem) throw notLoaded(backend, edition, problem);
    const scored = nearest.entries.map((one) => ({ ...one, score: scoreOf(query, one.vector) }));
    const best = bestOf(scored, topK).filter(({ score }) => score >= threshold);
    const toBeat = best[topK - 1]?.score ?? threshold;
    if (asked < most && ceilingOf(scored, nearest.metric, edition, query) >= toBeat) continue;
    return best.map(({ score, chunk, source }) => ({
      score,
      chunk: JSON.parse(chunk) as Chunk,
      source: JSON.parse(source) as Source,
    }));
  }
}

function problemIn({ held, entries }: Nearest, edition: Edition, asked: number) {
  if (held !== edition.count) return countProblem(edition, held);
  if (!entries.every((entry) => isOf(edition, entry))) return ALTERED;
  const { size } = new Set(entries.map(({ row }) => row));
  if (size === asked && entries.length === asked) return undefined;
  return `returned ${size} different chunks when asked for ${asked}`;
}

/** The most that a row which was left out can score. */
function ceilingOf(
  returned: readonly (Entry & { readonly score: number })[],
  metric: Nearest["metric"],
  { norms, dimensions }: Edition,
  query: Float32Array,
): number {
  const [least, greatest] = norms;
  const last = returned
    .map(({ score, vector }) => (metric === "cosine" ? score / normOf(vector) : score))
    .reduce((a, b) => Math.min(a, b));
  // The backend sums in f32, so it may have swapped rows that are this close.
  const rounding = (dimensions + 4) * F32_EPSILON * greatest * normOf(query);
  return (metric === "cosine" ? Math.max(last * least, last * greatest) : last) + rounding;
}
