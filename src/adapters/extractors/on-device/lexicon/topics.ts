/** Classes of nouns and adjectives, by lemma. */
import { wordSet } from "../../../../domain/wording/word-lists.ts";
import { phrases } from "./notation.ts";

export const WOMEN = wordSet(`wife girlfriend fiancee fiancée mother mom mum mommy sister daughter
  aunt niece grandmother grandma granddaughter stepmother stepdaughter mother-in-law sister-in-law`);
export const MEN =
  wordSet(`husband hubby boyfriend fiance fiancé father dad brother son uncle nephew
  grandfather grandpa grandson stepfather stepson father-in-law brother-in-law`);
export const COMPANIONS = new Set([
  ...WOMEN,
  ...MEN,
  ...wordSet(`partner spouse ex parent child kid baby toddler twin triplet buddy tutor youngest eldest oldest sibling cousin family grandparent
    grandchild grandkid friend roommate flatmate neighbour neighbor boss manager colleague coworker
    co-worker cofounder co-founder mentor supervisor advisor therapist doctor dentist landlord
    dog puppy cat bird bunny pony snake turtle kitten pet horse rabbit parrot hamster pup greyhound
    whippet labrador retriever terrier spaniel collie poodle beagle dachshund bulldog husky corgi pug
    chihuahua tabby ferret gerbil tortoise gecko lizard budgie cockatiel goldfish goat mare`),
]);

export const IDENTIFIERS = wordSet(`name surname nickname age birthday pronoun pronouns nationality
  hometown address email timezone language job role title occupation profession major degree`);
export const FAVOURITES = wordSet("favourite favorite fav fave preferred go-to hobby passion fan");
export const PROJECTS = wordSet(`project app startup business company novel book thesis dissertation
  memoir podcast blog website game course degree marathon album screenplay newsletter trip wedding class lesson`);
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
  adhd disorder syndrome disease anxiety depression migraine disabled wheelchair epileptic`);

/** Adjectives and participles that hold for years. Most others, after "I am", are moods. */
export const TRAITS = new Set([
  ...RESTRICTIONS,
  ...wordSet(`married single divorced widowed engaged retired unemployed employed self-employed old
    left-handed right-handed tall short gay lesbian bisexual queer trans non-binary nonbinary male
    female religious atheist agnostic bilingual fluent introverted extroverted shy based born raised
    named called located originally responsible certified licensed enrolled diagnosed adopted hired
    promoted passionate obsessed fond addicted freelance remote overweight bald active`),
]);
export const LEANINGS =
  phrases(`afraid|scared|terrified of, good|bad|terrible|great at, into, new to, interested in, more of a,
  from, in charge of, in college|school|university|grad|law|medical|therapy|high|sales,
  on a|the? diet|keto|medication|leave|team|maternity|paternity`);

/** They measure something without saying what. */
export const MEASURES = wordSet(`dozen total pound lb kilo kg mile km percent page chapter episode
  issue session`);

/** What a food or a substance does to somebody who cannot take it. */
export const SYMPTOMS =
  wordSet(`swell itch itchy sneeze wheeze vomit sick ill nauseous dizzy bloated
  rash hive migraine headache heartburn cramp eczema asthma allergy stomach throat anxious jittery`);

/** Occasions and pursuits that belong to a life, and never to a task. */
export const PURSUITS =
  wordSet(`job career interview internship scholarship college university school
  club league tournament championship race marathon concert gig festival recital rehearsal audition
  band choir gym trip holiday vacation cruise honeymoon wedding funeral reunion charity shelter church
  restaurant museum hospital surgery grandparent degree exam semester hobby sport gallery
  exhibition theatre theater campsite retirement divorce therapy`);

/** "My hero Aldric" and "my script Foo" are made, and nobody's companions. */
export const CREATIONS =
  wordSet(`character protagonist antagonist hero heroine villain narrator oc npc
  avatar wizard rogue paladin bard class app program bot model tool library story poem`);

/** States that are over in hours or days. */
export const PASSING =
  wordSet(`headache cold flu fever hangover cough nap mood blast lunch breakfast
  dinner snack break rush hurry mess idiot fool moron dummy genius wreck loss blank bed hiccup throat meeting feeling
  tired bored hungry sleepy exhausted stuck confused sick sore late busy stressed sad`);

/** What a preference about the assistant's answers is about. */
export const ANSWER_STYLE = wordSet(`answer response reply explanation bullet emoji jargon markdown
  tone concise disclaimer preamble summary`);

/** What praise or blame for a piece of work is about. */
export const DRAFT_PARTS =
  wordSet(`first second third last latter former new previous option one idea
  tone ending beginning intro title name wording style structure layout design look direction way
  sound format list plan line part rhyme`);

/** Things that people keep for years. */
export const POSSESSIONS = wordSet(`house apartment flat condo cabin farm ranch garden yard pool car
  truck van motorcycle motorbike bike bicycle boat yacht guitar piano violin camera laptop tattoo
  business shop store restaurant studio band job mortgage degree phd licence license aquarium
  suv jeep scooter kayak canoe caravan drum cello telescope ukulele`);

/** Getting or starting one of these is a milestone. */
export const ACHIEVEMENTS =
  wordSet(`job promotion degree diploma phd licence license married engaged
  divorced promoted hired fired laid accepted diagnosed surgery pregnant baby puppy kitten tattoo
  business college university`);

/** After "I am", these react to what was just said. */
export const REACTIONS = wordSet(`glad sorry sure happy curious surprised jealous grateful thankful
  aware certain confident impressed amazed supposed wrong right fine okay ok alright done`);
export const DEGREES = phrases("a little|bit|tad, all ears, no expert");

/** The things that help is asked with. */
export const WORK_IN_HAND = wordSet(`error bug exception warning crash query typo output input code
  function method variable array string loop script file folder regex column row dataframe dataset
  csv json object component button endpoint branch commit repo build log command syntax formula
  equation integer triangle spreadsheet slide essay paragraph sentence draft worksheet prompt
  screenshot password token pdf dict dictionary index parser argument parameter timeout port docs
  documentation constructor module compiler server database api trace cache cpu gpu timestamp mapping`);
/** Those, and words for the asking itself, which are as common in small talk. */
export const TASK_MATTER = new Set([
  ...WORK_IN_HAND,
  ...wordSet(`issue problem trouble question doubt request answer response reply suggestion advice tip
    help example explanation mistake approach solution result cell table container value number
    sheet email letter text word message homework assignment conversation chat version page link
    information info detail feedback favor favour follow-up key field form test section package`),
]);

/** Lasting illnesses whose names have no telltale ending. */
export const ILLNESSES =
  wordSet(`cancer tumour tumor lymphoma melanoma myeloma sarcoma carcinoma glaucoma
  lupus eczema gout hiv copd ibs pcos ptsd ocd autism dementia schizophrenia bipolar tinnitus vertigo
  hypertension angina apnea apnoea palsy emphysema sciatica crohn parkinson alzheimer dyspraxia`);
export const BODY_PARTS =
  wordSet(`arm leg wrist ankle knee hip shoulder elbow foot hand finger thumb
  toe rib collarbone nose jaw neck back spine skull pelvis tooth hamstring ligament tendon acl`);

/** To go off one of these is to stray or to stop a treatment, and says nothing of taste. */
export const NOT_TASTES =
  wordSet(`topic track script course piste road grid plan budget schedule duty
  sick work medication meds pill antidepressant insulin steroid statin`);

/** A role that holds one of these belongs to a story or a rehearsal, where the user has a part too. */
export const MAKE_BELIEVE =
  wordSet(`character narrator villain hero wizard witch sorcerer mage knight
  king queen prince princess lord emperor pirate captain dragon elf dwarf orc goblin vampire werewolf
  ghost demon god alien robot android spy detective sheriff cowboy samurai ninja assassin thief guard
  innkeeper bartender barkeep merchant shopkeeper waiter waitress butler genie oracle medieval fantasy
  magical fictional kingdom castle tavern dungeon quest spaceship starship apocalypse scene
  interviewer interviewing customer stranger officer receptionist`);

/** What a person belongs to until they leave it. */
export const AFFILIATIONS = wordSet("job company firm employer band army navy university college");
