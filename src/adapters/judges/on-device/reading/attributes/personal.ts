import { RELATIVE_TIMES } from "../../lexicon/grammar.ts";
import { FIXED, SINGLE_VALUED, STATES } from "../../lexicon/things.ts";
import { BE, FAVOURITE, SWITCHING } from "../../lexicon/verbs.ts";
import { THE_SPEAKER } from "../subject.ts";
import { after, isNumber, isTime, leadingPhrase, takeWhile, termsOf, type Word } from "../words.ts";
import { hasJustHappened, holdsNow, type Reader } from "./attribute.ts";

export const age: Reader = ({ verb, complement, tense, subject }) => {
  const [number, next, last] = complement.filter(
    ({ tag, normal }) => tag !== "ADV" && tag !== "DET" && normal !== "-",
  );
  if (verb !== BE || tense !== "present" || !number || !/^\d\d?$/.test(number.term))
    return undefined;
  const isBare =
    !next || next.tag === "PUNCT" || next.tag === "CCONJ" || RELATIVE_TIMES.has(next.normal);
  const isAge =
    (isBare && subject.kind !== "thing") || (next?.term === "year" && last?.normal === "old");
  return isAge ? { name: "age", value: [number.term] } : undefined;
};

export const givenName: Reader = ({ verb, complement, subject, tense }) => {
  if (tense !== "present") return undefined;
  if (verb === "call" && complement[0]?.normal === "me" && complement[1]?.isName)
    return {
      owner: THE_SPEAKER,
      name: "name",
      of: "address",
      value: termsOf(leadingPhrase(complement.slice(1))),
    };
  if (verb !== BE) return undefined;
  // Someone may have two dogs, so only the speaker's own name is surely replaced.
  if (subject.kind !== "theirs" || subject.terms.at(-1) !== "name")
    return {
      name: "name",
      value: termsOf(leadingPhrase(after(complement, "called", "named"))),
      nature: "loose",
    };
  const value = termsOf(
    leadingPhrase(complement).filter(
      ({ tag, isName }) => isName || tag === "NOUN" || tag === "PROPN",
    ),
  );
  const terms = subject.terms.slice(0, -1);
  return terms.length === 0
    ? { owner: THE_SPEAKER, name: "name", value }
    : { owner: { ...subject, terms }, name: "name", value, nature: "loose" };
};

/** "My dentist is Dr Rao." A description, as in "my dentist is kind", is not a value. */
export const possession: Reader = (proposition) => {
  const { verb, subject, complement } = proposition;
  const head = subject.terms.at(-1) ?? "";
  const isChanged = SWITCHING.has(verb) && hasJustHappened(proposition);
  if (subject.kind !== "theirs" || subject.name || subject.terms.includes(FAVOURITE))
    return undefined;
  if (!isChanged && !(verb === BE && holdsNow(proposition))) return undefined;
  if (subject.terms.some((term) => FIXED.has(term)))
    return { name: "value", value: identifiersIn(complement), nature: "fixed" };
  if (!SINGLE_VALUED.has(head) || age(proposition)) return undefined;

  const given = isChanged ? after(complement, "to") : complement;
  const direct = takeWhile(given, ({ tag }) => tag !== "ADP" && tag !== "VERB");
  // "My wife is Anna", but "my wife is Swedish".
  const isDescription = direct.some(
    (word) => word.isName && (word.tag === "ADJ" || /(?:ish|ese|ian|can)$/.test(word.normal)),
  );
  const of = direct.some(({ isName }) => isName)
    ? "name"
    : (direct.findLast(({ tag }) => tag === "NOUN")?.term ?? "");
  return isDescription ? undefined : { name: "value", of, value: identifiersIn(direct) };
};

const identifiersIn = (words: readonly Word[]): string[] =>
  words
    .filter((word) => word.isName || isNumber(word) || /[@\d]/.test(word.text))
    .map(({ term }) => term.replace(/(?<=\d)(?:st|nd|rd|th)$/, ""));

export const states = Object.entries(STATES).map(([name, values]): Reader => (proposition) => {
  if (proposition.verb !== BE || !holdsNow(proposition)) return undefined;
  // One can be "engaged in" research.
  if (proposition.complement[1]?.normal === "in" && !proposition.isChange) return undefined;
  const described = takeWhile(
    leadingPhrase(proposition.complement),
    (word) => !isTime(word),
  ).filter(({ tag }) => tag !== "ADV");
  const value = values.get(described.at(-1)?.term ?? "");
  return value
    ? { name, value: [value], nature: name === "handedness" ? "fixed" : "changing" }
    : undefined;
});
