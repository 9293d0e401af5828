/** Turns a short answer and the question before it into the statement that they make together. */
import { withoutOpeners } from "./grammar/clauses.ts";
import { soleBelongingIn, topicOf } from "./references.ts";
import { nounPhrase, parse } from "./grammar/statement.ts";
import {
  after,
  hasAny,
  isNoun,
  isPunctuation,
  isVerb,
  opensWith,
  textOf,
  trimmed,
  type Words,
} from "./grammar/words.ts";
import { NO, YES } from "./lexicon/cues.ts";
import { FIRST_PERSON, LISTENER, NEGATIONS, VAGUE } from "./lexicon/function-words.ts";
import { phrases } from "./lexicon/notation.ts";

const LONGEST_ANSWER_WORDS = 6;
const AS_THE_USER: Readonly<Record<string, string>> = {
  you: "I",
  your: "my",
  yours: "mine",
  yourself: "myself",
};
const OCCUPATION = phrases("what do you do for a? work|living");
const TAG_ANSWER = phrases("i do|am|have not?");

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
  const asked = withoutOpeners(question);
  if (hasAny(asked, FIRST_PERSON) || !hasAny(asked, LISTENER)) return undefined;
  if (asked[0]?.tag === "AUX") return yesOrNo(asked, trimmed(reply));

  const answer = withoutOpeners(reply);
  const isFragment =
    answer.length <= LONGEST_ANSWER_WORDS && !answer.some(isVerb) && !hasAny(answer, NEGATIONS);
  const namesSomething =
    answer.some((word) => isNoun(word) || word.tag === "NUM") && !hasAny(answer, VAGUE);
  return isFragment && namesSomething && !reply.at(-1)?.text.includes("?")
    ? filledIn(asked, answer)
    : undefined;
}

function yesOrNo(asked: Words, reply: Words): string | undefined {
  const rest = after(reply, YES) ?? after(reply, NO);
  const tail = rest && (after(rest, TAG_ANSWER) ?? rest);
  const isBare = tail?.length === 0 || (tail !== undefined && opensWith(reply, YES) && reply[1]?.normal === "," && !reply.some(({ normal }) => /^(?:but|not|though|used)$/.test(normal)));
  const offersChoice = asked.some((word) => word.normal === "or" || isPunctuation(word));
  if (!isBare || offersChoice || asked[1]?.normal !== "you") return undefined;
  const isYes = opensWith(reply, YES);
  const predicate = asked
    .slice(2)
    .filter(({ normal }) => normal !== "ever" && !(isYes && normal === "any"));
  return statementOf(asked[0]!.normal, isYes ? "" : "not", predicate);
}

function filledIn(asked: Words, answer: Words): string | undefined {
  const said = textOf(answer).replace(
    /^(?:An?|The|In|At|About|One|Two|Three|Four|Five)\b/,
    (word) => word.toLowerCase(),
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
    const isWhole = nounPhrase(owned).length === owned.length || owned.at(-1)?.normal === "called";
    return isWhole && auxiliary!.lemma === "be" && /^(?:what|who|when|how old)$/.test(how)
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
  if (how === "how long") return auxiliary!.lemma === "have" ? `${stem} ${/^(?:for|since)$/.test(answer[0]!.normal) ? "" : "for "}${said.toLowerCase()}` : undefined;
  if (how.startsWith("how many"))
    return answer.length === 1 ? `${stem} ${said} ${textOf(sought.slice(2))}` : undefined;
  return /^(?:what|which|how old)/.test(how) && (predicate.length <= 1 || hasPreposition)
    ? `${stem} ${said}`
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
  const statement = asked[0]?.tag === "AUX" && asked[1]?.normal === "i" ? parse(asked.slice(1)) : undefined;
  return soleBelongingIn(asked) ?? (statement && topicOf(statement));
}
