import { isKnownPlace, PLACE_ALIASES } from "../../lexicon/places.ts";
import { termOf } from "../../lexicon/terms.ts";
import { DWELLINGS, KINDS } from "../../lexicon/things.ts";
import { BE, MOVING } from "../../lexicon/verbs.ts";
import type { Proposition } from "../propositions.ts";
import {
  after,
  has,
  hasTerm,
  isTime,
  isTopical,
  leadingPhrase,
  takeWhile,
  termsOf,
  type Word,
} from "../words.ts";
import { hasJustHappened, holdsNow, type Reader } from "./attribute.ts";

export const home: Reader = (proposition) => {
  const { words, isChange } = residenceIn(proposition);
  // "I moved to Linux" is not a change of address.
  const value = placesIn(words).filter((place) => !KINDS.has(termOf(place)));
  // Nor, perhaps, is a move to a name that is not known as a place.
  const isDoubtful =
    proposition.verb === "move" &&
    !value.some(isKnownPlace) &&
    !hasTerm(proposition.words, DWELLINGS);
  return { name: "home", value, isPlace: true, isChange, isDoubtful };
};

export const dwelling: Reader = (proposition) => {
  const { words, isChange } = residenceIn(proposition);
  const value = termsOf(leadingPhrase(words)).filter((term) => DWELLINGS.has(term));
  return { name: "kind of home", value, nature: "loose", isChange };
};

export const origin: Reader = ({ verb, complement, subject, words }) => {
  const fixed = { nature: "fixed", isPlace: true } as const;
  if (has(words, "born"))
    return { name: "birthplace", value: placesIn(after(complement, "in")), ...fixed };
  const isFrom = verb === BE && complement[0]?.normal === "from" && subject.kind !== "thing";
  return isFrom
    ? { name: "place of origin", value: placesIn(complement.slice(1)), ...fixed }
    : undefined;
};

/** The words that say where the subject lives, if any do. */
function residenceIn(proposition: Proposition): { words: readonly Word[]; isChange: boolean } {
  const { verb, complement, isChange } = proposition;
  const isBased =
    verb === "base" ||
    (verb === BE && holdsNow(proposition) && has(leadingPhrase(complement).slice(0, 1), "based"));
  if (isBased || (verb === "live" && holdsNow(proposition)))
    return { words: after(complement, "in"), isChange };
  const movesSomething = ["DET", "PRON", "NOUN", "PROPN"].includes(complement[0]?.tag ?? "");
  const hasMoved = MOVING.has(verb) && hasJustHappened(proposition) && !movesSomething;
  return { words: hasMoved ? after(complement, "to", "into", "in") : [], isChange: true };
}

const OTHER_ROLES = ["from", "with", "for", "near", "and"];

/** Each place that is named, as in "Bergen, Norway". */
function placesIn(words: readonly Word[]): string[] {
  const runs: Word[][] = [[]];
  for (const word of takeWhile(
    words,
    (each) => !isTime(each) && !OTHER_ROLES.includes(each.normal),
  )) {
    if (word.isName || isTopical(word) || word.normal === "new") runs.at(-1)!.push(word);
    else runs.push([]);
  }
  // "The Design team" is named, but is no place.
  return runs.flatMap((run) => wellKnown(run) ?? (run.at(-1)?.isName ? nameOf(run) : []));
}

const spelling = (words: readonly Word[]): string => words.map(({ normal }) => normal).join(" ");

/** These need no capital. */
function wellKnown(run: readonly Word[]): string | undefined {
  const place = PLACE_ALIASES.get(spelling(run)) ?? spelling(run);
  return isKnownPlace(place) ? place : undefined;
}

function nameOf(run: readonly Word[]): string {
  const name = run.filter(({ isName }) => isName);
  return wellKnown(name) ?? spelling(name);
}
