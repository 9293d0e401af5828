import type { VectorSearch } from "../../domain/ports/vector-search.ts";
import { quantiseQuery, widthChanged } from "./segment.ts";
import { ListedSimilarities, type Similarities } from "./similarities.ts";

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
    const { seqs, passages, values } = products;
    const similarities = new ListedSimilarities(
      0,
      seqs.reduce((a, b) => Math.max(a, b), 0),
    );
    seqs.forEach((seq, row) => similarities.add(seq, passages[row]!, values[row]! * scale));
    return similarities;
  }
}
