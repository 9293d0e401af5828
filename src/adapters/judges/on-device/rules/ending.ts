import { termOf } from "../lexicon/terms.ts";
import { KINDS, POSTS } from "../lexicon/things.ts";
import { HAVE, HOLDING, INVOLVED, LEAVING } from "../lexicon/verbs.ts";
import type { Assertion } from "../reading/statement.ts";
import { isSameSubject } from "../reading/subject.ts";
import {
  after,
  has,
  hasTerm,
  headsOf,
  isNumber,
  isTime,
  leadingPhrase,
  takeWhile,
  topicsOf,
  type Word,
} from "../reading/words.ts";
import { widened } from "./denial.ts";
import { areEqual, missing, update, type Rule } from "./rule.ts";

/** "I sold my car", "I gave up coffee", "I used to live in Oslo", "my cat died". */
export const ending: Rule = (was, now) => {
  if (was.isNegated || was.tense !== "present") return undefined;
  const isOver =
    isFormer(was, now) || (now.verb === INVOLVED && (hasDied(was, now) || isGivenUp(was, now)));
  return isOver ? update("The later one says that it has ended.") : undefined;
};

const isFormer = (was: Assertion, now: Assertion): boolean =>
  now.tense === "past" &&
  now.isChange &&
  has(now.words, "used") &&
  !now.isNegated &&
  was.verb === now.verb &&
  isSameSubject(was.subject, now.subject) &&
  areEqual(was.topics, now.topics);

function hasDied(was: Assertion, { subject, words }: Assertion): boolean {
  const isNamed =
    !subject.name || has(was.words, subject.name) || !was.complement.some(({ isName }) => isName);
  return (
    has(words, "died") &&
    subject.kind === "theirs" &&
    was.subject.kind === "speaker" &&
    was.verb === HAVE &&
    isNamed &&
    holds(was, subject.terms)
  );
}

function isGivenUp(was: Assertion, now: Assertion): boolean {
  const { complement, words } = now;
  if (!isSameSubject(was.subject, now.subject) || has(complement.slice(0, 1), "a", "an", "some"))
    return false;
  // "I left my car at the airport" and "I left Oslo this morning" end nothing.
  const isAnErrand =
    after(complement, "at", "with", "on").length > 0 ||
    (has(complement, "early", "late", "in") &&
      !complement.some(isTime) &&
      !complement.some(isNumber));
  if (hasTerm(words, LEAVING) && (isAnErrand || (was.verb !== "work" && !isEmployment(was))))
    return false;

  const ended = [...topicsOf(takeWhile(objectOf(complement), (word) => !isTime(word)))];
  if (isEmployment(was) && ended.length === 1 && POSTS.has(ended[0]!)) {
    const firm = topicsOf(leadingPhrase(after(complement, "at")));
    return missing(firm, was.topics).length === 0;
  }
  const employer = was.attributes.find(({ name }) => name === "employer")?.value;
  return (
    (HOLDING.has(was.verb) && holds(was, ended)) ||
    (employer !== undefined && employer.join() === ended.join())
  );
}

const isEmployment = ({ attributes }: Assertion): boolean =>
  attributes.some(({ name }) => name === "employer");

const objectOf = (complement: readonly Word[]): readonly Word[] =>
  leadingPhrase(complement[0]?.tag === "ADP" ? complement.slice(1) : complement);

/** Whether the assertion's object is that thing, and only one of it. */
function holds({ verb, complement }: Assertion, thing: readonly string[]): boolean {
  const object = objectOf(complement);
  const isSeveral =
    object.some((word) => isNumber(word) && word.term !== "1") ||
    (verb === HAVE && object.some(({ tag, normal, lemma }) => tag === "NOUN" && normal !== lemma));
  const heads = headsOf(object).flatMap((term) => [term, termOf(KINDS.get(term) ?? term)]);
  const terms = new Set([verb, ...topicsOf(object), ...heads]);
  return (
    !isSeveral &&
    thing.length > 0 &&
    missing(thing, widened(terms)).length === 0 &&
    widened([verb, ...heads]).has(thing.at(-1)!)
  );
}
