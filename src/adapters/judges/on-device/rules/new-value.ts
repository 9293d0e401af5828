import { OCCASIONS, WEEKDAYS } from "../lexicon/grammar.ts";
import { isKnownPlace, LIES_IN, REGIONS } from "../lexicon/places.ts";
import { OCCUPATIONS } from "../lexicon/things.ts";
import type { Attribute } from "../reading/attributes/attribute.ts";
import type { Assertion } from "../reading/statement.ts";
import { isSameSubject } from "../reading/subject.ts";
import type { Word } from "../reading/words.ts";
import { contradiction, missing, update, type Rule } from "./rule.ts";

/** The same attribute of the same owner has another value: a home, an employer, a favourite. */
export const newValue: Rule = (was, now) => {
  if (now.isAddition || isOccasional(was) || isOccasional(now)) return undefined;
  for (const before of was.attributes) {
    const after = now.attributes.find((each) => isSameAttribute(before, each));
    const difference = after && differenceOf(before, after);
    if (!after || !difference) continue;
    const replaces = after.nature === "changing" || (after.nature === "loose" && after.isChange);
    return replaces && difference === "certain"
      ? update(`The later one gives a new ${after.name}.`)
      : contradiction(`Each gives a different ${after.name}.`);
  }
  return undefined;
};

export const isSameAttribute = (a: Attribute, b: Attribute): boolean =>
  a.name === b.name && a.of === b.of && isSameSubject(a.owner, b.owner);

/** "I work at Lume on Saturdays" leaves room for another job, and a fortnight in Rome for a home. */
function isOccasional({ attributes, complement, quantities }: Assertion): boolean {
  if (!attributes.some(({ name }) => ["home", "employer", "job"].includes(name))) return false;
  const isOccasion = ({ term }: Word, i: number) =>
    (WEEKDAYS.has(term) || OCCASIONS.has(term)) &&
    !["since", "last"].includes(complement[i - 1]?.normal ?? "");
  const isBrief = quantities.some(({ unit }) => unit === "day" || unit === "week");
  return !attributes.some(({ isChange }) => isChange) && (isBrief || complement.some(isOccasion));
}

type Difference = "certain" | "possible" | undefined;

function differenceOf(before: Attribute, after: Attribute): Difference {
  if (before.isPlace) return distanceOf(before, after);
  const isRefinedBy = (a: Attribute, b: Attribute) =>
    missing(a.value, new Set(b.value)).length === 0;
  if (isRefinedBy(before, after) || isRefinedBy(after, before)) return undefined;
  const [was, now] = [before, after].map(({ value }) => OCCUPATIONS.get(value[0]!));
  const isSameField = before.name === "job" && was !== undefined && was === now;
  return isSameField && !after.isChange ? undefined : "certain";
}

function surroundings(place: string): string[] {
  const outer = LIES_IN.get(place);
  return outer ? [place, ...surroundings(outer)] : [place];
}

/** "North London" is in London, and so is Camden. */
const isIn = (places: readonly string[], outer: string): boolean =>
  places.flatMap(surroundings).some((place) => ` ${place} `.includes(` ${outer} `));

const mayLieIn = (town: string, region: string): boolean =>
  REGIONS.has(region) && !LIES_IN.has(town) && !REGIONS.has(town);

function distanceOf(before: Attribute, after: Attribute): Difference {
  const [was, now] = [before.value[0]!, after.value[0]!];
  if (isIn(before.value, now) || isIn(after.value, was)) return undefined;
  if (isWithinSame(before, after)) return "possible";
  if (mayLieIn(was, now) || mayLieIn(now, was)) return after.isChange ? "possible" : undefined;
  // An unlisted name may be a district of the listed city, but nobody moves to the city they are in.
  const mayBeDistrict = isUnplaced(after)
    ? isKnownPlace(was)
    : isUnplaced(before) && !after.isChange;
  return mayBeDistrict || before.isDoubtful || after.isDoubtful ? "possible" : "certain";
}

const isUnplaced = ({ value }: Attribute): boolean => !value.some(isKnownPlace);

/** "Grünerløkka, Norway" may still be in Oslo. */
const isWithinSame = (before: Attribute, { value: [town = "", region] }: Attribute): boolean =>
  region !== undefined &&
  !isKnownPlace(town) &&
  isKnownPlace(before.value[0]!) &&
  isIn(before.value, region);
