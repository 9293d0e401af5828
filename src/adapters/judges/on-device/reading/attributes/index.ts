import { RELATIVE_PRONOUNS } from "../../lexicon/grammar.ts";
import type { Proposition } from "../propositions.ts";
import { takeWhile } from "../words.ts";
import type { Attribute } from "./attribute.ts";
import { favourite } from "./favourite.ts";
import { age, givenName, possession, states } from "./personal.ts";
import { dwelling, home, origin } from "./places.ts";
import { employer, job } from "./work.ts";

const READERS = [
  home,
  dwelling,
  origin,
  employer,
  job,
  age,
  givenName,
  favourite,
  possession,
  ...states,
];

export function attributesOf(proposition: Proposition): Attribute[] {
  const { subject: owner, isChange, isNegated, tense } = proposition;
  if (isNegated || tense === "intended") return [];
  // "A friend who lives in Oslo" says nothing of the subject's own home.
  const complement = takeWhile(
    proposition.complement,
    ({ normal }) => !RELATIVE_PRONOUNS.has(normal),
  );
  return READERS.flatMap((read) => read({ ...proposition, complement }) ?? [])
    .filter(({ value }) => value.length > 0)
    .map((found) => ({ owner, of: "", nature: "changing", isPlace: false, isChange, ...found }));
}
