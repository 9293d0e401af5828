import { wordList } from "../../../../domain/wording/word-lists.ts";
import { classes, termOf, terms } from "./terms.ts";

/** Kinds of thing, by the word that names the kind. */
export const KINDS = classes({
  colour: "red orange yellow green blue purple violet pink brown black white grey teal turquoise",
  season: "spring summer autumn winter",
  drink: "coffee tea espresso latte cappuccino matcha decaf",
  language: `english french german spanish italian portuguese dutch norwegian swedish danish finnish
    polish russian ukrainian turkish arabic hebrew hindi chinese mandarin japanese korean greek`,
  editor: "vim neovim emacs vscode sublime intellij helix zed nano",
  system: "windows macos linux ubuntu debian fedora",
  phone: "iphone android pixel galaxy",
  browser: "chrome firefox safari",
  database: "postgres postgresql mysql sqlite mongodb redis oracle dynamodb",
  cloud: "aws azure gcp heroku vercel netlify cloudflare",
  code: "python java javascript typescript rust ruby kotlin swift php scala",
  framework: "react vue angular svelte django rails",
  messenger: "slack teams discord signal telegram whatsapp",
  spreadsheet: "excel airtable",
  notes: "notion obsidian evernote",
  forge: "github gitlab bitbucket",
  department: "sales marketing finance engineering hr support operations",
  indentation: "tabs spaces",
  units: "metric imperial",
  scale: "celsius fahrenheit",
  transport: "bus train tram subway metro ferry bike car",
  car: `audi bmw chevy chevrolet fiat ford honda hyundai jeep kia lexus mazda mercedes nissan peugeot
    porsche renault skoda subaru tesla toyota volkswagen volvo`,
});

/** A word, and the narrower words that it covers. */
export const BROADER = classes({
  pet: "dog puppy cat kitten hamster rabbit parrot goldfish snake lizard",
  child: "son daughter baby toddler twins",
  sibling: "brother sister",
  meat: "beef pork chicken steak bacon ham lamb burger sausage hamburger ribs",
  alcohol: "beer wine whisky whiskey vodka gin cocktail rum",
  seafood: "shrimp prawn lobster crab oyster sushi salmon",
  sport: "football soccer basketball baseball tennis hockey golf rugby cricket volleyball",
  instrument: "guitar piano violin drums cello flute trumpet saxophone",
  vegetable: "broccoli carrot spinach kale cabbage",
  fruit: "apple banana mango strawberry peach",
  read: "book novel",
  outdoors: "hiking camping",
  music: "jazz rap song concert band",
});

export const ALCOHOL = termOf("alcohol");

/** Jobs by field. Two in one field may well describe the same job. */
export const OCCUPATIONS = classes({
  technology: "engineer developer programmer architect designer analyst scientist researcher",
  health: "doctor physician surgeon paediatrician pediatrician gp psychiatrist",
  nursing: "nurse midwife paramedic",
  teaching: "teacher professor lecturer tutor instructor",
  law: "lawyer attorney solicitor barrister judge",
  money: "accountant auditor banker bookkeeper",
  food: "chef baker waiter waitress bartender barista",
  shops: "cashier salesman salesperson clerk receptionist",
  building: "plumber electrician carpenter builder welder mechanic",
  news: "journalist reporter",
  ...Object.fromEntries(
    wordList(`dentist vet pharmacist therapist pilot farmer firefighter librarian soldier driver
      janitor hairdresser`).map((job) => [job, job]),
  ),
});

export const TITLES =
  terms(`head director manager lead chief officer president ceo cto cfo vp intern
  consultant assistant employee employed`);
export const POSTS = terms("job role position");
/** "Work at" and "work for" take these without naming an employer. */
export const NOT_EMPLOYERS = terms(
  "home night weekend time hour free fun money client people year",
);

/** States of which one holds at a time, by attribute and then by value. */
export const STATES = {
  "relationship status": classes({
    single: "single unmarried",
    engaged: "engaged",
    married: "married",
    divorced: "divorced separated",
    widowed: "widowed",
  }),
  diet: classes({ vegan: "vegan", vegetarian: "vegetarian", pescatarian: "pescatarian" }),
  handedness: classes({ left: "lefthanded", right: "righthanded" }),
};

export const DWELLINGS = terms("flat house condo cabin cottage dorm bungalow studio houseboat");

/** Someone has one of each, so that a new value replaces the old. */
export const SINGLE_VALUED = terms(`nickname surname address email number timezone zone pronoun
  manager supervisor landlord dentist doctor gp therapist employer company title job role salary rent
  budget deadline goal target weight height size age phone laptop car editor browser bank username
  handle major wife husband partner girlfriend boyfriend spouse office gym school`);

/** These never change, so that two values cannot both have been true. */
export const FIXED = terms("birthday birthplace hometown anniversary blood");

/** "My friend" may be a different one each time. */
export const ONE_OF_MANY =
  terms(`friend colleague coworker cousin neighbour neighbor client customer
  student classmate teammate aunt uncle niece nephew buddy`);

export const GROUPS = terms("team family household band club");

export const COMPANIONS =
  terms(`wife husband partner girlfriend boyfriend spouse mother father parent
  brother sister son daughter child grandmother grandfather dog cat manager roommate flatmate`);

const OPPOSITE_PAIRS = `
  tall short, rich poor, young old, early late, easy hard, easy difficult, good bad, good terrible,
  great terrible, happy sad, happy unhappy, happy miserable, big small, cheap expensive, fast slow,
  hot cold, shy outgoing, introvert extrovert, introverted extroverted, employed unemployed,
  brief detailed, short long, short detailed, brief long, brief verbose, formal casual,
  formal informal, light dark, morning night, morning evening, beginner expert, healthy unhealthy,
  tidy messy, quiet loud, indoors outdoors, alive dead, open closed, window aisle, boring fun,
  boring interesting, ugly beautiful, ugly cute, best worst, oldest youngest, remote onsite`;

const OPPOSITES = new Set(
  OPPOSITE_PAIRS.split(",").map((pair) => wordList(pair).map(termOf).toSorted().join()),
);

export const areOpposites = (a: string, b: string): boolean =>
  OPPOSITES.has([a, b].toSorted().join());

/** What changes the noun after it into something else. */
export const NOT_QUITE = terms("half toy model fake former ex");

export const PRAISE = terms(`great awesome amazing wonderful fantastic delicious tasty fun beautiful
  cute lovely best good nice cool interesting fascinating relaxing exciting yummy excellent`);
export const SCORN = terms(`awful terrible horrible disgusting gross boring worst stupid ugly nasty
  annoying overrated dumb lame`);

/** A state, and what someone in it does not have or eat. */
export const RULED_OUT_BY: ReadonlyMap<string, ReadonlySet<string>> = new Map([
  [termOf("vegetarian"), terms("meat")],
  [termOf("vegan"), terms("meat seafood")],
  [termOf("single"), terms("wife husband girlfriend boyfriend")],
  [termOf("unmarried"), terms("wife husband")],
  [`not ${termOf("married")}`, terms("wife husband")],
  [termOf("unemployed"), terms("job manager")],
  [termOf("retired"), terms("job manager")],
]);
