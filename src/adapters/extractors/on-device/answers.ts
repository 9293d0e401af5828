/** Turns a short answer and the question before it into the statement that they make together. */
import { wordSet } from "../../../domain/wording/word-lists.ts";
import { clausesOf, withoutOpeners } from "./grammar/clauses.ts";
import { hasTaskMatter, isSpecific, isTime } from "./evidence.ts";
import { soleBelongingIn, topicOf } from "./references.ts";
import { isGerund, nounPhrase, parse } from "./grammar/statement.ts";
import {
  after,
  hasAny,
  isIn,
  isNoun,
  isPlural,
  isPunctuation,
  isVerb,
  opensWith,
  textOf,
  trimmed,
  type Words,
} from "./grammar/words.ts";
import { ANSWER_LEADS, HESITATIONS, SINGLING_OUT, NO, YES } from "./lexicon/cues.ts";
import { FIRST_PERSON, LISTENER, NEGATIONS, VAGUE } from "./lexicon/function-words.ts";
import { FAVOURITES } from "./lexicon/topics.ts";
import { phrases } from "./lexicon/notation.ts";

import { TINKERING } from "./lexicon/verbs.ts";

const LONGEST_ANSWER_WORDS = 12;
const AS_THE_USER: Readonly<Record<string, string>> = {
  you: "I",
  your: "my",
  yours: "mine",
  yourself: "myself",
};
const REACTING = wordSet("good great nice question luck thanks depends secret none");
const OCCUPATION = phrases("what do you do for a? work|living");
const COUNT_LEAD = phrases("i|we have");
const TAG_ANSWER = phrases("i really|sure|actually? do|am|have|can not? yet?");
const DOINGS = phrases("what have you been up|doing, what are you up|doing");

/** Somebody else's words about the user, as the user would say them. */
export const inFirstPerson = (words: Words): Words =>
  words.map((word, i) => {
    const isObject =
      word.normal === "you" &&
      (words[i - 1]?.tag === "ADP" || words[i - 1]?.tag === "VERB") &&
      !isVerb(words[i + 1]);
    const isAre = word.normal === "are" && words[i - 1]?.normal === "you";
    const text = isObject ? "me" : isAre ? "am" : AS_THE_USER[word.normal];
    return text ? { ...word, text, normal: text.toLowerCase(), spaceBefore: " " } : word;
  });

export function completedAnswer(question: Words, reply: Words): string | undefined {
  const asked = withoutOpeners(question).filter(
    ({ normal }) => !/^(?:again|then|now)$/.test(normal),
  );
  if (hasAny(asked, FIRST_PERSON) || !hasAny(asked, LISTENER) || hasTaskMatter(asked))
    return undefined;
  if (asked[0]?.tag === "AUX") return yesOrNo(asked, trimmed(reply));

  const [clause] = clausesOf(reply);
  if (clause?.mood !== "statement") return undefined;
  const first = withoutLeads(clause.words);
  if (opensWith(asked, DOINGS) && first[0] && isGerund(first[0]))
    return statementOf(
      asked[1]!.normal,
      "",
      asked[1]!.normal === "have" ? [asked[3]!, ...lowered(first)] : lowered(first),
    );
  const counted = after(first, COUNT_LEAD);
  const answer =
    counted?.[0]?.tag === "NUM" && !isNoun(counted[1]) ? counted.slice(0, 1) : fragmentOf(first);
  const isFragment =
    answer.length <= LONGEST_ANSWER_WORDS &&
    !answer.some((word) => isVerb(word) && !isGerund(word)) &&
    !hasAny(answer, LISTENER) &&
    !hasAny(answer, REACTING) &&
    !hasAny(answer, NEGATIONS);
  const namesSomething =
    answer.some((word) => isNoun(word) || word.tag === "NUM") && !hasAny(answer, VAGUE);
  return isFragment && namesSomething ? filledIn(asked, answer) : undefined;
}

const lowered = (words: Words) =>
  words.with(0, { ...words[0]!, text: words[0]!.normal, spaceBefore: " " });

function withoutLeads(words: Words): Words {
  const rest = after(words, ANSWER_LEADS);
  return rest ? withoutLeads(rest) : words;
}

/** "Chess, which I play daily" and "Chess is the main one" both answer "chess". */
function fragmentOf(words: Words): Words {
  const verb = words.findIndex(isVerb);
  if (verb < 0) return words;
  if (opensWith(words.slice(verb), SINGLING_OUT)) return words.slice(0, verb);
  const end = words.findLastIndex(
    (word, i) => i < verb && (isPunctuation(word) || /^(?:and|until|who)$/.test(word.normal)),
  );
  return end > 0 && isNoun(words.findLast((word, i) => i < end && word.tag !== "ADV"))
    ? trimmed(words.slice(0, end))
    : words;
}

function yesOrNo(asked: Words, reply: Words): string | undefined {
  const isYes = polarityOf(reply);
  const isOpenEnded = asked.some(
    (word) => isPunctuation(word) || /^(?:or|else|other|any\w+)$/.test(word.normal),
  );
  if (isYes === undefined || isOpenEnded || asked[1]?.normal !== "you") return undefined;
  const predicate = asked
    .slice(2)
    .filter(({ normal }) => !/^(?:ever|yet)$/.test(normal) && !(isYes && normal === "any"));
  // "Have you checked the fuse?" is a step in getting help.
  const verb = predicate.find(isVerb);
  const isStep = isIn(TINKERING, verb) && !asked.some(({ normal }) => normal === "ever");
  if (isStep || predicate.some(({ normal }) => normal === "handy")) return undefined;
  return statementOf(asked[0]!.normal, isYes ? "" : "not", predicate);
}

/** True for a reply that opens with "yes" or "I do", false for "no" or "I don't". */
function polarityOf(reply: Words): boolean | undefined {
  const start = after(reply, HESITATIONS) ?? reply;
  const first = clausesOf(reply)[0]?.words ?? [];
  if (after(first, TAG_ANSWER)?.length === 0) return !hasAny(first, NEGATIONS);
  // Whoever goes on to say it in full is taken at their own words.
  if (
    reply.some(({ normal }) => /^(?:but|though|used|i)$/.test(normal)) &&
    parse(first)?.complement.some(isSpecific)
  )
    return undefined;
  if (reply.some(({ normal }) => /^(?:but|though|used)$/.test(normal))) return undefined;
  if (opensWith(start, YES)) return hasAny(reply, NEGATIONS) ? undefined : true;
  const rest = after(start, NO);
  const isDenial = rest && (rest.length === 0 || hasAny(rest.slice(0, 3), NEGATIONS));
  return isDenial ? false : undefined;
}

function filledIn(asked: Words, answer: Words): string | undefined {
  const isCommon = !isNoun(answer[0]) || isPlural(answer[0]!);
  const said = textOf(
    isCommon ? answer.with(0, { ...answer[0]!, text: answer[0]!.normal }) : answer,
  );
  if (opensWith(asked, OCCUPATION))
    return `I work as ${/^an? /.test(said) ? said : `a ${said.toLowerCase()}`}`;
  const at = asked.findIndex(({ tag }) => tag === "AUX");
  const [sought, auxiliary, subject] = [asked.slice(0, at), asked[at], asked[at + 1]];
  if (at < 1 || asked.some(({ normal }) => normal === "or" || normal === "and" || normal === ","))
    return undefined;

  const how = textOf(sought).toLowerCase();
  if (subject?.normal === "your") {
    const owned = asked.slice(at + 1);
    const isWhole =
      nounPhrase(owned).length === owned.length ||
      hasAny(owned.slice(0, 2), FAVOURITES) ||
      owned.at(-1)?.normal === "called";
    return isWhole &&
      auxiliary!.lemma === "be" &&
      /^(?:what|which|who|when|where|how old)$/.test(how)
      ? `${textOf(inFirstPerson(owned))} ${auxiliary!.normal} ${said}`
      : undefined;
  }
  const predicate = asked.slice(at + 2);
  const stem =
    subject?.normal === "you" ? statementOf(auxiliary!.normal, "", predicate) : undefined;
  if (!stem || predicate.at(-1)?.normal === "do") return undefined;
  const hasPreposition = predicate.at(-1)?.tag === "ADP" || answer[0]?.tag === "ADP";
  if (how === "where")
    return `${stem} ${hasPreposition ? "" : predicate.at(-1)?.normal === "work" ? "at " : "in "}${said}`;
  if (how === "how long")
    return auxiliary!.lemma === "have"
      ? `${stem} ${/^(?:for|since)$/.test(answer[0]!.normal) ? "" : "for "}${said.toLowerCase()}`
      : undefined;
  if (how.startsWith("how many"))
    return answer.length === 1 ? `${stem} ${said} ${textOf(sought.slice(2))}` : undefined;
  if (/^(?:when|how often)$/.test(how)) return answer.some(isTime) ? `${stem} ${said}` : undefined;
  if (!/^(?:what|which|how old)/.test(how)) return undefined;
  if (predicate.length <= 1 || hasPreposition || predicate.at(-1)?.tag === "VERB")
    return `${stem} ${said}`;
  // "What do you grow in summer?": the answer goes straight after the verb.
  const isTrailing =
    isVerb(predicate[0]) &&
    !predicate.slice(1).some(isVerb) &&
    (/ADP|ADV/.test(predicate[1]!.tag) || isTime(predicate.at(-1)));
  return isTrailing
    ? `${statementOf(auxiliary!.normal, "", predicate.slice(0, 1))} ${said} ${textOf(inFirstPerson(predicate.slice(1)))}`
    : undefined;
}

function statementOf(auxiliary: string, negation: string, predicate: Words): string | undefined {
  const finite = {
    do: negation && "do",
    are: "am",
    have: "have",
    can: "can",
    were: "was",
    would: "would",
  }[auxiliary];
  if (finite === undefined) return undefined;
  return ["I", finite, negation, textOf(inFirstPerson(predicate))].filter(Boolean).join(" ");
}

/** What "it" means in a reply: "jazz" after "Do you like jazz?", "my job" after "How is your job?". */
export function topicAskedAbout(question: Words): Words | undefined {
  const asked = inFirstPerson(withoutOpeners(question));
  if (hasAny(question, FIRST_PERSON)) return undefined;
  const statement =
    asked[0]?.tag === "AUX" && asked[1]?.normal === "i" ? parse(asked.slice(1)) : undefined;
  const definite = asked.flatMap(({ normal }, i) =>
    normal === "the" ? [nounPhrase(asked.slice(i))] : [],
  );
  const named = definite.length === 1 && definite[0]!.length > 0 ? definite[0] : undefined;
  return soleBelongingIn(asked) ?? (statement ? topicOf(statement) : named);
}
