import type { ProposedLine } from "../../../domain/ports/learning.ts";

const citesTheSame = (a: ProposedLine, b: ProposedLine): boolean =>
  a.cites.every((index) => b.cites.includes(index)) &&
  b.cites.every((index) => a.cites.includes(index));

/**
 * A merged line of the current profile stands, word for word, until a proposal groups its memories
 * otherwise. So the profile, and any prompt cache that holds it, changes only for a reason.
 */
export function revised(
  current: readonly ProposedLine[],
  proposed: readonly ProposedLine[],
): ProposedLine[] {
  const merged = current.filter(({ cites }) => cites.length > 1);
  const cited = new Set(proposed.flatMap(({ cites }) => cites));
  return [
    ...proposed.map((line) => merged.find((old) => citesTheSame(old, line)) ?? line),
    ...merged.filter(({ cites }) => !cites.some((index) => cited.has(index))),
  ];
}
