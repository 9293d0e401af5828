import { search } from "@orama/orama";

export const FORMAT = "binary";

/** At the default of 0.8, MiniLM's vectors would almost never count. */
const LEAST_SIMILARITY = 0.4;

export async function hybridSearch(database, { text, vector }, limit) {
  const { hits } = await search(database, {
    mode: "hybrid",
    term: text,
    vector: { property: "embedding", value: vector },
    similarity: LEAST_SIMILARITY,
    limit,
  });
  return hits;
}
