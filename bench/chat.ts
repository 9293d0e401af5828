/** Distinct English messages, made by recombining words. */
const list = (words: string) => words.split(", ");

const PEOPLE = list(
  "sister, brother, cousin, neighbour, colleague, friend, aunt, uncle, landlord, niece",
);
const NAMES = list(
  "Ines, Tobiah, Wren, Dagny, Anselm, Perpetua, Lucan, Osric, Maren, Caspian, Yusuf, Priya, Kofi, Elin, " +
    "Mateo, Sana, Ravi, Noor, Jonas, Akira, Leila, Bruno, Greta",
);
const VERBS = list("collects, repairs, paints, sells, photographs, builds, restores");
const THINGS = list(
  "accordions, bicycles, clocks, kayaks, radios, teapots, lanterns, violins, maps, kites, typewriters, " +
    "beehives, sledges, telescopes, quilts, puppets, canoes",
);
const TASKS = list("explain, summarise, compare, list, outline, describe, check");
const TOPICS = list(
  "binary search trees, the French Revolution, compound interest, plate tectonics, sourdough starters, " +
    "garbage collection, the offside rule, photosynthesis, Roman concrete, public key cryptography, tides",
);

/** The lists' lengths share no factor, so their combinations take long to repeat. */
const pick = (words: readonly string[], n: number) => words[n % words.length];

export const fact = (n: number): string =>
  `My ${pick(PEOPLE, n)} ${pick(NAMES, n)} ${pick(VERBS, n)} old ${pick(THINGS, n)}.`;

export const chatter = (n: number): string =>
  `Thanks, I think I follow. Could you ${pick(TASKS, n)} the main ideas behind ${pick(TOPICS, n)} ` +
  `in about ${100 + n} words, with one example?`;
