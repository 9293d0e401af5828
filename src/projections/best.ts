export type IsAllowed = (seq: number) => boolean;

/** Keeps the `size` highest-scoring of the rows that it is offered. Ties go to the newer row. */
export class Best {
  readonly size: number;
  /** Nothing below this can be among the best, so a caller need not offer it. */
  floor: number;
  /** A heap, with the worst on top. */
  readonly #seqs: number[] = [];
  readonly #scores: number[] = [];

  constructor(size: number, floor = -Infinity) {
    this.size = size;
    this.floor = floor;
  }

  /** If not, it has every row that reached the first floor. */
  get isFull(): boolean {
    return this.#seqs.length === this.size;
  }

  offer(seq: number, score: number): void {
    if (!(score >= this.floor)) return;
    if (!this.isFull) this.#rise(seq, score);
    else if (this.#isWorse(0, seq, score)) this.#sink(seq, score);
    if (this.isFull) this.floor = this.#scores[0]!;
  }

  /** In no particular order. */
  get kept(): readonly number[] {
    return this.#seqs;
  }

  /** Best first. */
  ranked(): number[] {
    const [seqs, scores] = [this.#seqs, this.#scores];
    return [...seqs.keys()]
      .toSorted((a, b) => scores[b]! - scores[a]! || seqs[b]! - seqs[a]!)
      .map((place) => seqs[place]!);
  }

  #rise(seq: number, score: number): void {
    let place = this.#seqs.length;
    while (place > 0) {
      const parent = (place - 1) >> 1;
      if (this.#isWorse(parent, seq, score)) break;
      this.#put(place, this.#seqs[parent]!, this.#scores[parent]!);
      place = parent;
    }
    this.#put(place, seq, score);
  }

  #sink(seq: number, score: number): void {
    let place = 0;
    for (let child = 1; child < this.size; child = 2 * place + 1) {
      const hasSibling = child + 1 < this.size;
      if (hasSibling && this.#isWorse(child + 1, this.#seqs[child]!, this.#scores[child]!)) child++;
      if (!this.#isWorse(child, seq, score)) break;
      this.#put(place, this.#seqs[child]!, this.#scores[child]!);
      place = child;
    }
    this.#put(place, seq, score);
  }

  #isWorse(place: number, seq: number, score: number): boolean {
    const held = this.#scores[place]!;
    return held < score || (held === score && this.#seqs[place]! < seq);
  }

  #put(place: number, seq: number, score: number): void {
    this.#seqs[place] = seq;
    this.#scores[place] = score;
  }
}
