export interface Slot {
  readonly choices: ReadonlySet<string>;
  readonly isOptional: boolean;
}

export type Phrases = readonly (readonly Slot[])[];

/**
 * Phrases, written with commas between them and contractions spelt out. `a|b` is either word, and
 * `a?` may be left out.
 */
export const phrases = (list: string): Phrases =>
  list.split(",").map((phrase) =>
    [...phrase.matchAll(/([^\s?]+)(\?)?/g)].map(([, choices, optional]) => ({
      choices: new Set(choices!.split("|")),
      isOptional: optional !== undefined,
    })),
  );

const indexes = new WeakMap<Phrases, ReadonlyMap<string, Phrases>>();

/** The phrases that each word can open. Most words open none, and are passed over at once. */
export function byFirstWord(all: Phrases): ReadonlyMap<string, Phrases> {
  const known = indexes.get(all);
  if (known) return known;
  const index = new Map<string, Phrases>();
  for (const slots of all) {
    const required = slots.findIndex(({ isOptional }) => !isOptional);
    for (const word of slots.slice(0, required + 1).flatMap(({ choices }) => [...choices]))
      index.set(word, [...(index.get(word) ?? []), slots]);
  }
  indexes.set(all, index);
  return index;
}
