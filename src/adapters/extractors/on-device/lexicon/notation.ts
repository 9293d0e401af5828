/** A set of words, written with spaces between them. */
export const wordSet = (list: string): ReadonlySet<string> => new Set(list.trim().split(/\s+/));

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
