/** Facts that a clause takes for granted, whatever it goes on to say or ask. */
import { wordSet } from "../../../domain/wording/word-lists.ts";
import { isTime } from "./evidence.ts";
import { nounPhrase } from "./grammar/statement.ts";
import { hasAny, isIn, isPlural, textOf, type Word, type Words } from "./grammar/words.ts";
import { SPEAKERS_OWN } from "./lexicon/function-words.ts";
import { COMPANIONS, POSSESSIONS, RESTRICTIONS } from "./lexicon/topics.ts";
import type { Register } from "./register.ts";

/** After "as a", these name nobody's role in life. */
const NOT_ROLES = wordSet(`result rule start example aside reminder bonus test joke matter side
  follow-up user customer admin child kid teenager teen boy girl alternative exercise experiment note`);

/** Nearly everybody has these. */
const UNREMARKABLE =
  wordSet(`mother mom mum mommy father dad parent family friend neighbour neighbor
  boss manager colleague coworker co-worker doctor dentist grandmother grandma grandfather grandpa
  grandparent buddy youngest eldest oldest ex laptop`);

const UNCOUNTED = wordSet("diabetes asthma dyslexia adhd anxiety depression");

/** Everybody has a job, but not a new one or a construction job. */
const isTelling = ({ tag, normal }: Word) =>
  (tag === "NOUN" && !/^(?:dream|day|ideal)$/.test(normal)) || normal === "new";

export function presupposedBy(words: Words, register: Register): string[] {
  return [
    ...roleIn(words),
    ...words.flatMap((word, i) =>
      isIn(SPEAKERS_OWN, word) ? belongingIn(words.slice(i), register) : [],
    ),
  ];
}

/** "As a nurse, what should I…" */
function roleIn(words: Words): string[] {
  if (words[0]?.normal !== "as" || !/^an?$/.test(words[1]?.normal ?? "")) return [];
  const role = nounPhrase(words.slice(1));
  return role.length === 0 || hasAny(role, NOT_ROLES) ? [] : [`I am ${textOf(role)}`];
}

function having(thing: Words): string {
  const [text, head] = [textOf(thing), thing.at(-1)!];
  if (isPlural(head) || isIn(UNCOUNTED, head)) return `I have ${text}`;
  return `I have ${/^(?:[aeiou8]|1[18]\D)/i.test(text) ? "an" : "a"} ${text}`;
}

/** "my dog Rex", "my 6-year-old son", "my nut allergy" */
function belongingIn(words: Words, register: Register): string[] {
  const phrase = nounPhrase(words);
  const role =
    words[phrase.length]?.normal === "as" ? nounPhrase(words.slice(phrase.length + 1)) : [];
  if (
    role.length > 0 &&
    /^(?:job|work)$/.test(phrase.at(-1)?.normal ?? "") &&
    register === "personal"
  )
    return [`I work as ${textOf(role)}`];
  const at = phrase.findIndex(
    (word) =>
      word.tag === "NOUN" && [COMPANIONS, RESTRICTIONS, POSSESSIONS].some((set) => isIn(set, word)),
  );
  const head = phrase[at];

  if (
    !head ||
    phrase.slice(0, at).some(({ normal }) => normal === "'s") ||
    phrase[at + 1]?.tag === "NOUN"
  )
    return [];
  const described = textOf(phrase.slice(1, at + 1));
  const name =
    words[
      words[at + 1]?.normal === "," && !/^[\p{L}]/u.test(words[at + 3]?.text ?? "")
        ? at + 2
        : at + 1
    ];
  if (
    name?.tag === "PROPN" &&
    isIn(COMPANIONS, head) &&
    !isPlural(head) &&
    /^\p{Lu}\p{Ll}+$/u.test(name.text) &&
    !isTime(name)
  )
    return [`${name.text} is my ${described}`];
  const isWorthSaying =
    /-old\b|allergy|intolerance/.test(described) ||
    (register === "neutral" && isIn(COMPANIONS, head) && !isIn(UNREMARKABLE, head)) ||
    (register === "personal" && (!isIn(UNREMARKABLE, head) || phrase.slice(1, at).some(isTelling)));
  const modifiers = phrase
    .slice(1, at)
    .filter((word) => word.tag !== "ADJ" || word.normal.endsWith("-old") || isTelling(word));
  return isWorthSaying ? [having([...modifiers, head])] : [];
}
