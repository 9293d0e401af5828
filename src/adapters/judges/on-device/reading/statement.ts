import type { Claim } from "../../../../domain/ports/learning.ts";
import type { Tagger } from "../../../english/tagger.ts";

import type { Attribute } from "./attributes/attribute.ts";
import { attributesOf } from "./attributes/index.ts";
import { propositionsOf, type Proposition } from "./propositions.ts";
import { quantitiesOf, type Quantity } from "./quantities.ts";
import { isEnglish, sentencesOf, topicsOf, type Word } from "./words.ts";

/** A proposition, with the values that it gives. */
export interface Assertion extends Proposition {
  readonly attributes: readonly Attribute[];
  readonly quantities: readonly Quantity[];
}

/** A memory as the rules see it. Text that is not English has no words and asserts nothing. */
export interface Statement {
  readonly claim: Claim;
  readonly words: readonly Word[];
  readonly topics: ReadonlySet<string>;
  readonly assertions: readonly Assertion[];
}

/** Assertions are compared in pairs. A longer text is a document, and only its copy is recognised. */
const MAX_CHARACTERS = 2_000;

export function readStatement(claim: Claim, tag: Tagger): Statement {
  const tagged = claim.text.length > MAX_CHARACTERS ? [] : sentencesOf(claim.text, tag);
  const sentences = isEnglish(tagged.flat()) ? tagged : [];
  const words = sentences.flat();
  return {
    claim,
    words,
    topics: topicsOf(words),
    assertions: propositionsOf(sentences).map(assertionOf),
  };
}

export const assertionOf = (proposition: Proposition): Assertion => ({
  ...proposition,
  attributes: attributesOf(proposition),
  quantities: quantitiesOf(proposition.complement),
});
