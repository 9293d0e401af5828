/** What kind of phrase a line is. The words are English; any other line is left with all its context. */
import { anyOf } from "../../domain/wording/word-lists.ts";

const maxLabelLength = 300;

const wordsOf = (text: string) => text.toLowerCase().match(/[\p{L}\p{N}]+/gu) ?? [];
const consistsOf = (words: string) => {
  const known = new Set(wordsOf(words));
  return (text: string) =>
    text.length < maxLabelLength && wordsOf(text).every((word) => known.has(word));
};

const subject = String.raw`(?:i|you|the user|user(?= \w+s\b))(?:['’]\w+)?`;
const verb = anyOf(`is was has had does doesn['’]t can cannot likes loves enjoys prefers dislikes
  hates wants needs lives owns uses speaks eats drinks takes plays avoids never always usually`);
const afterVerb = anyOf("a an the in at to as from with for on every once twice daily");
const statement = new RegExp(
  String.raw`^(?:${subject}|${verb}|\p{L}{2,}(?:[^s\s]s|ed) ${afterVerb}) (?!(?:and|or|&) )\S`,
  "iu",
);

/** Whether it says something by itself, as "Lives in Oslo" does and "Peanuts" does not. */
export const isStatement = (text: string): boolean => statement.test(text);

const dangling = new RegExp(String.raw`(?:^|\s)(?:${verb}|${afterVerb}|of|like|am|are):?$`, "i");

/** Whether it is the first half of a sentence, as "Allergic to:" is and "Sister Mia:" is not. */
export const isUnfinished = (text: string): boolean => dangling.test(text);

/** Whether a heading only files statements, and changes neither whom they are about nor their sense. */
export const isTopic = consistsOf(`and general personal basic basics background context details
  information info other misc miscellaneous identity life lifestyle work career job professional
  education health fitness food drink diet sport sports travel home location hobbies interests
  habits preferences skills languages technology tools communication style`);

const isAllFiller = consistsOf(`sure ok okay of course certainly here below following these this
  is are s ve a the all everything what that things i me my you your user have has know remember
  about so far currently saved stored full complete list summary overview memory memories facts
  notes profile chatgpt claude`);
const namesList =
  /\b(?:here|below|following|me|memory|memories|facts|notes|profile|summary|overview|about (?:you|the user))\b/i;
const presentsKnowledge =
  /\b(?:here|below|following|(?:what|everything|all|things) I)\b.*\b(?:about|on) (?:you|me|the user)(?:,? (?:so far|from|based on)\b.*)?\W*$/i;
const qualifier = /\b(?:not|no|never|wrong|false|outdated|old|unsure|guess\w*)\b|n['’]t\b/i;

/** Whether it speaks of the list itself: "Saved memories", "Here is what I know about you:". */
export const isPreamble = (text: string): boolean =>
  text.length < maxLabelLength &&
  ((isAllFiller(text) && namesList.test(text)) ||
    (presentsKnowledge.test(text) && !qualifier.test(text)));
