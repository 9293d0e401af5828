const SYLLABLES = "ka lo mi ne ru sa ti vo be da fi gu ho je py wa ze cor lin mar".split(" ");
const VOCABULARY = 100_000;

/** The same made-up text for the same seed. Its words are as unevenly common as a language's. */
export function proseFrom(seed: number): {
  text(words: number): string;
  below(limit: number): number;
} {
  let state = seed;
  const random = () => (state = (Math.imul(state, 1_664_525) + 1_013_904_223) >>> 0) / 2 ** 32;
  const words = Array.from({ length: VOCABULARY }, (_, rank) =>
    Array.from(rank.toString(SYLLABLES.length), (digit) => SYLLABLES[parseInt(digit, 36)]).join(""),
  );
  const word = (index: number) =>
    words[Math.floor(VOCABULARY ** random())] + (index % 12 === 11 ? "." : "");
  return {
    text: (count) => Array.from({ length: count }, (_, index) => word(index)).join(" "),
    below: (limit) => Math.floor(random() * limit),
  };
}
