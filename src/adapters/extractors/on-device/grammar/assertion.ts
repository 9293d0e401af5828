import { VOUCHING } from "../lexicon/cues.ts";
import { FIRST_PERSON } from "../lexicon/function-words.ts";
import { LIFE_EVENTS } from "../lexicon/verbs.ts";
import { isPastForm, parse } from "./statement.ts";
import { after, isIn, supplied, type Words } from "./words.ts";

/** What a clause asserts: without "I think" around it, and with the "I" that chat leaves out. */
export function asserted(words: Words): Words {
  const vouched = after(words, VOUCHING);
  if (vouched && isIn(FIRST_PERSON, vouched[0]) && parse(vouched)) return vouched;

  const [first, second] = words;
  if (!first || !second) return words;
  const rest = [{ ...first, text: first.normal, spaceBefore: " " }, ...words.slice(1)];
  const speaker = supplied("I", "PRON");
  if (first.normal === "been") return [speaker, supplied("have", "AUX"), ...rest];
  const isNews = /^(?:just|recently|finally)$/.test(first.normal) && second.tag === "VERB" && isPastForm(second);
  const isOwnVerb = first.tag === "VERB" && isIn(LIFE_EVENTS, first) && isPastForm(first) && second.tag === "ADP";
  return isNews || isOwnVerb ? [speaker, ...rest] : words;
}
