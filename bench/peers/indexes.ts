/** Each of Annals's two indexes alone, beside the usual way to do its job. */
import { openIndexes, queryTermsOf, termsOf } from "./annals-indexes.ts";
import type { Corpus } from "./corpus.ts";
import { exactScan } from "./exact-scan.ts";
import { fts5Over } from "./fts5.ts";
import { HITS, type Latency, latencyOf, timedOf } from "./timing.ts";

export interface Comparison {
  annals: Latency;
  other: Latency;
  /** The share of the other's hits that Annals found too. */
  found: number;
}

export async function compareVectors(store: string, corpus: Corpus): Promise<Comparison> {
  await using indexes = await openIndexes(store);
  const scan = exactScan(corpus.messages.map(({ vector }) => vector));
  return await compare(
    corpus.queries.map(({ vector }) => vector),
    (vector) => indexes.nearest(vector, HITS),
    (vector) => scan(vector, HITS),
    (seqs) => indexes.placesOf(seqs),
  );
}

export async function compareWords(store: string, corpus: Corpus): Promise<Comparison> {
  await using indexes = await openIndexes(store);
  const search = fts5Over(corpus.messages.map(({ content }) => termsOf(content)));
  return await compare(
    corpus.queries.map(({ text }) => queryTermsOf(text)).filter(({ length }) => length > 0),
    (terms) => indexes.matching(terms, HITS),
    (terms) => search(terms, HITS),
    (seqs) => indexes.placesOf(seqs),
  );
}

async function compare<Query>(
  queries: readonly Query[],
  ours: (query: Query) => Promise<number[]>,
  theirs: (query: Query) => number[],
  placesOf: (seqs: number[]) => Promise<number[]>,
): Promise<Comparison> {
  const annals = await latencyOf(ours, queries);
  const other = await latencyOf(theirs, queries);
  let [found, all] = [0, 0];
  for (const query of timedOf(queries).slice(0, other.queries)) {
    const [places, expected] = [await placesOf(await ours(query)), theirs(query)];
    found += expected.filter((place) => places.includes(place)).length;
    all += expected.length;
  }
  return { annals, other, found: found / all };
}
