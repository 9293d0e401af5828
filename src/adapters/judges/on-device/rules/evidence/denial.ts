import { POINTERS } from "../../lexicon/grammar.ts";
import { ABSOLUTES, RETRACTIONS } from "../../lexicon/stance.ts";
import type { Stance } from "../../reading/stances.ts";
import { has, hasAny, termsOf, type Word } from "../../reading/words.ts";
import { widened } from "../denial.ts";
import { shared, type Pair } from "../rule.ts";
import { weightOfRoom } from "./room.ts";

/** How strongly a clause denies something in the other text. */
export function weightOfDenial(denial: Stance, others: readonly Stance[], pair: Pair): number {
  if (!denial.isAgainst) return 0;
  const matter = new Set(termsOf(denial.matter));
  const echoed = (stance: Stance) => shared(matter, widened(termsOf(stance.matter)));
  const agreed = others.filter(({ isAgainst }) => isAgainst).flatMap(echoed);

  const claims = others.filter(({ isAgainst }) => !isAgainst);
  const met = claims.filter((claim) => echoed(claim).length > 0);
  const covered = new Set(met.flatMap(echoed)).size;
  if (agreed.length > 0 && agreed.length >= covered) return 0;
  const { words, complement, subject } = denial.assertion;
  // "I have never tried it" leaves its object to the context.
  const isElliptical =
    matter.size === 0 ||
    complement.slice(0, 3).some(({ normal, tag }) => tag !== "DET" && POINTERS.has(normal));
  const isOwnView =
    (subject.kind === "speaker" || subject.kind === "unknown") && !has(words.slice(0, 1), "there");
  if (covered === 0 && !isOwnView) return 0;
  const isRetraction = pair.later.words.some(retracts);

  const isWhole = covered > 1 || covered === matter.size;
  const reach = covered > 0 ? (isWhole ? 3.5 : 3) : isElliptical ? 2.5 : 1;
  const emphasis = (hasAny(words, ABSOLUTES) ? 0.5 : 0) + (isRetraction ? 1.5 : 0);
  const rooms = (covered > 0 ? met : claims).map((claim) => weightOfRoom(denial, claim));
  return reach + emphasis - Math.min(...rooms);
}

/** The "no" of "no parking" takes nothing back. */
const retracts = ({ normal }: Word, i: number, words: readonly Word[]): boolean =>
  RETRACTIONS.has(normal) &&
  (normal !== "no" || ["PUNCT", "PRON"].includes(words[i + 1]?.tag ?? "PUNCT"));
