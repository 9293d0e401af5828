import { MONTHS, RELATIVE_TIMES, RESTRICTORS, WEEKDAYS } from "../lexicon/grammar.ts";
import { LIES_IN, PLACE_ALIASES, REGIONS } from "../lexicon/places.ts";
import { termOf, terms } from "../lexicon/terms.ts";
import { DWELLINGS, FIXED, KINDS, OCCUPATIONS, SINGLE_VALUED, STATES } from "../lexicon/things.ts";
import { BE, FAVOURITE, LIKE, SWITCHING } from "../lexicon/verbs.ts";
import type { Proposition } from "./propositions.ts";
import { THE_SPEAKER, type Subject } from "./subject.ts";
import {
  after,
  hasAny,
  isNumber,
  isTopical,
  leadingPhrase,
  takeWhile,
  type Word,
} from "./words.ts";

/** Something of which its owner has one at a time. */
export interface Attribute {
  readonly owner: Subject;
  readonly name: string;
  readonly value: readonly string[];
  /** `changing`: a new value replaces the old. `loose`: it does so only if a change is mentioned. */
  readonly nature: "changing" | "loose" | "fixed";
  readonly isPlace?: boolean;
  readonly isChange?: boolean;
}

type Reader = (
  proposition: Proposition,
) => (Partial<Attribute> & Pick<Attribute, "name" | "value">) | undefined;

export function attributesOf(proposition: Proposition): Attribute[] {
  if (proposition.isNegated || proposition.tense === "intended") return [];
  return READERS.flatMap((read) => read(proposition) ?? [])
    .filter(({ value }) => value.length > 0)
    .map((found) => ({
      owner: proposition.subject,
      nature: "changing",
      isChange: proposition.isChange,
      ...found,
    }));
}

const MOVING = terms("move relocate settle emigrate");
const HIRING = terms("join begin hire");
const POSTS = terms("job role position");

const termsOf = (words: readonly Word[]) => words.map(({ term }) => term);
const isTime = ({ term, normal }: Word) =>
  WEEKDAYS.has(term) || MONTHS.has(normal) || RELATIVE_TIMES.has(normal);
const says = ({ complement }: Proposition, ...wanted: string[]) =>
  complement.some(({ normal }) => wanted.includes(normal));
const holdsNow = ({ tense, complement }: Proposition) =>
  tense === "present" ||
  (tense === "perfect" && complement.some(({ normal }) => normal === "since" || normal === "for"));
/** "I moved to Leeds when I was six" says nothing about now. */
const hasJustHappened = ({ tense, complement }: Proposition) =>
  tense !== "present" && !hasAny(complement, RESTRICTORS);

const nameIn = (words: readonly Word[]): string[] =>
  takeWhile(leadingPhrase(words), (word) => !isTime(word))
    .filter(({ isName }) => isName)
    .map(({ normal }) => normal);

/** Each place that is named, as in "Bergen, Norway". Well-known ones need no capital. */
function placesIn(words: readonly Word[]): string[] {
  const plain = takeWhile(
    words,
    (word) => !isTime(word) && !["from", "with", "for", "near"].includes(word.normal),
  );
  const runs = plain
    .map((word) => (word.isName || isTopical(word) || word.normal === "new" ? word.text : "|"))
    .join(" ");
  return runs.split("|").flatMap((run) => {
    const place = run.trim().toLowerCase();
    if (LIES_IN.has(place) || REGIONS.has(place)) return [place];
    const name = (run.match(/\p{Lu}\S*/gu) ?? []).join(" ").toLowerCase();
    return PLACE_ALIASES.get(name || place) ?? (name || []);
  });
}

function residenceIn(proposition: Proposition) {
  const { verb, complement } = proposition;
  const isLiving =
    verb === "live" || (verb === BE && says(proposition, "based")) || verb === "base";
  if (isLiving && (holdsNow(proposition) || verb === "base"))
    return { words: after(complement, "in", "on", "at") };
  const movesSomething =
    complement[0] !== undefined && ["DET", "PRON", "NOUN"].includes(complement[0].tag);
  if (MOVING.has(verb) && hasJustHappened(proposition) && !movesSomething)
    return { words: after(complement, "to", "into", "in"), isChange: true };
  return undefined;
}

const home: Reader = (proposition) => {
  const { words = [], ...change } = residenceIn(proposition) ?? {};
  // "I moved to Linux" is not a change of address.
  const value = placesIn(words).filter((place) => !KINDS.has(termOf(place)));
  return { name: "home", value, isPlace: true, ...change };
};

const dwelling: Reader = (proposition) => {
  const { words = [], ...change } = residenceIn(proposition) ?? {};
  const value = termsOf(leadingPhrase(words)).filter((term) => DWELLINGS.has(term));
  return { name: "kind of home", value, nature: "loose", ...change };
};

const origin: Reader = (proposition) => {
  const { verb, complement, subject } = proposition;
  const fixed = { nature: "fixed", isPlace: true } as const;
  if (proposition.words.some(({ normal }) => normal === "born"))
    return { name: "birthplace", value: placesIn(after(complement, "in")), ...fixed };
  if (verb !== BE || complement[0]?.normal !== "from" || subject.kind === "thing") return undefined;
  return { name: "place of origin", value: placesIn(complement.slice(1)), ...fixed };
};

const employer: Reader = (proposition) => {
  const { verb, complement, topics } = proposition;
  const named = nameIn(after(complement, "at", "for"));
  const hasJob = [...topics].some((term) => OCCUPATIONS.has(term) || term === termOf("employed"));
  if (holdsNow(proposition) && (verb === "work" || (verb === BE && hasJob)))
    return { name: "employer", value: named };
  if (!hasJustHappened(proposition)) return undefined;
  const isNewPost =
    [...topics].some((term) => POSTS.has(term)) &&
    ["get", "take", "accept", "land", "begin"].includes(verb);
  if (
    isNewPost ||
    (HIRING.has(verb) && (complement[0]?.normal === "at" || says(proposition, "as")))
  )
    return {
      name: "employer",
      value: named.length > 0 ? named : nameIn(complement),
      isChange: true,
    };
  // What someone "joined" may be a club.
  const joined = verb === "join" && complement[0]?.isName ? nameIn(complement) : [];
  return { name: "employer", value: joined, nature: "loose", isChange: false };
};

const occupation: Reader = (proposition) => {
  const { verb, complement } = proposition;
  if (!holdsNow(proposition)) return undefined;
  if (verb === "work")
    return { name: "job", value: termsOf(leadingPhrase(after(complement, "as"))).slice(-1) };
  const jobs =
    verb === BE ? termsOf(leadingPhrase(complement)).filter((term) => OCCUPATIONS.has(term)) : [];
  return { name: "job", value: jobs, nature: "loose" };
};

const age: Reader = ({ verb, complement, tense, subject }) => {
  const [number, next, then] = complement.filter(
    ({ tag, normal }) => tag !== "ADV" && tag !== "DET" && normal !== "-",
  );
  if (verb !== BE || tense !== "present" || !number || !/^\d\d?$/.test(number.term))
    return undefined;
  const isBare =
    (!next || next.tag === "PUNCT" || next.tag === "CCONJ" || isTime(next)) &&
    subject.kind !== "thing";
  return isBare || (next?.term === "year" && then?.normal === "old")
    ? { name: "age", value: [number.term] }
    : undefined;
};

const ownName: Reader = ({ verb, complement, subject, tense }) => {
  if (tense !== "present") return undefined;
  if (verb === "call" && complement[0]?.normal === "me")
    return { owner: THE_SPEAKER, name: "preferred name", value: nameIn(complement.slice(1)) };
  if (verb === BE && subject.kind === "theirs" && subject.terms.at(-1) === "name") {
    const terms = subject.terms.slice(0, -1);
    const owner = terms.length > 0 ? { ...subject, terms } : THE_SPEAKER;
    return {
      owner,
      name: "name",
      value: termsOf(leadingPhrase(complement)),
      nature: owner === THE_SPEAKER ? "changing" : "loose",
    };
  }
  const value = verb === BE ? termsOf(leadingPhrase(after(complement, "called", "named"))) : [];
  return { name: "name", value, nature: "loose" };
};

const favourite: Reader = (proposition) => {
  const { verb, subject, complement, words, tense } = proposition;
  if (tense !== "present") return undefined;
  const isRanked =
    words.some(({ term }) => term === LIKE) &&
    words.some(({ normal }) => normal === "best" || normal === "most");
  const at = words.findIndex(({ term }) => term === FAVOURITE);
  if (at < 0 ? !isRanked : verb !== BE || says(proposition, "one", "among")) return undefined;
  const rest = words.filter(
    (word) =>
      (isTopical(word) || isNumber(word)) && ![FAVOURITE, LIKE, "best", "user"].includes(word.term),
  );
  const stated =
    at < 0
      ? []
      : takeWhile(words.slice(at + 1), ({ tag, normal }) => tag !== "AUX" && normal !== ",").filter(
          isTopical,
        );
  const implied = termsOf(rest)
    .flatMap((term) => KINDS.get(term) ?? [])
    .slice(0, 1)
    .map(termOf);
  const kind = stated.length > 0 ? termsOf(stated) : implied;
  if (kind.length === 0) return undefined;
  const whose = subject.terms.includes(FAVOURITE)
    ? subject.terms.slice(0, subject.terms.indexOf(FAVOURITE))
    : [];
  const isOwn =
    at < 0
      ? words.some(({ normal }) => normal === "i") || subject.kind === "speaker"
      : whose.length === 0 &&
        !(subject.kind === "named" && subject.terms.length > 0) &&
        !complement.some(({ normal }) => ["'s", "his", "her", "their", "your"].includes(normal));
  const value = termsOf(rest).filter((term) => !kind.includes(term) && !whose.includes(term));
  const owner = isOwn
    ? THE_SPEAKER
    : { ...subject, terms: subject.terms.includes(FAVOURITE) ? whose : subject.terms };
  return { owner, name: `favourite ${kind.join(" ")}`, value };
};

/** "My dentist is Dr Rao." A description, as in "my dentist is kind", is not a value. */
const possession: Reader = (proposition) => {
  const { verb, subject, complement } = proposition;
  const head = subject.terms.at(-1) ?? "";
  const isChanged = SWITCHING.has(verb) && hasJustHappened(proposition);
  if (
    subject.kind !== "theirs" ||
    subject.name ||
    head === "name" ||
    subject.terms.includes(FAVOURITE)
  )
    return undefined;
  if (!isChanged && !(verb === BE && holdsNow(proposition))) return undefined;
  const isFixed = subject.terms.some((term) => FIXED.has(term));
  const given = isChanged ? after(complement, "to") : complement;
  const isIdentifier = (word: Word) =>
    word.isName || isNumber(word) || word.tag === "EMAIL" || /[@\d]/.test(word.text);
  const direct = isFixed ? given : takeWhile(given, ({ tag }) => tag !== "ADP" && tag !== "VERB");
  if (!isFixed && (!SINGLE_VALUED.has(head) || age(proposition))) return undefined;
  const value = direct
    .filter(isIdentifier)
    .map(({ term }) => term.replace(/(?<=\d)(?:st|nd|rd|th)$/, ""));
  return { name: "value", value, nature: isFixed ? "fixed" : "changing" };
};

const states = Object.entries(STATES).map(([name, values]): Reader => (proposition) => {
  if (proposition.verb !== BE || !holdsNow(proposition)) return undefined;
  const head = leadingPhrase(proposition.complement).at(-1)?.term ?? "";
  const value = values.get(head);
  return value
    ? { name, value: [value], nature: name === "handedness" ? "fixed" : "changing" }
    : undefined;
});

const READERS = [
  home,
  dwelling,
  origin,
  employer,
  occupation,
  age,
  ownName,
  favourite,
  possession,
  ...states,
];
