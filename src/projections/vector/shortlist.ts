import { Best, type IsAllowed } from "../best.ts";

/** One row in this many is sampled, to guess how high the best estimates begin. */
const STRIDE = 32;

/** The `size` allowed events with the highest estimates. `seqs` and `estimates` go by row. */
export function likeliest(
  seqs: Uint32Array,
  estimates: Uint16Array,
  size: number,
  isAllowed: IsAllowed,
): readonly number[] {
  const sample = new Best(Math.ceil((2 * size) / STRIDE), 0);
  for (let row = 0; row < seqs.length; row += STRIDE) {
    if (estimates[row]! >= sample.floor && isAllowed(seqs[row]!))
      sample.offer(row, estimates[row]!);
  }
  const guess = sample.floor;
  const best = filled(new Best(size, guess), seqs, estimates, isAllowed);
  const isSound = best.isFull || guess === 0;
  return (isSound ? best : filled(new Best(size, 0), seqs, estimates, isAllowed)).kept;
}

function filled(best: Best, seqs: Uint32Array, estimates: Uint16Array, isAllowed: IsAllowed): Best {
  // From the end, since ties go to the newer.
  let row = lastAtLeast(best.floor, estimates, estimates.length - 1);
  for (; row >= 0; row = lastAtLeast(best.floor, estimates, row - 1)) {
    const seq = seqs[row]!;
    let estimate = estimates[row]!;
    // An event counts once, so that one long message cannot fill the list.
    while (row > 0 && seqs[row - 1] === seq) estimate = Math.max(estimate, estimates[--row]!);
    if (isAllowed(seq)) best.offer(seq, estimate);
  }
  return best;
}

function lastAtLeast(least: number, estimates: Uint16Array, from: number): number {
  const floor = least | 0;
  let row = from;
  while (row >= 0 && estimates[row]! < floor) row--;
  return row;
}
