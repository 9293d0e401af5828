/** What the user asks of the assistant's memory and manner. */
import { isCommand, withoutOpeners } from "./grammar/clauses.ts";
import { parse } from "./grammar/statement.ts";
import {
  after,
  findPhrase,
  hasAny,
  hasPhrase,
  isIn,
  isNoun,
  isVerb,
  opensWith,
  phraseLength,
  textOf,
  trimmed,
  type Words,
} from "./grammar/words.ts";
import * as cues from "./lexicon/cues.ts";
import {
  CONDITIONS,
  FIRST_PERSON,
  QUESTION_WORDS,
  SUBORDINATORS,
} from "./lexicon/function-words.ts";
import { ANSWER_STYLE, TASK_MATTER, WORK_IN_HAND } from "./lexicon/topics.ts";

/** The bare command in "Oh, and could you please…". */
function commandIn(words: Words): Words {
  const bare = withoutOpeners(words);
  const rest = after(bare, cues.POLITE_REQUEST);
  return rest ? commandIn(rest) : bare;
}

const isAsked = (sentence: Words) =>
  sentence.at(-1)!.text.includes("?") && !opensWith(withoutOpeners(sentence), cues.POLITE_REQUEST);

/** What follows "remember that". It is empty when the request points at another sentence. */
export function toRemember(words: Words): Words | undefined {
  const rest = after(commandIn(words), cues.REMEMBER);
  if (!rest || isAsked(words)) return undefined;
  if (isIn(QUESTION_WORDS, rest[0]) && !rest.some(({ normal }) => normal === ",")) return undefined;
  const content = after(rest, cues.FOR_LATER) ?? rest;
  // "Don't forget the semicolon" names a thing, and states nothing.
  if (
    content.length > 0 &&
    content.length <= 3 &&
    content[0]!.tag === "DET" &&
    !content.some(isVerb)
  )
    return undefined;
  return (content.length > 0 ? toRemember(content) : undefined) ?? withoutOpeners(content);
}

/** Words for what to forget, "" for what was just said, or nothing if that is not being asked. */
export function toForget(words: Words, isAlone: boolean): string | undefined {
  const command = commandIn(words);
  const object = after(command, cues.FORGET) ?? after(command, cues.DELETE);
  if (!object || isAsked(words)) return undefined;

  const source = findPhrase(object, cues.FROM_MEMORY);
  const named =
    source < 0
      ? object
      : trimmed(object.toSpliced(source, phraseLength(object, cues.FROM_MEMORY, source)));
  const kept = after(named, cues.WHAT_WAS_KEPT);
  const namesMemory = source >= 0 || kept !== undefined;
  if (!namesMemory && !opensWith(command, cues.FORGET)) return undefined;

  const opensClause = /^(?:that|about)$/.test(named[0]?.normal ?? "") && named.length > 1;
  const about = kept ?? (opensClause ? named.slice(1) : named);
  if (about.length === 0 || /^(?:that|this|it)$/.test(textOf(about).toLowerCase())) {
    // "Forget it", and "forget that" on the way to something else, mean "never mind".
    return source >= 0 || (isAlone && (namesMemory || textOf(named).toLowerCase() === "that"))
      ? ""
      : undefined;
  }
  if (namesMemory) return textOf(about);
  const isStatement =
    named[0]?.normal === "that" &&
    parse(about) !== undefined &&
    !about.some(({ normal }) => normal === "you");
  if (isStatement) return textOf(about);
  const steers =
    hasAny(about, cues.STEERING) ||
    hasPhrase(about, cues.JUST_THIS_ONCE) ||
    (isIn(TASK_MATTER, about.at(-1)) && !/^(?:number|email)$/.test(about.at(-1)!.normal));
  const isPersonal = hasAny(about, FIRST_PERSON) || (isAlone && about[0]?.tag === "PROPN");
  return isPersonal && !steers ? textOf(about) : undefined;
}

/** An instruction that is meant to outlast the next answer, without its courtesies. */
export function standingInstruction(words: Words, isReminder = false): Words | undefined {
  const request = commandIn(words);
  const name = after(request, cues.NAMING);
  if (name) return name.length <= 3 && isNoun(name[0]) ? request : undefined;

  const occasion =
    isIn(SUBORDINATORS, request[0]) || isIn(CONDITIONS, request[0]) || request[1]?.normal === "time"
      ? request.findIndex(
          (_, i) =>
            i > 2 &&
            (request[i - 1]!.normal === "," || !/^(?:i|you|to)$/.test(request[i - 1]!.normal)) &&
            isCommand(commandIn(request.slice(i))),
        )
      : request[0]?.tag === "ADP" || request[0]?.normal === "going"
        ? phraseLength(request, cues.STANDING)
        : 0;
  const command = commandIn(request.slice(Math.max(0, occasion)));
  const isOrder =
    isCommand(command) ||
    (/^(?:always|never)$/.test(command[0]?.normal ?? "") &&
      isVerb(command[1]) &&
      command[1]!.normal === command[1]!.lemma) ||
    (occasion > 0 && command[0]?.normal === "no");
  if (occasion < 0 || !isOrder || command.length < 2 || hasPhrase(request, cues.JUST_THIS_ONCE))
    return undefined;

  // "Never do that" means nothing once the conversation is gone.
  if (
    hasPhrase(request, cues.POINTING_BACK) &&
    !request.some((word) => isNoun(word) && word.normal !== "way")
  )
    return undefined;

  const isStanding =
    (isReminder && isAboutManner(command)) ||
    opensWith(request, cues.STANDING) ||
    opensWith(command, cues.STANDING) ||
    hasPhrase(command, cues.HENCEFORTH) ||
    (opensWith(command, cues.MANNER) && hasPhrase(command, cues.EVERY_ANSWER)) ||
    (command[0]?.normal === "stop" &&
      (hasAny(command, ANSWER_STYLE) || /^(?:apologi[sz]ing|calling)$/.test(command[1]!.normal)));
  return isStanding ? request : undefined;
}

/** "Answer in French" and "use metric units", but not "use the new endpoint". */
const isAboutManner = (command: Words) =>
  !command.some(({ normal }) => /^(?:the|my|it)$/.test(normal)) &&
  !hasAny(command, WORK_IN_HAND) &&
  (opensWith(command, cues.WAY_OF_ANSWERING) ||
    (opensWith(command, cues.MANNER) && hasAny(command, ANSWER_STYLE)));
