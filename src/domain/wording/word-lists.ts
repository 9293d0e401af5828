/** Lists of words are written as one string, with spaces between them. */

export const wordList = (list: string): string[] => list.trim().split(/\s+/);

export const wordSet = (list: string): ReadonlySet<string> => new Set(wordList(list));

/** Part of a pattern, which matches any one of them. */
export const anyOf = (list: string): string => `(?:${wordList(list).join("|")})`;
