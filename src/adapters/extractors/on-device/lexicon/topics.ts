/** Classes of nouns and adjectives, by lemma. */
import { phrases, wordSet } from "./notation.ts";

export const WOMEN = wordSet(`wife girlfriend fiancee fiancée mother mom mum mommy sister daughter
  aunt niece grandmother grandma granddaughter stepmother stepdaughter mother-in-law sister-in-law`);
export const MEN =
  wordSet(`husband hubby boyfriend fiance fiancé father dad brother son uncle nephew
  grandfather grandpa grandson stepfather stepson father-in-law brother-in-law`);
export const COMPANIONS = new Set([
  ...WOMEN,
  ...MEN,
  ...wordSet(`partner spouse ex parent child kid baby toddler twin sibling cousin family grandparent
    grandchild grandkid friend roommate flatmate neighbour neighbor boss manager colleague coworker
    co-worker cofounder co-founder mentor supervisor advisor therapist doctor dentist landlord
    dog puppy cat kitten pet horse rabbit parrot hamster`),
]);

export const IDENTIFIERS = wordSet(`name surname nickname age birthday pronoun pronouns nationality
  hometown address timezone language job role title occupation profession major degree`);
export const FAVOURITES = wordSet("favourite favorite fav fave preferred go-to hobby passion fan");
export const PROJECTS = wordSet(`project app startup business company novel book thesis dissertation
  memoir podcast blog website game course degree marathon album screenplay newsletter`);
/** What a person has just one of, so that saying anything of it says something lasting. */
export const ATTRIBUTES = new Set([
  ...IDENTIFIERS,
  ...FAVOURITES,
  ...wordSet(`goal budget salary rent mortgage commute routine schedule diet wedding anniversary team
    company employer startup business office house home apartment flat stack collection career shift
    school town city garden band thesis novel`),
]);

export const RESTRICTIONS = wordSet(`allergic allergy intolerant intolerance vegan vegetarian
  pescatarian coeliac celiac diabetic diabetes asthma asthmatic gluten-free dairy-free kosher halal
  pregnant sober blind deaf colorblind colourblind color-blind colour-blind dyslexic dyslexia autistic
  adhd disabled wheelchair epileptic`);

/** Adjectives and participles that hold for years. Most others, after "I am", are moods. */
export const TRAITS = new Set([
  ...RESTRICTIONS,
  ...wordSet(`married single divorced widowed engaged retired unemployed employed self-employed old
    left-handed right-handed tall short gay lesbian bisexual queer trans non-binary nonbinary male
    female religious atheist agnostic bilingual fluent introverted extroverted shy based born raised
    named called located originally responsible certified licensed enrolled diagnosed adopted hired
    promoted passionate obsessed fond addicted freelance remote overweight bald active`),
]);
export const LEANINGS = phrases(`afraid|scared|terrified of, good|bad|terrible|great at, into,
  from, in charge of, in college|school|university|grad|law|medical|therapy|high|sales,
  on a|the? diet|keto|medication|leave|team|maternity|paternity`);

/** States that are over in hours or days. */
export const PASSING =
  wordSet(`headache cold flu fever hangover cough nap mood blast lunch breakfast
  dinner snack break rush hurry mess idiot fool moron dummy genius wreck loss blank bed hiccup
  tired bored hungry sleepy exhausted stuck confused sick sore late busy stressed sad`);

/** The things that help is asked with, and talk about the asking. */
export const TASK_MATTER = wordSet(`error bug issue problem trouble exception warning crash question
  doubt request query answer response reply suggestion advice tip help example explanation typo
  mistake approach solution result output input code function method variable array string loop
  script file folder regex column row cell table dataframe dataset csv json object component button
  endpoint branch commit repo container build log command syntax formula equation value integer
  number triangle spreadsheet sheet slide essay email paragraph sentence draft letter text word
  message homework assignment worksheet prompt conversation chat version page link screenshot
  information info detail feedback favor favour follow-up password token key pdf field form`);

/** What a preference about the assistant's answers is about. */
export const ANSWER_STYLE = wordSet(`answer response reply explanation bullet emoji jargon markdown
  tone concise disclaimer preamble summary`);

export const WEEKDAYS = wordSet("monday tuesday wednesday thursday friday saturday sunday");
export const MONTHS = wordSet(`january february march april may june july august september october
  november december`);
export const PERIODS = wordSet(
  "week weekend month year decade semester spring summer autumn fall winter",
);
export const HOURS = wordSet("morning afternoon evening night day hour minute time");

export const HABITUALLY = wordSet(`always usually never often normally typically generally mostly
  mainly regularly rarely seldom sometimes occasionally every daily weekly monthly anymore nowadays
  lately professionally`);
export const FLEETINGLY = phrases(`today, tonight, right now, at the moment, earlier, last night,
  this morning|afternoon|evening|time, all day|night|morning, for now, a|one sec|second|minute|moment`);
