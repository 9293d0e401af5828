import { WEEKDAYS } from "../lexicon/grammar.ts";
import { LIES_IN, REGIONS } from "../lexicon/places.ts";
import { KINDS, OCCUPATIONS } from "../lexicon/things.ts";
import type { Attribute } from "../reading/attributes.ts";
import type { Assertion } from "../reading/statement.ts";
import { isSameSubject } from "../reading/subject.ts";
import { contradiction, missing, update, type Rule } from "./rule.ts";

/** The same attribute of the same owner has another value: a home, an employer, a favourite. */
export const newValue: Rule = (was, now) => {
  if (now.isAddition || isOccasional(was) || isOccasional(now)) return undefined;
  for (const before of was.attributes) {
    const after = now.attributes.find(
      ({ name, owner }) => name === before.name && isSameSubject(owner, before.owner),
    );
    const difference = after && differenceOf(before, after);
    if (!after || !difference) continue;
    const label = after.name.startsWith("favourit") ? "favourite" : after.name;
    const replaces = after.nature === "changing" || (after.nature === "loose" && after.isChange);
    return replaces && difference === "certain"
      ? update(`The later one gives a new ${label}.`)
      : contradiction(`Each gives a different ${label}.`);
  }
  return undefined;
};

/** "I work at Café Lume on Saturdays" leaves room for another job. */
const isOccasional = ({ verb, complement }: Assertion): boolean =>
  (verb === "work" || verb === "live") &&
  complement.some(
    ({ term, normal }) =>
      (WEEKDAYS.has(term) && normal.endsWith("s")) ||
      term === "weekend" ||
      KINDS.get(term) === "season",
  );

type Difference = "certain" | "possible" | undefined;

function differenceOf(before: Attribute, after: Attribute): Difference {
  if (before.isPlace) return distanceOf(before.value, after);
  const refines = (a: Attribute, b: Attribute) => missing(a.value, new Set(b.value)).length === 0;
  if (refines(before, after) || refines(after, before)) return undefined;
  const [was, now] = [before, after].map(({ value }) => OCCUPATIONS.get(value[0]!));
  return before.name === "job" && was && was === now && !after.isChange ? undefined : "certain";
}

function surroundings(place: string): string[] {
  const outer = LIES_IN.get(place);
  return outer ? [place, ...surroundings(outer)] : [place];
}

function distanceOf(before: readonly string[], after: Attribute): Difference {
  const [was, now] = [before[0]!, after.value[0]!];
  const isIn = (places: readonly string[], outer: string) =>
    places.flatMap(surroundings).some((place) => ` ${place} `.includes(` ${outer} `));
  if (isIn(before, now) || isIn(after.value, was)) return undefined;
  const isKnown = (place: string) => LIES_IN.has(place) || REGIONS.has(place);
  const mayLieIn = (town: string, region: string) => REGIONS.has(region) && !isKnown(town);
  if (mayLieIn(was, now) || mayLieIn(now, was)) return after.isChange ? "possible" : undefined;
  return "certain";
}
