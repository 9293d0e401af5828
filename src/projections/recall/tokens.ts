export type TokenCounter = (text: string) => number;

/** Other models' tokenizers cut the same text a little finer. */
const MARGIN = 1.1;
const CHARACTERS_PER_TOKEN = 4;

/**
 * A real tokenizer, because no estimate holds across scripts, code and identifiers. Its vocabulary
 * is large, so it loads on first use.
 */
export async function defaultTokenCounter(): Promise<TokenCounter> {
  const { countTokens } = await import("gpt-tokenizer/encoding/cl100k_base");
  const asPlainText = { disallowedSpecial: new Set<string>() };
  return (text) =>
    Math.max(countTokens(text, asPlainText) * MARGIN, text.length / CHARACTERS_PER_TOKEN);
}
