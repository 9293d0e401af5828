import { wordSet } from "../../../../domain/wording/word-lists.ts";

export const SPEAKER = wordSet("i we");
export const SPEAKERS_OWN = wordSet("my our");
export const FIRST_PERSON = wordSet("i we my our me us mine myself");
export const LISTENER = wordSet("you your yours yourself");
export const SUBJECT_PRONOUNS = wordSet("i we you he she it they there that this these those");
export const POSSESSIVES = wordSet("my our your his her their its");
export const ARTICLES = wordSet("a an the");
export const POINTERS = wordSet("this that these those here above below following attached such");
export const ANAPHORS = wordSet("it them him her they he she his their its there");
export const QUESTION_WORDS = wordSet("what which who whom whose where when why how");
export const NEGATIONS = wordSet("not never no");

export const MODALS = wordSet("can could may might must shall should will would");
export const AUXILIARIES = new Set([
  ...MODALS,
  ...wordSet("am is are was were be been being have has had do does did"),
]);
export const PAST_AUXILIARIES = wordSet("was were had did");

/** Adverbs that stand between a subject and its verb, which the tagger often takes for others. */
export const MID_ADVERBS = wordSet(`not never always also just still only even really now no longer
  both all first once often kinda sorta already much ever sometimes almost`);

/** They join clauses that can each stand alone. */
export const COORDINATORS = wordSet(`and but so because cause cuz since as although though plus yet
  whereas given considering`);
/** They open a clause that says when another holds. */
export const SUBORDINATORS = wordSet(
  "when whenever while after before until once if unless whether",
);
export const CONDITIONS = wordSet("if unless whether");

/** Nouns and pronouns that name nothing in particular. */
export const VAGUE = wordSet(`thing things stuff something anything nothing everything one ones lot
  lots bit some any few couple way kind sort part idea ideas clue point sense time times moment
  option options other others rest same both either someone anyone everyone ton tons while fun age mind gist chance look`);

/** Common in other languages that use this alphabet, and not English words. */
export const FOREIGN = wordSet(`jeg jag och og ikke inte det ett er är har på til med som av att af
  ich und ist nicht ein eine der das mit bin habe ik het een niet zijn je suis les est une et pas du
  avec dans mon que qui el los las una es por para con muy yo soy tengo mi de la le en il sono che di
  della gli skal vil kan ikkje mam mamy não uma eu meu em nie jest się że jestem na w z ja se sem ve bir ben saya dan yang`);

/** Contractions typed without their apostrophe, and other shorthand. */
export const RESPELLINGS: ReadonlyMap<string, string> = new Map([
  ...[
    ...wordSet(`I I'm I've don't doesn't didn't can't won't isn't aren't wasn't haven't hasn't
      couldn't wouldn't shouldn't that's what's there's he's she's you're they're`),
  ].map((word) => [word.toLowerCase().replace("'", ""), word] as const),
  ["cannot", "can't"],
  ["u", "you"],
  ["ur", "your"],
  ["pls", "please"],
  ["plz", "please"],
]);

export const CLITICS: Readonly<Record<string, string>> = {
  "'m": "am",
  "'re": "are",
  "'ve": "have",
  "'ll": "will",
  "'d": "would",
  "n't": "not",
};
export const CLIPPED_STEMS: Readonly<Record<string, string>> = { ca: "can", wo: "will", ai: "am" };

/** After these, a noun's "'s" is a verb and not a possessive. */
export const AFTER_COPULA = wordSet(
  "a an the my not been got in at on from called named very also",
);

export const ABBREVIATIONS = wordSet("mr mrs ms dr prof st mt jr sr vs etc inc approx");

export const TIME_OPENERS = wordSet("last next this every yesterday today tomorrow since back");
/** A clause that follows one of these completes it: "not sure I can", "the day I left". */
export const EMBEDDING = wordSet("sure glad afraid likely possible true long much day year people");
/** After a noun, what these open can be left off, and the rest stays true. */
export const TAIL_OPENERS = wordSet(`in on at with for from to about like that which who when while
  after before since and so because there here thanks`);
export const NUMERALS =
  wordSet(`one two three four five six seven eight nine ten eleven twelve fifteen
  twenty thirty forty fifty sixty hundred thousand`);
export const ORDINALS = wordSet("second third fourth fifth sixth seventh eighth ninth tenth");
export const DOUBTS = wordSet("maybe perhaps possibly hopefully ideally someday");
