import {
  CLOSERS,
  FORGET,
  FRAMES,
  FURTHER_REQUEST,
  OPENERS,
  POLITE_REQUEST,
  REMEMBER,
} from "../lexicon/cues.ts";
import {
  AUXILIARIES,
  COORDINATORS,
  NEGATIONS,
  QUESTION_WORDS,
  SPEAKER,
  SPEAKERS_OWN,
  SUBJECT_PRONOUNS,
  SUBORDINATORS,
  TIME_OPENERS,
  VAGUE,
  EMBEDDING,
} from "../lexicon/function-words.ts";
import { COMMANDS, EVERYDAY, REPORTING } from "../lexicon/verbs.ts";
import { isGerund, isPastForm, parse, subjectEnd, tenseOf } from "./statement.ts";
import { isAdverb } from "./tagging.ts";
import {
  after,
  hasAny,
  isIn,
  isNoun,
  isPunctuation,
  isVerb,
  opensWith,
  phraseLength,
  supplied,
  trimmed,
  type Word,
  type Words,
} from "./words.ts";

export interface Clause {
  /** Without the discourse markers around it. */
  readonly words: Words;
  readonly mood: "statement" | "question" | "command";
  /** The word that joined it to the clause before. */
  readonly link: string | undefined;
}

/** Cuts a sentence wherever a new clause starts that could stand alone. */
export function clausesOf(sentence: Words): Clause[] {
  const clauses: Clause[] = [];
  let open: Words = [];
  let link: string | undefined;
  const close = (isLast: boolean) => {
    const words = withoutMarkers(open);
    const isAsked = isLast && sentence.at(-1)!.text.includes("?");
    const isRelative =
      !isAsked &&
      clauses.length > 0 &&
      /^(?:which|who)$/.test(words[0]?.normal ?? "") &&
      clauses.at(-1)!.mood === "statement" &&
      isVerb(words.slice(1).find((word) => !isAdverb(word)));
    if (words.length > 0)
      clauses.push({
        words,
        mood: isRelative ? "statement" : moodOf(words, isAsked, clauses),
        link,
      });
  };

  for (const [i, word] of sentence.entries()) {
    const isJoint =
      isPunctuation(word) || COORDINATORS.has(word.normal) || /^(?:which|who)$/.test(word.normal);
    const carried = isJoint ? nextClauseOpening(open, sentence.slice(i)) : undefined;
    if (carried) {
      close(false);
      [open, link] = [carried, word.normal];
    } else if (
      runsIntoQuestion(open, sentence.slice(i)) ||
      runsIntoStatement(open, sentence.slice(i))
    ) {
      close(false);
      [open, link] = [[word], undefined];
    } else {
      open = [...open, word];
    }
  }
  close(true);
  return clauses;
}

/** If a clause starts after the joint that `rest` opens with: the words that it borrows, often none. */
function nextClauseOpening(open: Words, rest: Words): Words | undefined {
  const joint = rest[0]!.normal;
  const current = withoutMarkers(open);
  const next = withoutOpeners(rest.slice(1));
  if (next.length === 0) return undefined;
  if (joint === ";") return [];
  if (/^(?:which|who)$/.test(joint))
    return open.at(-1)?.normal === "," ? [supplied(joint, "PRON")] : undefined;
  if (joint === "and" && isFurtherRequest(current, next)) return [];

  const statement = parse(current);
  if (
    isIn(SUBORDINATORS, current[0]) &&
    !statement &&
    !current.some(({ normal }) => normal === ",")
  )
    return undefined;
  // What somebody says runs to the end of the sentence.
  if (
    statement &&
    isIn(REPORTING, statement.verb) &&
    !isIn(SPEAKER, statement.subject[0]) &&
    !isQuestion(next)
  )
    return undefined;
  if (statement && sharesSubject(statement.words, joint, next)) return statement.subject;
  if (
    isQuestion(next) ||
    (isCommand(next) && (isPunctuation(rest[0]) || joint === "so" || rest[1]?.normal === "please"))
  )
    return [];
  if (!statement && !current.some(isVerb)) {
    // "In May, I…", "Tom and I…" and "My sister, Anna, …" are each one clause.
    const leadsIn =
      joint === ","
        ? isAdverbial(current) || isIn(SPEAKERS_OWN, current[0])
        : joint === "and" && !isPunctuation(open.at(-1));
    return !leadsIn && startsStatement(next, true) ? [] : undefined;
  }

  const saysWhen =
    joint === "since" &&
    statement &&
    tenseOf(statement) === "perfect" &&
    !isPunctuation(open.at(-1));
  const compares = joint === "as" && current.slice(-3).some(({ normal }) => normal === "as");
  const isSetOff = isPunctuation(open.at(-1)) || !/^(?:and|,|as|\()$/.test(joint);
  return !saysWhen && !compares && startsStatement(next, isSetOff) ? [] : undefined;
}

/** "Forget that I ski and forget that I skate" asks twice. */
function isFurtherRequest(current: Words, next: Words): boolean {
  const request = after(current, POLITE_REQUEST) ?? current;
  return opensWith(request, FORGET)
    ? opensWith(next, FORGET) || opensWith(next, FURTHER_REQUEST)
    : opensWith(request, REMEMBER) && opensWith(next, FURTHER_REQUEST);
}

/** After a bare "and" or a comma, a noun may only be continuing a list. */
function startsStatement(words: Words, isSetOff: boolean): boolean {
  const statement = parse(words);
  if (!statement) return false;
  const { fronted, subject } = statement;
  if (isIn(SUBORDINATORS, fronted[0])) return isSetOff;
  if (fronted.at(-1)?.normal === ",") return isAdverbial(fronted);
  if (fronted.length > 0 && !isAdverbial(fronted)) return false;
  if (isIn(SUBJECT_PRONOUNS, subject[0])) return true;
  const isList =
    subject.at(-1)!.normal !== "," &&
    subject.some(({ normal }) => normal === "and" || normal === ",");
  return isSetOff || (!isList && /^(?:my|our|his|her|the|their)$/.test(subject[0]!.normal));
}

const isAdverbial = (words: Words) =>
  (words[0]?.tag === "ADP" && words.length > 1) ||
  (words.length <= 2 && words.every(isAdverb)) ||
  isIn(TIME_OPENERS, words[0]) ||
  words.at(-1)?.normal === "ago";

/** "I live in Bergen and work at Norrvik": the second verb is in the form of the first. */
function sharesSubject(current: Words, joint: string, next: Words): boolean {
  const statement = parse(current)!;
  const at = next.findIndex((word) => !isAdverb(word));
  const [verb, object] = [next[at], next[at + 1]];
  if (!/^(?:and|but|,)$/.test(joint) || !verb || !object || statement.complement.length === 0)
    return false;
  if (isQuestion(next) || isGerund(verb) || object.normal === "me") return false;
  const isEmbedded = statement.complement.some(
    (word, i) =>
      i > 0 &&
      (isIn(SUBJECT_PRONOUNS, word) || isIn(QUESTION_WORDS, word)) &&
      isVerb(statement.complement[i + 1]),
  );
  if (isEmbedded) return false;
  if (verb.normal === "am") return true;
  if (isIn(SPEAKER, statement.subject[0]) && /^(?:is|has|does)$/.test(verb.normal)) return false;
  const hasInfinitive = statement.complement.some(
    (word, i) => word.normal === "to" && isVerb(statement.complement[i + 1]),
  );
  if (hasInfinitive && !isPastForm(verb) && at === 0) return false;
  if (AUXILIARIES.has(verb.normal))
    return statement.subject.length === 1 || verb.normal.endsWith("s");
  if (
    !isVerb(verb) &&
    !(
      EVERYDAY.has(verb.normal.replace(/s$/, "")) &&
      !isNoun(object) &&
      !isPunctuation(object) &&
      object.tag !== "CCONJ"
    )
  )
    return false;
  const tense = tenseOf(statement);
  if (isPastForm(verb))
    return (
      (tense === "past" ||
        (tense === "perfect" &&
          verb.normal.endsWith("ed") &&
          !hasAny(statement.auxiliaries, NEGATIONS))) &&
      statement.verb.lemma !== "be"
    );
  const agrees = verb.normal.endsWith("s") === statement.verb.normal.endsWith("s");
  return (
    agrees &&
    (tense === "present" || tense === "progressive" || at > 0) &&
    (joint !== "," || isIn(EVERYDAY, verb))
  );
}

/** "im vegan what should i cook" */
function runsIntoQuestion(open: Words, rest: Words): boolean {
  const [first, second, third] = rest;
  const isInverted = isIn(QUESTION_WORDS, first)
    ? isIn(AUXILIARIES, second) && /^(?:i|you|we|some)$/.test(third?.normal ?? "")
    : /^(?:can|could|would) you$/.test(`${first?.normal} ${second?.normal}`);
  return isInverted && parse(withoutMarkers(open)) !== undefined;
}

/** "that sounds fun i play chess too", but not "that is the game I play". */
function runsIntoStatement(open: Words, rest: Words): boolean {
  const last = open.at(-1);
  if (!last || !/^(?:i|my)$/.test(rest[0]!.normal) || !endsClause(last, rest[0]!)) return false;
  const mayTakeClause =
    isIn(VAGUE, last) ||
    isIn(EMBEDDING, last) ||
    open.slice(-4).some(({ tag }) => tag === "DET" && isNoun(last));
  const current = parse(withoutOpeners(open));
  return (
    !mayTakeClause &&
    current !== undefined &&
    !isIn(SUBORDINATORS, current.words[0]) &&
    !hasAny(current.words, REPORTING) &&
    parse(rest)?.fronted.length === 0
  );
}

/** An object pronoun or a closing adverb ends one too, though "my" may follow either inside it. */
const endsClause = (last: Word, next: Word) =>
  /ADJ|NOUN|PROPN|INTJ/.test(last.tag) ||
  (next.normal === "i" && /^(?:me|them|it|well|too|though|yet|lol|haha)$/.test(last.normal));

function isQuestion(words: Words): boolean {
  const [first, second] = words;
  // "What a view" exclaims.
  if (first?.normal === "what" && /^an?$/.test(second?.normal ?? "")) return false;
  if (isIn(QUESTION_WORDS, first))
    return first!.normal !== "when" || subjectEnd(words, 1) === undefined;
  if (first?.normal === "any") return true;
  if (!first || !AUXILIARIES.has(first.normal)) return false;
  const subject = second?.normal === "not" ? words[2] : second;
  return (
    isIn(SUBJECT_PRONOUNS, subject) ||
    (!/^(?:have|has|had|am|do|was)$/.test(first.normal) && subjectEnd(words, 1) !== undefined)
  );
}

export function isCommand(words: Words): boolean {
  const at = words.findIndex((word) => !isAdverb(word) && word.normal !== "do");
  const verb = words[at];
  const takesMe =
    verb?.tag === "VERB" && verb.normal === verb.lemma && words[at + 1]?.normal === "me";
  return (
    (takesMe || COMMANDS.has(verb?.normal ?? "")) && !AUXILIARIES.has(words[at + 1]?.normal ?? "")
  );
}

function moodOf(words: Words, isAsked: boolean, earlier: readonly Clause[]): Clause["mood"] {
  // In "Any ideas, as I'm vegan?" the question mark belongs to the clause before.
  if (isQuestion(words) || (isAsked && earlier.every(({ mood }) => mood === "statement")))
    return "question";
  return isCommand(words) ? "command" : "statement";
}

export function withoutOpeners(words: Words): Words {
  const bare = trimmed(words);
  const rest = after(bare, OPENERS) ?? after(bare, FRAMES);
  if (rest) return withoutOpeners(rest);
  const isDenial =
    bare[0]?.normal === "no" &&
    (isPunctuation(bare[1]) || /^(?:i|my|actually|wait|it)$/.test(bare[1]?.normal ?? ""));
  return isDenial ? withoutOpeners(bare.slice(1)) : bare;
}

function withoutMarkers(words: Words): Words {
  const body = withoutOpeners(words);
  const closer = body.findIndex(
    (_, i) => i > 0 && i >= body.length - 5 && i + phraseLength(body, CLOSERS, i) === body.length,
  );
  return closer < 0 ? body : withoutMarkers(body.slice(0, closer));
}
