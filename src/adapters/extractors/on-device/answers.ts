/** Turns a short answer and the question before it into the statement that they make together. */
import { clausesOf, withoutOpeners } from "./grammar/clauses.ts";
import { hasTaskMatter, isTime } from "./evidence.ts";
import { soleBelongingIn, topicOf } from "./references.ts";
import { nounPhrase, parse } from "./grammar/statement.ts";
import {
  after,
  hasAny,
  isNoun,
  isPlural,
  isPunctuation,
  isVerb,
  opensWith,
  textOf,
  trimmed,
  type Words,
} from "./grammar/words.ts";
import { ANSWER_LEADS, NO, YES } from "./lexicon/cues.ts";
import { FIRST_PERSON, LISTENER, NEGATIONS, VAGUE } from "./lexicon/function-words.ts";
import { FAVOURITES } from "./lexicon/topics.ts";
import { phrases, wordSet } from "./lexicon/notation.ts";

const LONGEST_ANSWER_WORDS = 8;
const AS_THE_USER: Readonly<Record<string, string>> = {
  you: "I",
  your: "my",
  yours: "mine",
  yourself: "myself",
};
const REACTING = wordSet("good great nice question luck thanks depends secret none");
const OCCUPATION = phrases("what do you do for a? work|living");
const COUNT_LEAD = phrases("i|we have");
const TAG_ANSWER = phrases("i really|sure|actually? do|am|have not?");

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

  const first = clausesOf(reply)[0]?.words ?? [];
  const answer =
    after(first, ANSWER_LEADS) ??
    (first.at(-1)?.tag === "NUM" ? after(first, COUNT_LEAD) : undefined) ??
    first;
  const isFragment =
    answer.length <= LONGEST_ANSWER_WORDS &&
    !answer.some(isVerb) &&
    !hasAny(answer, LISTENER) &&
    !hasAny(answer, REACTING) &&
    !hasAny(answer, NEGATIONS);
  const namesSomething =
    answer.some((word) => isNoun(word) || word.tag === "NUM") && !hasAny(answer, VAGUE);
  return isFragment && namesSomething && !reply.at(-1)?.text.includes("?")
    ? filledIn(asked, answer)
    : undefined;
}

function yesOrNo(asked: Words, reply: Words): string | undefined {
  const isYes = polarityOf(reply);
  const isOpenEnded = asked.some(
    (word) => isPunctuation(word) || /^(?:or|yet|any\w+)$/.test(word.normal),
  );
  if (isYes === undefined || isOpenEnded || asked[1]?.normal !== "you") return undefined;
  const predicate = asked
    .slice(2)
    .filter(({ normal }) => normal !== "ever" && !(isYes && normal === "any"));
  return statementOf(asked[0]!.normal, isYes ? "" : "not", predicate);
}

/** True for a plain "yes" or "I do", false for a plain "no" or "I don't". */
function polarityOf(reply: Words): boolean | undefined {
  if (reply.some(({ normal }) => /^(?:but|though|used)$/.test(normal))) return undefined;
  const first = clausesOf(reply)[0]?.words ?? [];
  const isEcho = after(first, TAG_ANSWER)?.length === 0;
  if (isEcho) return !hasAny(first, NEGATIONS);
  if (opensWith(reply, YES))
    return hasAny(reply, NEGATIONS) || (reply.length > 1 && reply[1]!.normal !== ",")
      ? undefined
      : true;
  return after(reply, NO)?.length === 0 ? false : undefined;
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
    return isWhole && auxiliary!.lemma === "be" && /^(?:what|which|who|when|how old)$/.test(how)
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
  const finite = { do: negation && "do", are: "am", have: "have" }[auxiliary];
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
