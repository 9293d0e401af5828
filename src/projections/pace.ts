/** In rough microseconds. Work is counted and not timed, so that it is cut the same way every time. */
const SLICE = 5000;

/** Cuts long work into slices, between which a page can draw. */
export class Pace {
  readonly breathe: () => Promise<void>;
  #spent = 0;

  constructor(breathe: () => Promise<void>) {
    this.breathe = breathe;
  }

  /** Counts some work, and says whether it is time to breathe. */
  isDueAfter(cost: number): boolean {
    this.#spent += cost;
    if (this.#spent < SLICE) return false;
    this.#spent = 0;
    return true;
  }

  async each<T>(items: Iterable<T>, cost: number, visit: (item: T) => void): Promise<void> {
    for (const item of items) {
      visit(item);
      if (this.isDueAfter(cost)) await this.breathe();
    }
  }

  async sorted<T>(items: readonly T[], compare: (a: T, b: T) => number): Promise<T[]> {
    if (items.length <= 4096) {
      if (this.isDueAfter(items.length)) await this.breathe();
      return items.toSorted(compare);
    }
    const left = await this.sorted(items.slice(0, items.length >>> 1), compare);
    const right = await this.sorted(items.slice(left.length), compare);
    const merged: T[] = [];
    for (let l = 0, r = 0; merged.length < items.length;) {
      const isLeft = r === right.length || (l < left.length && compare(left[l]!, right[r]!) <= 0);
      merged.push(isLeft ? left[l++]! : right[r++]!);
      if (this.isDueAfter(0.2)) await this.breathe();
    }
    return merged;
  }
}
