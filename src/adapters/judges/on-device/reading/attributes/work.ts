import { NOT_EMPLOYERS, OCCUPATIONS, POSTS, TITLES } from "../../lexicon/things.ts";
import { BE, GETTING, STARTING } from "../../lexicon/verbs.ts";
import {
  after,
  has,
  hasTerm,
  isNoun,
  leadingPhrase,
  takeWhile,
  termsOf,
  type Word,
} from "../words.ts";
import { hasJustHappened, holdsNow, isTime, type Reader } from "./attribute.ts";

export const employer: Reader = (proposition) => {
  const { verb, complement, topics } = proposition;
  const name = "employer";
  const value = firmIn(after(complement, "at", "for"));
  if (holdsNow(proposition)) {
    const holdsPost =
      verb === BE && [...topics].some((term) => OCCUPATIONS.has(term) || TITLES.has(term));
    if (verb !== "work" && !holdsPost) return undefined;
    // Without a capital it may be a kind of place, such as "school".
    return { name, value: termsOf(value), nature: value[0]?.isName ? "changing" : "loose" };
  }
  if (!hasJustHappened(proposition)) return undefined;
  const isHired =
    (GETTING.has(verb) && hasTerm(complement, POSTS)) ||
    (STARTING.has(verb) && complement[0]?.normal === "at");
  if (isHired) return { name, value: termsOf(value), isChange: true };
  if (verb !== "join" || !complement[0]?.isName) return undefined;
  // What someone "joined" may be a club.
  return {
    name,
    value: termsOf(firmIn(complement)),
    nature: "loose",
    isChange: has(complement, "as"),
  };
};

function firmIn(words: readonly Word[]): readonly Word[] {
  const phrase = takeWhile(leadingPhrase(words), (word) => !isTime(word));
  const name = phrase.filter(({ isName }) => isName);
  const [first] = words;
  const isBareNoun = first && isNoun(first) && !isTime(first) && !NOT_EMPLOYERS.has(first.term);
  return name.length === 0 && isBareNoun ? [first] : name;
}

export const job: Reader = (proposition) => {
  const { verb, complement } = proposition;
  if (!holdsNow(proposition)) return undefined;
  if (verb === "work") {
    const title = leadingPhrase(after(complement, "as")).filter(isNoun);
    return { name: "job", value: termsOf(title).slice(-1) };
  }
  const described = verb === BE ? termsOf(leadingPhrase(complement).filter(isNoun)).slice(-1) : [];
  return { name: "job", value: described.filter((term) => OCCUPATIONS.has(term)), nature: "loose" };
};
