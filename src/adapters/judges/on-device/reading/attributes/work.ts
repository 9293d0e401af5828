import { PERSONAL_NAMES } from "../../lexicon/people.ts";
import { NOT_EMPLOYERS, OCCUPATIONS, POSTS, TITLES } from "../../lexicon/things.ts";
import { BE, GETTING, STARTING } from "../../lexicon/verbs.ts";
import {
  after,
  has,
  hasTerm,
  isNoun,
  isTime,
  leadingPhrase,
  takeWhile,
  termsOf,
  type Word,
} from "../words.ts";
import { hasJustHappened, holdsNow, type Reader } from "./attribute.ts";

export const employer: Reader = (proposition) => {
  const { verb, complement, topics } = proposition;
  const name = "employer";
  // In "working on a report for Acme", Acme may be a client.
  const value = complement[0]?.normal === "on" ? [] : firmIn(after(complement, "at", "for"));
  if (holdsNow(proposition)) {
    const holdsPost =
      verb === BE && [...topics].some((term) => OCCUPATIONS.has(term) || TITLES.has(term));
    if (verb !== "work" && !holdsPost) return undefined;
    // One works "for" a person as well as for a firm.
    const isFor = complement[complement.indexOf(value[0]!) - 1]?.normal === "for";
    if (isFor && PERSONAL_NAMES.has(value[0]!.normal)) return undefined;
    if (isFor && value.length === 1) return { name, value: termsOf(value), nature: "loose" };
    // Without a capital it may be a kind of place, such as "school".
    return { name, value: termsOf(value), nature: value[0]?.isName ? "changing" : "loose" };
  }
  if (!hasJustHappened(proposition)) return undefined;
  if (GETTING.has(verb) && hasTerm(complement, POSTS))
    return { name, value: termsOf(value), isChange: true };
  // What someone "joined" or "started at" may be a club or a school, unless it was "as" something.
  const joined = verb === "join" && complement[0]?.isName ? firmIn(complement) : [];
  const entered = STARTING.has(verb) && complement[0]?.normal === "at" ? value : joined;
  return { name, value: termsOf(entered), nature: "loose", isChange: has(complement, "as") };
};

function firmIn(words: readonly Word[]): readonly Word[] {
  const phrase = takeWhile(leadingPhrase(words), (word) => !isTime(word));
  // "The London office" is named, but is no firm.
  const isNamed = phrase.findLast(isNoun)?.isName ?? true;
  const name = isNamed ? phrase.filter(({ isName }) => isName) : [];
  const [first] = words;
  const isBareNoun =
    first && isNoun(first) && !first.isName && !isTime(first) && !NOT_EMPLOYERS.has(first.term);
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
