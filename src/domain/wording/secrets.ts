import { assignedSecrets } from "./secrets/assigned.ts";
import { randomSecrets } from "./secrets/random.ts";
import { shapedSecrets } from "./secrets/shapes.ts";
import { masked } from "./secrets/spans.ts";
import { spokenSecrets } from "./secrets/spoken.ts";
import { PASSWORD } from "./secrets/vocabulary.ts";

/** Every secret comes with one of these, and most prose with neither. */
const SHAPE = /[\w-]{14}|\d{4}[ -]\d{4}|:\/\/|-----BEGIN|eyJ|ya29\./;
const NAME = new RegExp(
  `${PASSWORD}|key|secret|token|credential|bearer|basic|auth|pass|pw|pin\\b|cv[vc]| code|phrase|curl|mysql|sig(?:nature)?=`,
  "i",
);

const FINDERS = [
  { hint: SHAPE, finders: [shapedSecrets] },
  { hint: NAME, finders: [assignedSecrets, spokenSecrets, randomSecrets] },
];

/** A mask can change how the words beside it read, so a masked text is searched again. */
const MAX_PASSES = 4;

/**
 * Replaces keys, tokens, passwords, PINs and card numbers with `[secret]`. It takes time linear in
 * the text, and most prose is passed over with two searches.
 *
 * @example
 * withoutSecrets("My password is hunter2."); // "My password is [secret]."
 */
export function withoutSecrets(given: string): string {
  let text = given;
  for (let pass = 0; pass < MAX_PASSES; pass++) {
    const spans = secretsIn(text);
    if (spans.length === 0) break;
    text = masked(text, spans);
  }
  return text;
}

const secretsIn = (text: string) =>
  FINDERS.filter(({ hint }) => hint.test(text))
    .flatMap(({ finders }) => finders)
    .flatMap((find) => [...find(text)]);
