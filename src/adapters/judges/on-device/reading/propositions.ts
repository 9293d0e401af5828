import {
  ADDITION_CUES,
  CHANGE_CUES,
  CONDITIONS,
  HEDGES,
  NEGATIVE_OBJECTS,
  NEGATORS,
  SUBJECT_PRONOUNS,
} from "../lexicon/grammar.ts";
import {
  BE,
  BELIEVING,
  FAVOURITE,
  INVOLVED,
  LIKE,
  REPLACING,
  REPORTING,
  SWITCHING,
  WANT,
} from "../lexicon/verbs.ts";
import { clausesOf, isVerbAt } from "./clauses.ts";
import { predicateOf, type Predicate } from "./predicate.ts";
import { subjectOf, THE_SPEAKER, UNKNOWN, type Subject } from "./subject.ts";
import {
  after,
  has,
  hasAny,
  isTopical,
  leadingPhrase,
  takeWhile,
  topicsOf,
  type Word,
} from "./words.ts";

/** One thing that a text says. */
export interface Proposition extends Predicate {
  readonly subject: Subject;
  /** The whole clause. */
  readonly words: readonly Word[];
  /** The terms of the complement that say what it is about. */
  readonly topics: ReadonlySet<string>;
  /** Said as true besides something else: "also", "another". */
  readonly isAddition: boolean;
}

export function propositionsOf(sentences: readonly (readonly Word[])[]): Proposition[] {
  const propositions: Proposition[] = [];
  for (const sentence of sentences) {
    let frame: Proposition | undefined;
    for (const clause of clausesOf(sentence)) {
      const previous =
        frame ?? (hasAny(clause, SUBJECT_PRONOUNS) ? propositions.at(-1) : undefined);
      const read = propositionOf(clause, previous?.subject);
      if (!read) continue;
      frame = within(frame, withAntecedent(read, frame), sentence);
      propositions.push(frame, ...endedBy(frame));
    }
  }
  return propositions;
}

function propositionOf(words: readonly Word[], previous?: Subject): Proposition | undefined {
  const verbAt = words.findIndex((_, i) => isVerbAt(words, i));
  if (verbAt < 0) return words.some(isTopical) ? fragmentOf(words) : undefined;

  const isAdverb = ({ tag, normal }: Word) => tag === "ADV" || NEGATORS.has(normal);
  const start = verbAt - takeWhile(words.slice(0, verbAt).toReversed(), isAdverb).length;
  const before = words.slice(0, start);
  // What stands before the subject qualifies the verb: "On Fridays I deploy."
  const subjectAt = Math.max(
    before.findLastIndex(({ normal }) => SUBJECT_PRONOUNS.has(normal)),
    before.findLastIndex(({ normal }) => normal === ",") + 1,
  );
  const predicate = predicateOf(words.slice(start));
  const subject = subjectOf(before.slice(subjectAt), words[verbAt], previous);
  const complement = [...predicate.complement, ...before.slice(0, subjectAt)];
  const hasNone =
    NEGATIVE_OBJECTS.has(predicate.complement[0]?.normal ?? "") && predicate.verb !== BE;
  return described(words, subject, {
    ...predicate,
    complement,
    isNegated: predicate.isNegated || hasNone,
  });
}

/** Notes drop "is": "Allergic to peanuts". */
const fragmentOf = (words: readonly Word[]): Proposition =>
  described(
    words,
    words.some(({ tag }) => tag === "PRON" || tag === "INTJ") ? UNKNOWN : THE_SPEAKER,
    {
      verb: BE,
      complement: words,
      tense: "present",
      isNegated: words[0]?.normal === "not",
      isChange: false,
    },
  );

const described = (
  words: readonly Word[],
  subject: Subject,
  predicate: Predicate,
): Proposition => ({
  ...predicate,
  subject,
  words,
  topics: topicsOf(predicate.complement),
  isChange: predicate.isChange || hasAny(words, CHANGE_CUES),
  isAddition: hasAny(words, ADDITION_CUES),
});

/** In "I love green, it's my favourite colour", "it" is green. */
function withAntecedent(read: Proposition, before: Proposition | undefined): Proposition {
  const isAboutIt =
    read.subject.kind === "unknown" && read.topics.has(FAVOURITE) && has(read.words, "it");
  if (!isAboutIt || before?.verb !== LIKE || before.isNegated) return read;
  return { ...read, words: [...leadingPhrase(before.complement), ...read.words] };
}

/** "I wish",  "I don't think" and "if" change the standing of the clause that they govern. */
function within(
  frame: Proposition | undefined,
  read: Proposition,
  sentence: readonly Word[],
): Proposition {
  const governs = frame?.topics.size === 0;
  const isSupposed =
    hasAny(read.words, CONDITIONS) ||
    hasAny(read.words, HEDGES) ||
    CONDITIONS.has(sentence[0]!.normal);
  const isHearsay =
    governs &&
    frame.subject.kind !== "speaker" &&
    (BELIEVING.has(frame.verb) || REPORTING.has(frame.verb));
  if (isSupposed || isHearsay || (governs && frame.verb === WANT))
    return { ...read, tense: "intended" };
  if (governs && BELIEVING.has(frame.verb) && frame.isNegated)
    return { ...read, isNegated: !read.isNegated };
  return read;
}

/** "I switched from tea to coffee" also says that the tea is over. */
function endedBy(proposition: Proposition): Proposition[] {
  const { verb, complement, tense, isNegated, subject } = proposition;
  if (tense === "intended" || isNegated) return [];
  const instead = after(after(complement, "instead"), "of");
  const source = REPLACING.has(verb) ? complement : after(complement, "from");
  const isSwitch = SWITCHING.has(verb) && tense !== "present";
  const old = leadingPhrase(
    takeWhile(isSwitch ? source : instead, ({ normal }) => normal !== "to"),
  );
  if (old.length === 0) return [];
  const ended = {
    verb: INVOLVED,
    complement: old,
    tense: "present",
    isNegated: true,
    isChange: true,
  } as const;
  return [described(old, subject, ended)];
}
