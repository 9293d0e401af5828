import type { Stance } from "../../reading/stances.ts";
import { headsOf, isNoun, isNumber, isTopical, termsOf, type Word } from "../../reading/words.ts";
import { widened } from "../denial.ts";

/** "Instant coffee" and "running in the rain" are only some coffee, and some running. */
export function isNarrowed({ assertion: { words, verb }, matter }: Stance, claim: Stance): boolean {
  const said = widened(termsOf(claim.assertion.words));
  const heads = widened(headsOf(claim.assertion.words));
  const isOwn = (word?: Word): word is Word =>
    word !== undefined && (isTopical(word) || isNumber(word)) && !said.has(word.term);

  const isQualified = (word: Word) => {
    const at = words.indexOf(word);
    const [earlier, previous, next] = [words[at - 2], words[at - 1], words[at + 1]];
    const isInPhrase = previous?.tag === "ADP" && isOwn(earlier) && earlier.tag === "ADJ";
    return (
      isInPhrase ||
      (previous?.normal === "my" && earlier?.tag === "ADP") ||
      (isOwn(previous) && previous.tag !== "VERB" && isNoun(word)) ||
      (isOwn(next) && isNoun(next)) ||
      (next?.tag === "ADP" && words.slice(at + 2, at + 4).some(isOwn)) ||
      (isNoun(word) && !heads.has(word.term))
    );
  };
  const echoes = matter.filter(({ term }) => said.has(term));
  const objects = echoes.filter(({ term }) => term !== verb);
  return echoes.length > 0 && (objects.length > 0 ? objects : echoes).every(isQualified);
}
