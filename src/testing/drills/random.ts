import { createHash } from "node:crypto";

/** Choices that follow from a seed and a label, so a drill runs the same alone as among others. */
export class Random {
  readonly #key: string;
  #draws = 0;

  constructor(seed: number, label: string) {
    this.#key = `${seed} ${label}`;
  }

  /** Both ends are included. */
  between(least: number, most: number): number {
    return least + (this.#draw().readUInt32BE() % (most - least + 1));
  }

  pick<Item>(items: readonly Item[]): Item {
    return items[this.between(0, items.length - 1)]!;
  }

  /** Found nowhere else, and ends in a digit so that stemming leaves it whole. */
  word(): string {
    return `q${this.#draw().toString("hex", 0, 8)}0`;
  }

  #draw(): Buffer {
    return createHash("sha256")
      .update(`${this.#key} ${this.#draws++}`)
      .digest();
  }
}
