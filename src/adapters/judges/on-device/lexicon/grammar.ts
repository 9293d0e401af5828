import { wordList } from "../../../../domain/wording/word-lists.ts";
import { forms, terms } from "./terms.ts";

export const SPEAKER = forms("i we user");
export const SPEAKERS_OWN = forms("my our");
export const THIRD_PERSON = forms("he she");
export const SUBJECT_PRONOUNS = forms("i we he she they you");
export const POINTERS = forms("it them they that this those these one ones there him her he she");
export const COORDINATORS = forms("and but so or yet because though although since while which");
export const CONDITIONS = forms("if unless whether suppose imagine");
export const RELATIVE_PRONOUNS = forms("who whose which where");
export const NEAR_MISSES = forms("almost nearly");
export const RESTRICTORS = forms("when whenever until before after where");
export const QUESTION_WORDS = forms("what how why who where which");
export const BREAKS = forms("; : - – — -- ( ) ... .. … ! .");
export const NEGATORS = forms("not never no neither nor hardly barely rarely seldom");
export const NEGATIVE_OBJECTS = forms("no none nothing zero");
export const EXCEPTIONS = forms("except besides without than over");
export const SUPPOSING_MODALS = forms("would could might may should");
export const AUXILIARIES = forms(`am is are was were be been being do does did have has had
  will shall can must would could might may should`);
export const PAST_AUXILIARIES = forms("was were did had");

/** Something is different from before. */
export const CHANGE_CUES = forms("now anymore nowadays instead lately recently");
/** Something is true besides what was said before. */
export const ADDITION_CUES = forms("also too another additionally other extra sometimes");
/** The number is a running total. */
export const TALLY_CUES = forms("total already best record reached hit currently");
export const HEDGES = forms("maybe perhaps probably possibly hopefully someday");
/** Times that depend on when they were said. */
export const RELATIVE_TIMES = forms("today yesterday tomorrow tonight ago last next");

/** Words that a paraphrase may add or drop. */
export const FILLERS = forms(`a an the my our their his her its some any do does did am is are be
  really very so quite pretty just actually absolutely definitely totally truly honestly certainly
  still currently now nowadays also too well oh ah yes yeah yep yup ok okay anyway lol haha wow hey hi
  hello please thanks and but that 's indeed personally super even`);

/** Content words that say little about which fact is meant. */
export const LIGHT_WORDS = terms(`be have do get go make take thing stuff something anything
  everything nothing lot bit kind sort type way much many more most few several total whole far
  already about around new current currently ever always usually often one other another either
  all such same sure able anymore instead lately recently own either neither then here
  never again yet though however especially rather mostly generally finally unfortunately only
  different right back`);

export const NUMBER_WORDS: ReadonlyMap<string, number> = new Map([
  ...wordList(`zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen
    fifteen sixteen seventeen eighteen nineteen`).map((word, i) => [word, i] as const),
  ...wordList("twenty thirty forty fifty sixty seventy eighty ninety").map(
    (word, i) => [word, 20 + 10 * i] as const,
  ),
]);

export const ORDINALS: ReadonlyMap<string, number> = new Map(
  wordList("first second third fourth fifth sixth seventh eighth ninth tenth").map((word, i) => [
    word,
    i + 1,
  ]),
);

export const WEEKDAYS = terms(`monday tuesday wednesday thursday friday saturday sunday`);
export const MONTHS = forms(`january february march april may june july august september october
  november december`);
export const PERIODS = terms("day week month year night morning evening");
/** What holds on one of these need not hold at other times. */
export const OCCASIONS = terms(`weekend weekday holiday spring summer autumn winter temporarily
  volunteer today tonight until`);
export const DURATIONS = terms("second minute hour day week month year decade");
export const CURRENCIES = terms("$ € £ ¥ dollar euro usd eur buck krone kroner");

/** Common words of other languages written in Latin letters, none of them common in English. */
export const FOREIGN_WORDS = forms(`ich und nicht ist der das ein eine mein meine habe bin mit wohne
  je suis est les une mon pas ne et dans j'habite j'aime j'ai avec el los una es soy tengo mi y en
  gusta vivo que por para con sono il che non mio mia ho eu não meu minha em sou tenho uma ik het een
  niet mijn heb jeg jag ikke inte og och er är har bor på mitt jest nie się mam mieszkam olen ja
  saya tidak bir ve`);
