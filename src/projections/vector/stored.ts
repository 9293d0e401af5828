import type { VectorSearch } from "../../domain/ports/vector-search.ts";
import { noSimilarities, quantiseQuery, type Similarities } from "./matrix.ts";
import { widthChanged } from "./segment.ts";

/** What `VectorMatrix` answers, from a store that holds the vectors. */
export class StoredVectors {
  readonly #search: VectorSearch;
  readonly #stream: string;
  readonly #projection: string;

  constructor(search: VectorSearch, stream: string, projection: string) {
    this.#search = search;
    this.#stream = stream;
    this.#projection = projection;
  }

  async vectorOf(seq: number): Promise<Float32Array | undefined> {
    const codes = await this.#search.codes(this.#stream, this.#projection, seq);
    return codes && Float32Array.from(codes);
  }

  async compare(query: Float32Array): Promise<Similarities> {
    const { codes, scale } = quantiseQuery(query);
    const products = await this.#search.products(this.#stream, this.#projection, codes);
    if (!products) throw widthChanged();
    const { seqs, values } = products;
    const { cosines, passages } = noSimilarities(seqs.reduce((a, b) => Math.max(a, b), 0) + 1);
    for (let row = 0; row < seqs.length; row++) {
      const [seq, passage] = [seqs[row]!, products.passages[row]!];
      const cosine = Math.fround(values[row]! * scale);
      if (cosine < cosines[seq]! || (cosine === cosines[seq] && passage > passages[seq]!)) continue;
      cosines[seq] = cosine;
      passages[seq] = passage;
    }
    return { cosines, passages };
  }
}
