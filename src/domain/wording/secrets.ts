import { MAY_NAME_A_SECRET, namedSecrets } from "./secrets/named.ts";
import { MAY_HOLD_A_SHAPE, shapedSecrets } from "./secrets/shapes.ts";
import { masked } from "./secrets/spans.ts";

/**
 * Replaces keys, tokens, passwords, PINs and card numbers with `[secret]`. It takes time linear in
 * the text, and most prose is passed over with two searches.
 *
 * @example
 * withoutSecrets("My password is hunter2."); // "My password is [secret]."
 */
export function withoutSecrets(text: string): string {
  const spans = [
    ...(MAY_HOLD_A_SHAPE.test(text) ? shapedSecrets(text) : []),
    ...(MAY_NAME_A_SECRET.test(text) ? namedSecrets(text) : []),
  ];
  return spans.length === 0 ? text : masked(text, spans);
}
