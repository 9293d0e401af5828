import {
  AUXILIARIES,
  POINTERS,
  SPEAKER,
  SPEAKERS_OWN,
  SUBJECT_PRONOUNS,
  THIRD_PERSON,
} from "../lexicon/grammar.ts";
import { COMPANIONS, ONE_OF_MANY } from "../lexicon/things.ts";
import { FAVOURITE, LIKE } from "../lexicon/verbs.ts";
import { has, hasAny, isTopical, termsOf, type Word } from "./words.ts";

export interface Subject {
  /** `theirs` is someone or something of the speaker's; `listener` is who an instruction is for. */
  readonly kind: "speaker" | "theirs" | "named" | "listener" | "thing" | "unknown";
  /** The terms of the phrase, without the name: "sister" in "my sister Ana". */
  readonly terms: readonly string[];
  readonly name?: string | undefined;
}

export const THE_SPEAKER: Subject = { kind: "speaker", terms: [] };
const THE_LISTENER: Subject = { kind: "listener", terms: [] };
export const UNKNOWN: Subject = { kind: "unknown", terms: [] };

/** Who a clause is about, from the words before its verb and the subject of the clause before. */
export function subjectOf(
  words: readonly Word[],
  verb: Word | undefined,
  previous?: Subject,
): Subject {
  const last = words.findLast(({ normal }) => SUBJECT_PRONOUNS.has(normal) || normal === "user");
  const isOwned = hasAny(words, SPEAKERS_OWN) || words.some(isUsersPossessive);
  if (last && SPEAKER.has(last.normal) && !(last.normal === "user" && isOwned)) return THE_SPEAKER;
  if (last?.normal === "you") return THE_LISTENER;
  if (last && THIRD_PERSON.has(last.normal)) {
    if (!previous) return { kind: "named", terms: [], name: last.normal };
    return previous.kind === "speaker" ? UNKNOWN : previous;
  }

  const phrase = words.filter(
    (word) =>
      word.normal !== "user" && word.tag !== "ADV" && (isTopical(word) || word.normal === "other"),
  );
  if (phrase.length > 0) return described(phrase, isOwned, has(words, "'s"));
  if (hasAny(words, POINTERS)) return UNKNOWN;
  return previous ?? (verb && isImperative(verb) ? THE_LISTENER : THE_SPEAKER);
}

const isUsersPossessive = ({ normal }: Word, i: number, words: readonly Word[]): boolean =>
  normal === "user" && words[i + 1]?.normal === "'s";

const isImperative = ({ normal, lemma, term }: Word): boolean =>
  normal === lemma &&
  !normal.endsWith("s") &&
  term !== LIKE &&
  (normal === "do" || !AUXILIARIES.has(normal));

function described(phrase: readonly Word[], isOwned: boolean, isPossessive: boolean): Subject {
  const common = phrase.filter(({ isName }) => !isName);
  const name = phrase.find(({ isName }) => isName)?.normal;
  if (isOwned || phrase[0]!.term === FAVOURITE) {
    const namesSomeone = isSomeone(common.at(-1)?.term) && phrase.at(-1)!.isName;
    return namesSomeone
      ? { kind: "theirs", terms: termsOf(common), name }
      : { kind: "theirs", terms: termsOf(phrase) };
  }
  if (name && (common.length === 0 || isPossessive)) {
    const fullName = phrase.filter(({ isName }) => isName).map(({ normal }) => normal);
    return { kind: "named", terms: termsOf(common), name: fullName.join(" ") };
  }
  return { kind: "thing", terms: termsOf(phrase) };
}

const isSomeone = (term = ""): boolean => COMPANIONS.has(term) || ONE_OF_MANY.has(term);

export function isSameSubject(a: Subject, b: Subject): boolean {
  if (a.kind === "unknown" || b.kind === "unknown") return false;
  if (a.name && b.name && a.name !== b.name) return false;
  if (a.kind !== b.kind) {
    // "Ana" is "my sister Ana".
    const named = [a, b].find(({ kind }) => kind === "named");
    return named?.terms.length === 0 && a.name === b.name;
  }
  if (a.terms.join() !== b.terms.join()) return false;
  return !ONE_OF_MANY.has(a.terms[0] ?? "") || (a.name !== undefined && a.name === b.name);
}

/** "My son" and "my son Leo" may be two sons. */
export const mayBeDifferentPeople = (a: Subject, b: Subject): boolean =>
  [a, b].every(({ kind, terms }) => kind === "theirs" && isSomeone(terms.at(-1))) &&
  !a.name !== !b.name;
