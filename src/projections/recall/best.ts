/** Keeps the `size` highest-scoring of the rows that it is offered. Ties go to the newer row. */
export class Best {
  readonly #size: number;
  #kept: { seq: number; score: number }[] = [];
  #offered = 0;
  /** Nothing below this can be among the best. */
  floor = -Infinity;

  constructor(size: number) {
    this.#size = size;
  }

  offer(seq: number, score: number): void {
    this.#offered++;
    if (score < this.floor) return;
    if (this.#kept.push({ seq, score }) >= 2 * this.#size) this.#trim();
  }

  /** Whether anything had to be left out. */
  get overflowed(): boolean {
    return this.#offered > this.#size;
  }

  seqs(): number[] {
    this.#trim();
    return this.#kept.map(({ seq }) => seq);
  }

  #trim(): void {
    this.#kept = this.#kept
      .toSorted((a, b) => b.score - a.score || b.seq - a.seq)
      .slice(0, this.#size);
    if (this.#kept.length === this.#size) this.floor = this.#kept.at(-1)!.score;
  }
}
