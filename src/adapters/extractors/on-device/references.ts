/** Makes a statement stand alone: pronouns are replaced where just one thing fits them. */
import { antecedentOf } from "./antecedents.ts";
import { isCompanion, isSpecific, isTime } from "./evidence.ts";
import {
  headOf,
  isExtraposed,
  nounPhrase,
  parse,
  subjectEnd,
  tenseOf,
  type Statement,
} from "./grammar/statement.ts";
import {
  hasAny,
  isIn,
  isNoun,
  isPlural,
  supplied,
  type Word,
  type Words,
} from "./grammar/words.ts";
import {
  ANAPHORS,
  ARTICLES,
  LISTENER,
  POINTERS,
  SPEAKERS_OWN,
  VAGUE,
} from "./lexicon/function-words.ts";
import { COMPANIONS, FAVOURITES, MEN, WOMEN } from "./lexicon/topics.ts";
import { EXPERIENCING, LIGHT, MOVING } from "./lexicon/verbs.ts";

/** What a pronoun could point back to. */
export interface Mentions {
  /** The user's people and pets, as the user would name them. */
  readonly people: readonly Words[];
  /** What the clause just before was about. */
  readonly topic?: Words | undefined;
  /** Whether the topic was asked about, which makes it the likely subject too. */
  readonly isAnswer?: boolean;
  /** The clauses before, nearest first. They are read only if nothing above fits. */
  readonly earlier?: (() => readonly Words[]) | undefined;
}

export function peopleIn(words: Words): Words[] {
  return words.flatMap((word, i) => {
    const isOwned =
      isIn(SPEAKERS_OWN, word) ||
      (isIn(ARTICLES, word) && /^(?:have|got|adopted)$/.test(words[i - 1]?.normal ?? ""));
    const phrase = isOwned ? [supplied("my", "PRON"), ...nounPhrase(words.slice(i)).slice(1)] : [];
    const head = phrase.findLastIndex((other) => isIn(COMPANIONS, other));
    if (head < 0) return [];
    return [phrase.slice(0, head + (phrase[head + 1]?.tag === "PROPN" ? 2 : 1))];
  });
}

/** The one thing of the user's that the words name. */
export function soleBelongingIn(words: Words): Words | undefined {
  const owned = words.flatMap((word, i) =>
    isIn(SPEAKERS_OWN, word) ? [nounPhrase(words.slice(i))] : [],
  );
  return owned.length === 1 && owned[0]!.length > 0 ? owned[0] : undefined;
}

/** What a passing remark leaves in the air: "Jazz" in "Jazz is great". */
export function topicOfRemark(words: Words): Words | undefined {
  const subject = parse(words)?.subject ?? [];
  const isThing =
    subject.length > 0 &&
    nounPhrase(subject).length === subject.length &&
    !hasAny(subject, VAGUE) &&
    !hasAny(subject, LISTENER);
  if (!isThing) return soleBelongingIn(words);
  return subject.map((word) => (word.tag === "PROPN" ? word : { ...word, text: word.normal }));
}

/** The object of a statement, where it has only one. */
export function topicOf({ verb, complement }: Statement): Words | undefined {
  const start = complement[0]?.tag === "ADP" ? 1 : 0;
  const named = nounPhrase(complement.slice(start));
  const head = named.at(-1);
  const model = complement[start + named.length];
  const object = head?.tag === "PROPN" && model?.tag === "NUM" ? [...named, model] : named;
  if (!head || verb.lemma === "be" || isIn(VAGUE, head) || isTime(head)) return undefined;
  if (/^(?:and|or|of|,)$/.test(complement[start + object.length]?.normal ?? "")) return undefined;
  return isIn(ARTICLES, object[0]) ? [supplied("the", "DET"), ...object.slice(1)] : object;
}

/** The statement with its pronouns replaced, or nothing if it leans on something unknown. */
export function standingAlone(statement: Statement, mentions: Mentions): Statement | undefined {
  const words: Word[] = [];
  for (const [i, word] of statement.words.entries()) {
    if (isIndefiniteThis(statement, i)) {
      words.push(supplied(/^[aeiou]/.test(statement.words[i + 1]!.normal) ? "an" : "a", "DET"));
      continue;
    }
    const isExplained = words.some(
      (earlier) => isNoun(earlier) && !isTime(earlier) && !isIn(VAGUE, earlier),
    );
    if (
      pointsOutside(statement.words, i) &&
      !(
        isExplained &&
        (word.normal === "here" || (word.normal === "that" && !isNoun(statement.words[i + 1])))
      )
    )
      return undefined;
    if (
      word.normal === "ones" &&
      !isExplained &&
      mentions.topic &&
      isPlural(mentions.topic.at(-1)!)
    ) {
      words.push(supplied(mentions.topic.at(-1)!.text, "NOUN"));
      continue;
    }
    if (
      !ANAPHORS.has(word.normal) ||
      isEmptyIt(statement.words, i) ||
      word.text === "IT" ||
      (word === statement.subject[0] && isExtraposed(statement)) ||
      isExplained
    ) {
      const followsName = words.at(-1) !== statement.words[i - 1] && word.tag === "AUX";
      words.push(followsName ? { ...word, text: word.normal, spaceBefore: " " } : word);
      continue;
    }
    const referent = referentOf(word, statement, mentions) ?? recalled(word, statement, mentions);
    if (!referent) return undefined;
    words.push(...referent.map((part, j) => (j === 0 ? { ...part, spaceBefore: " " } : part)));
  }
  return parse(words);
}

function referentOf(
  pronoun: Word,
  statement: Statement,
  { people, topic, isAnswer }: Mentions,
): Words | undefined {
  const following = statement.words.slice(statement.words.indexOf(pronoun) + 1);
  const [next] = following;
  if (/^(?:he|him|his|she|her)$/.test(pronoun.normal)) {
    const otherSex = /^h[ei][ms]?$/.test(pronoun.normal) ? WOMEN : MEN;
    const person = theOnly(
      people.filter((one) => !hasAny(one, otherSex) && !isPlural(headOf(one)!)),
    );
    if (!person) return undefined;
    const owns =
      pronoun.normal === "his" ||
      (pronoun.normal === "her" && nounPhrase(following).length > 0 && next?.tag !== "DET");
    return owns ? [...person, { ...supplied("'s", "PART"), spaceBefore: "" }] : person;
  }
  // A brand does not show whether it is plural.
  const isBrand =
    pronoun.normal === "them" &&
    isIn(SPEAKERS_OWN, topic?.[0]) &&
    topic?.at(-1)!.tag === "PROPN" &&
    !isCompanion(topic);
  if (/^the[ym]$/.test(pronoun.normal) && !isBrand && !(topic && isPlural(topic.at(-1)!))) {
    return theOnly(people.filter((person) => isPlural(headOf(person)!)));
  }
  if (!topic) return undefined;
  if (pronoun.normal === "there") {
    return topic.every(({ tag }) => tag === "PROPN") &&
      /^(?:live|grow|stay)$/.test(statement.verb.lemma)
      ? [supplied("in", "ADP"), ...topic]
      : undefined;
  }

  if (
    (!isBrand && isPlural(topic.at(-1)!) !== /^the[ym]$/.test(pronoun.normal)) ||
    /^(?:its|their)$/.test(pronoun.normal)
  )
    return undefined;
  if (statement.subject.includes(pronoun)) {
    const isPlain =
      pronoun.normal === "they" ||
      (isAnswer && statement.complement.some(isSpecific)) ||
      (hasAny(statement.complement, SPEAKERS_OWN) && hasAny(statement.complement, FAVOURITES)) ||
      (statement.verb.lemma !== "be" &&
        !statement.complement.some(({ normal }) => /^(?:that|when|how)$/.test(normal)));
    return isCompanion(topic) || isPlain ? topic : undefined;
  }
  // "I made it", "I find it hard" and "I love it when…" point at nothing.
  const isDummy =
    (pronoun.normal === "it" && isIn(LIGHT, statement.verb)) ||
    next?.tag === "ADJ" ||
    /^(?:when|that|to|if|here)$/.test(next?.normal ?? "");
  return isDummy ? undefined : topic;
}

function recalled(
  pronoun: Word,
  statement: Statement,
  { earlier, people }: Mentions,
): Words | undefined {
  const { words, subject, verb } = statement;
  const next = words[words.indexOf(pronoun) + 1];
  const isSubject = subject.includes(pronoun);
  const isPerson = /^(?:he|him|she|her|his)$/.test(pronoun.normal);
  const isDoubtful =
    /^(?:its|their)$/.test(pronoun.normal) ||
    (isPerson && people.length > 0) ||
    (pronoun.normal === "there" && (isSubject || next?.tag === "AUX")) ||
    (pronoun.normal === "it" && (isIn(LIGHT, verb) || /ADJ|SCONJ|PART/.test(next?.tag ?? "")));
  const named = earlier && !isDoubtful ? antecedentOf(pronoun.normal, earlier()) : undefined;
  if (!named) return undefined;
  // "They" is often people at large, unless the user's own were just named.
  if (pronoun.normal === "they" && !isIn(SPEAKERS_OWN, named[0]) && verb.lemma !== "be")
    return undefined;
  if (pronoun.normal === "them" && next?.normal === "all") return undefined;
  if (pronoun.normal === "there") {
    const previous = words[words.indexOf(pronoun) - 1]!;
    if (previous.tag === "ADP" || previous.lemma === "visit") return named;
    const isMotion = hasAny(words, MOVING) || previous.normal === "been";
    return [supplied(isMotion ? "to" : "in", "ADP"), ...named];
  }
  const owns =
    pronoun.normal === "his" || (pronoun.normal === "her" && /NOUN|ADJ/.test(next?.tag ?? ""));
  return owns ? [...named, { ...supplied("'s", "PART"), spaceBefore: "" }] : named;
}

/** In a story, "I met this great baker" means "a great baker". */
function isIndefiniteThis(statement: Statement, i: number): boolean {
  const { words, verb, complement } = statement;
  const phrase = nounPhrase(complement);
  return (
    words[i]!.normal === "this" &&
    words[i] === complement[0] &&
    tenseOf(statement) === "past" &&
    isIn(EXPERIENCING, verb) &&
    phrase.length > 1 &&
    !phrase.some(isTime) &&
    complement[phrase.length]?.tag === "ADP"
  );
}

/** "When it rains", "when it comes to", "I find it hard to": it stands for nothing. */
function isEmptyIt(words: Words, i: number): boolean {
  const next = words
    .slice(i, i + 3)
    .map(({ normal }) => normal)
    .join(" ");
  return (
    /^it (?:rains|snows|comes to)\b/.test(next) ||
    (i > 0 &&
      !words.some(({ normal }, j) => j < i && normal === "it") &&
      /^it (?:when\b|\w+ to$)/.test(next) &&
      /ADJ|ADV|SCONJ/.test(words[i + 1]!.tag))
  );
}

const theOnly = (people: readonly Words[]) =>
  new Set(people.map((person) => headOf(person)!.normal)).size === 1 ? people[0] : undefined;

/** "This", "those" and "here", unless they name a time or open a clause. */
function pointsOutside(words: Words, i: number): boolean {
  const [previous, word, next] = [words[i - 1], words[i]!, words[i + 1]];
  if (!POINTERS.has(word.normal) || isTime(next) || /^(?:past|coming|as)$/.test(next?.normal ?? ""))
    return false;
  // "I read this book called Emma" introduces the book.
  if (
    word.normal === "this" &&
    /^(?:called|named|who)$/.test(words[i + nounPhrase(words.slice(i)).length]?.normal ?? "")
  )
    return false;
  if (word.normal === "here")
    return previous?.lemma !== "live" && !words.some(({ tag }) => tag === "PROPN");
  // "Not that picky" is a degree.
  if (word.normal === "that" && previous?.normal === "not" && next?.tag === "ADJ") return false;
  if (word.normal !== "that") return true;
  const opensClause =
    next !== undefined &&
    previous?.tag !== "ADP" &&
    (isNoun(previous)
      ? next.tag !== "NOUN"
      : /PRON|NUM/.test(next.tag) || subjectEnd(words, i + 1) !== undefined);
  return !opensClause && !/^(?:much|often)$/.test(next?.normal ?? "");
}
