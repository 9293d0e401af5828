/** Classes of verbs, by lemma. */
import { wordSet } from "../../../../domain/wording/word-lists.ts";
import { phrases } from "./notation.ts";

export const LIKING =
  wordSet(`love like enjoy prefer adore hate dislike detest loathe despise favour
  favor`);

/** What is thought, said or felt just now: it belongs to the conversation. */
export const MENTAL = wordSet(`think know understand mean wonder guess suppose assume bet imagine
  doubt agree disagree appreciate apologize apologise thank realize realise notice expect forget
  remember recall misunderstand misread mistype figure suspect reckon feel seem sound look hear
  consider decide mind care promise swear admit blame follow relate wait worry struggle hurt ache
  say ask tell mention explain describe suggest recommend claim insist talk believe bother reply answer question
  confuse misspell mispronounce`);

export const NOT_MENTAL = phrases(`look|looks after, care|cares for, struggle|struggles with,
  follow a, know how to`);
export const INTENDING =
  phrases(`thinking|thought of|about, considering|considered, decided to|on, looking for|into|at|to,
  looking forward to, consider myself`);

/** What follows them is a goal, if it is something to do in the world. */
export const ASPIRING = phrases(
  `want|wants|wanted|hope|hopes|hoping|intend|like|love to, dream|dreamed|dreamt of`,
);

/** A course that someone has set, as opposed to a whim. */
export const AMBITIONS =
  phrases(`to be a|an, to get into, to go to|back college|school|university|law,
  to become|learn|study|own|open|start|move|retire|pursue|work|teach|adopt|finish|lose|volunteer`);

export const WANTING = wordSet("want wish hope need require intend wanna gotta gonna crave dream");

/** Steps in getting something to work. */
export const TINKERING = wordSet(`try attempt check test click press type paste copy attach upload
  download install reinstall uninstall restart reboot update upgrade delete remove fix debug compile
  call send receive enter select open close load print return throw fail crash break freeze solve
  calculate compute convert define declare initialize import configure push pull merge commit rebase
  refresh search google submit edit replace encounter mess spill drop leave`);

/** They change somebody's circumstances, so they are worth keeping whenever they happened. */
export const LIFE_EVENTS = wordSet(`move relocate emigrate marry divorce engage graduate retire quit
  resign join adopt hire promote diagnose born grow switch enrol enroll win publish launch inherit died
  become major study live work stop`);
export const ACQUIRING = wordSet("buy purchase sell");

/** With a name after them, they tell of somebody or something in the user's life. */
export const ENCOUNTERING = wordSet("meet visit attend read use date see finish start take play");

/** In the simple present they describe a life, whatever their object. */
export const BIOGRAPHICAL =
  wordSet(`live work study teach own rent speak play lead manage coach run use eat wear collect
  commute attend practise practice train specialise specialize earn weigh identify belong support
  come ride grow share suffer avoid code program write take sell smoke drink drive cook volunteer`);

/** They pass their meaning on to the verb after "to". */
export const CATENATIVES = wordSet("try have plan get");

/** In the progressive they name an undertaking, and not what is going on this minute. */
export const UNDERTAKINGS = wordSet(`learn study train build develop work live move relocate
  save raise renovate remodel date expect teach major pursue recover volunteer rent start launch
  marry retire switch organise organize host travel visit grow coach restore attend apply prepare
  practice practise manage lead adopt buy sell graduate collect migrate`);

/** What people try to do for months. */
export const STRIVINGS = wordSet("learn lose quit eat save cut reduce become exercise sleep stay");

/** After "can" or "cannot", these state a taste, a restriction or a skill. */
export const ABILITIES = wordSet("stand bear eat drink tolerate digest speak swim drive play cook");

/** They say little without a specific object. */
export const LIGHT = wordSet(
  "be have do get make take go come put give keep find see let set run add",
);

/** They mean something with no object at all. */
export const SELF_SUFFICIENT = wordSet(`smoke drink drive swim cook bake knit paint sing dance vape
  retire graduate divorce meditate surf ski hike teach freelance volunteer travel jog stutter snore
  read exercise garden fish hunt camp sail sew cycle golf skate shop game climb kayak draw bike row dive
  crochet quilt`);

/** Verbs of everyday life that double as nouns, and so mislead the tagger. */
export const EVERYDAY = new Set([
  ...LIKING,
  ...wordSet(`live work study teach play run drive own use speak lead manage cook train coach need
    want drink eat commute volunteer start turn visit`),
]);

export const EXPERIENCING = wordSet(
  "visit attend go meet play learn buy find finish start book join plant",
);
export const MOVING = wordSet("go move travel fly drive get come return");
export const CAUSING = wordSet("make give trigger upset cause bring");

/** They give a running total: "that makes five". */
export const TOTALLING = wordSet("be make bring take put");

export const IRREGULAR_PAST = wordSet("quit put cut set let hit hurt");

/** What an assistant is told to do. */
export const COMMANDS = wordSet(`write give tell show explain help make create generate list suggest
  recommend find fix translate summarize summarise rewrite draft describe compare calculate solve
  convert check review add remove use keep answer reply respond call address refer include avoid skip
  be speak talk format provide put stop start end ask assume cite remember forget delete erase note
  try let imagine pretend act plan teach mention apologize apologise say send spell default stick prefer`);

export const REPORTING = wordSet("say tell claim insist ask shout whisper reply think believe");

/** What follows them is taken to be so. */
export const FACTIVE = wordSet(
  "know realize realise forget remember admit mention decide discover",
);

/** What follows them is not claimed to be so. */
export const UNREAL = wordSet("wish hope imagine pretend suppose dream doubt wonder maybe perhaps");

export const INJURING = wordSet("break fracture sprain twist tear dislocate injure hurt");
/** Even as a gerund, these name no activity. */
export const EMPTY = wordSet("be have do get go come take put keep let see");
