import type { Assertion, Statement } from "../reading/statement.ts";

/** Two memories in the order that they were said. */
export interface Pair {
  readonly earlier: Statement;
  readonly later: Statement;
  readonly similarity?: number | undefined;
}

export interface Clash {
  readonly kind: "update" | "contradiction";
  readonly reason: string;
}

/** Looks for one way in which an earlier and a later assertion cannot both hold. */
export type Rule = (was: Assertion, now: Assertion, pair: Pair) => Clash | undefined;

export const update = (reason: string): Clash => ({ kind: "update", reason });
export const contradiction = (reason: string): Clash => ({ kind: "contradiction", reason });

export const shared = (a: Iterable<string>, b: ReadonlySet<string>): string[] =>
  [...a].filter((term) => b.has(term));

export const missing = (a: Iterable<string>, b: ReadonlySet<string>): string[] =>
  [...a].filter((term) => !b.has(term));

export const areEqual = (a: ReadonlySet<string>, b: ReadonlySet<string>): boolean =>
  a.size === b.size && missing(a, b).length === 0;
