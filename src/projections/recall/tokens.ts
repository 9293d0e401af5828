export type TokenCounter = (text: string) => number;

/** Other models' tokenizers cut the same text a little finer. */
const MARGIN = 1.1;
const CHARACTERS_PER_TOKEN = 4;
/** Even random lowercase letters pair up this often. Anything else may take a token for each byte. */
const TOKENS_PER_PLAIN_LETTER = 0.7;

let loaded: TokenCounter | undefined;

/** Needs no vocabulary, and so counts English nearly three times over. */
export function mostTokensIn(text: string): number {
  const rest = text.replaceAll(/ ?[a-z]{2,}/g, "");
  const letters = text.length - rest.length;
  return letters * TOKENS_PER_PLAIN_LETTER + new TextEncoder().encode(rest).length * MARGIN;
}

/**
 * A real tokenizer, because no estimate holds across scripts, code and identifiers. Its vocabulary
 * is large, so it loads on first use, and a caller in a hurry makes do until it has.
 */
export async function defaultTokenCounter(isHurried: boolean): Promise<TokenCounter> {
  if (loaded) return loaded;
  const loading = load();
  if (!isHurried) return loading;
  loading.catch(() => undefined);
  return mostTokensIn;
}

async function load(): Promise<TokenCounter> {
  const { countTokens } = await import("gpt-tokenizer/encoding/cl100k_base");
  const asPlainText = { disallowedSpecial: new Set<string>() };
  loaded = (text) =>
    Math.max(countTokens(text, asPlainText) * MARGIN, text.length / CHARACTERS_PER_TOKEN);
  return loaded;
}
