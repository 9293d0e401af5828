import { wordSet } from "../word-lists.ts";

/** Capitalised wherever they stand, and still no names. */
export const NEVER_NAMES = wordSet(`
  i im ok okay lol omg btw am pm
  monday tuesday wednesday thursday friday saturday sunday mondays tuesdays wednesdays
  thursdays fridays saturdays sundays`);

export const MONTHS = wordSet(`
  january february march april may june july august september october november december
  jan feb mar apr jun jul aug sep sept oct nov dec`);

/** Words that open a sentence and are never the start of a name. */
export const OPENERS = wordSet(`
  a an the this that these those my our your his her its their some any no every each all both most
  many much few several other another one two three four five six seven eight nine ten
  we you he she it they me there here someone somebody everyone everybody nobody nothing everything
  something user assistant who what when where why how which whenever whatever
  in on at by for from to of with without about after before since until during over under between
  around as like and but or so if because although though while unless once also then than
  yes not never always often sometimes usually now today tonight tomorrow yesterday last next
  just still only even maybe perhaps please well actually however anyway
  oh ah wow haha yeah yep nope sure right sorry good great hi hey hello thank thanks
  is are was were be been has have had do does did can could would should must might
  don't doesn't didn't can't won't isn't
  answer ask avoid call explain forget give keep let make note prefer remember remind reply respond
  say send show speak stop talk tell try use write
  lives works likes loves hates dislikes prefers enjoys uses owns wants needs speaks plays studies
  drives eats drinks runs teaches takes visits knows goes reads writes makes keeps plans manages
  went got met took left bought sold ran grew born allergic favourite favorite name
  ich wir mein meine der die das ein eine je nous mon ma mes le la les un une yo mi mis el los las
  io il mio mia eu meu minha ik mijn jeg jag min я мы мой моя у в`);

/** Common subjects of short facts, which only their place in the sentence capitalises. */
export const COMMON_NOUNS = wordSet(`
  work life home school money family time coffee tea milk food music sleep exercise weather dinner
  lunch breakfast rent code people things kids children mum mom dad mother father wife husband
  partner son daughter brother sister dog cat job age birthday green blue red black white yellow`);

/** Lower-case words inside a name: "Bank of England", "Ludwig van Beethoven". */
export const PARTICLES = wordSet(
  "of de del della da do di du van von der den la le al el bin upon &",
);

export const TITLES = wordSet("mr mrs ms mx dr prof st mt");
