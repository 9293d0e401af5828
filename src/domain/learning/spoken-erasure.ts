import type { ObservedMessage } from "../conversation.ts";
import type { SavedMemory } from "../memory.ts";
import type { ForgetRequest } from "../ports/learning.ts";
import { unquoted } from "../wording/own-words.ts";
import { wordsOf } from "./turns.ts";

/**
 * Whether the user made the request themselves, in a live chat. Whatever an extractor says, text
 * that was imported, pasted or quoted erases nothing.
 */
export function isOwnRequest(message: ObservedMessage, { quote }: ForgetRequest): boolean {
  const request = unquoted(quote).trim();
  const said = unquoted(wordsOf(message));
  return message.origin === "host" && /\p{L}/u.test(request) && said.includes(request);
}

const SENTENCES = /[^.!?\n]+[.!?]*/g;
const FOR_A_WHILE =
  /\bfor (?:now|to(?:day|night)|(?:a|one|the) (?:moment|minute|sec(?:ond)?|bit|while|time being|sake)|th(?:is|e next|e rest))\b|\b(?:just this once|this time|temporarily|pretend|imagine)\b/i;
/** "Forget X and explain…" sets X aside for a task, and "forget X and I could die" is a warning. */
const GOES_ON = /\b(?:and|then)\b(?! (?:also |please )?(?:forget|remember|delete|note|that)\b)/gi;
const POLITELY_ASKS = /\b(?:can|could|would|will) you (?:\w+ )?(?:forget|delete|remove|erase)\b/i;

/** Erasure cannot be undone, so a request that may be passing or rhetorical is not acted on. */
export function isMeantForGood(message: ObservedMessage, { quote, about }: ForgetRequest): boolean {
  const opening = quote.match(SENTENCES)?.[0]?.trim() ?? quote;
  const sentence =
    wordsOf(message)
      .match(SENTENCES)
      ?.find((each) => each.includes(opening)) ?? quote;
  const sequels = (text: string) => text.match(GOES_ON)?.length ?? 0;
  const request = sentence.slice(Math.max(0, sentence.indexOf(about)));
  return (
    !FOR_A_WHILE.test(sentence) &&
    sequels(request) <= sequels(about) &&
    (!sentence.includes("?") || POLITELY_ASKS.test(sentence))
  );
}

const TAKES_BACK =
  /\b(?:(?:don['’]?t|do not|never) (?:remember|save|store|record|keep)|(?<!(?:n['’]?t|not|never|I) )forget) (?:that|this)(?:,? please)?\s*(?:[.!]|$)/i;

/** Whether the user asks, in the same breath, that what they have just said not be kept. */
export const takesBack = (message: ObservedMessage): boolean =>
  TAKES_BACK.test(unquoted(wordsOf(message)));

const DENIES = /n['’]t\b|\b(?:not|never|no|cannot)\b/i;
const FIRST_PERSON = /\b(?:I|me|my|we|our)\b/i;
const OTHER_SUBJECT = /^(?:my|our|his|her|their|the) (\p{L}+)|^(?=he\b|she\b|they\b)(\p{L}+)/iu;

/**
 * Sharing words is not enough: "I have asthma" does not mean "My mother has asthma", nor "I don't
 * like jazz" mean "I like jazz".
 */
export function mayMean(about: string, { body: { text, entities = [] } }: SavedMemory): boolean {
  if (
    DENIES.test(about) !== DENIES.test(text) &&
    (DENIES.test(about) || /^(?:I|we)\b/i.test(about))
  )
    return false;
  const [, noun, pronoun] = OTHER_SUBJECT.exec(text) ?? [];
  const subject = noun ?? pronoun ?? entities.find((name) => text.startsWith(name));
  if (subject === undefined || !FIRST_PERSON.test(about)) return true;
  const named = [
    subject,
    ...entities.filter((name) => text.indexOf(name) < text.indexOf(subject) + subject.length + 2),
  ];
  return named.some((name) => about.toLowerCase().includes(name.toLowerCase()));
}
