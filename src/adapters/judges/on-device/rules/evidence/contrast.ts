import { areOpposites } from "../../lexicon/things.ts";
import { FAVOURITE } from "../../lexicon/verbs.ts";
import type { Stance } from "../../reading/stances.ts";
import type { Assertion } from "../../reading/statement.ts";
import { isSameSubject } from "../../reading/subject.ts";
import { has, isNoun, termsOf } from "../../reading/words.ts";
import { missing, shared } from "../rule.ts";

const CONTRAST = 2.5;

/** How strongly two texts are at odds though neither denies anything. */
export const weightOfContrast = (before: readonly Stance[], after: readonly Stance[]): number =>
  before.some((was) => after.some((now) => areInContrast(was, now))) ? CONTRAST : 0;

function areInContrast(was: Stance, now: Stance): boolean {
  const [a, b] = [was.assertion, now.assertion];
  if (was.isAgainst || now.isAgainst || b.isAddition) return false;
  if (areRivalFavourites(was, now)) return true;
  const isUnsaid = [a, b].some(({ subject }) => subject.kind === "unknown");
  if (!isUnsaid && !isSameSubject(a.subject, b.subject)) return false;

  const [dropped, added] = [missing(a.topics, b.topics), missing(b.topics, a.topics)];
  if (dropped.length === 0 || added.length === 0) return false;
  // "I only drink tea" leaves no room for another drink.
  if ([a, b].some(({ words }) => has(words, "only")))
    return (
      a.verb === b.verb || shared(termsOf(was.matter), new Set(termsOf(now.matter))).length > 0
    );
  return (
    a.verb === b.verb &&
    Math.min(dropped.length, added.length) === 1 &&
    dropped.some((old) => added.some((fresh) => areOpposites(old, fresh)))
  );
}

/** Two favourites, where one does not say of what: "Basil is my favourite." */
function areRivalFavourites(was: Stance, now: Stance): boolean {
  const both = [was.assertion, now.assertion];
  return (
    both.every(isOwnFavourite) &&
    both.some(
      ({ words }) => !words.some((word, i) => isNoun(word) && words[i - 1]?.term === FAVOURITE),
    ) &&
    [was, now].every(({ matter }) => matter.length > 0) &&
    shared(termsOf(was.matter), new Set(termsOf(now.matter))).length === 0
  );
}

const isOwnFavourite = ({ words }: Assertion): boolean =>
  words.some(({ term }, i) => term === FAVOURITE && words[i - 1]?.normal === "my");
