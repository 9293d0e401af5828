import { otherFormsOf } from "../text/irregular.ts";
import { passagesOf } from "../text/passages.ts";
import { termsOf } from "../text/words.ts";
import { type Query, spelledOut } from "./query.ts";

/** A message up to this long is returned whole. */
const WHOLE_LENGTH = 1000;

/** The part of a long message that matched. `nearest` is its passage closest in meaning. */
export function snippetOf(text: string, query: Query, nearest: number | undefined): string {
  if (text.length <= WHOLE_LENGTH) return text;
  const passages = passagesOf(text);
  const [start, end] = aroundPhrase(passages, query) ?? bestPassage(passages, query, nearest);
  const snippet = passages.slice(start, end).join("").trim();
  return `${start > 0 ? "… " : ""}${snippet}${end < passages.length ? " …" : ""}`;
}

/** One passage that holds the first phrase, or two if the phrase runs across a cut. */
function aroundPhrase(passages: readonly string[], { phrases: [phrase] }: Query) {
  if (phrase === undefined) return undefined;
  for (const span of [1, 2]) {
    const start = passages.findIndex((_, index) =>
      spelledOut(passages.slice(index, index + span).join("")).includes(phrase),
    );
    if (start >= 0) return [start, start + span] as const;
  }
  return undefined;
}

function bestPassage(passages: readonly string[], { terms }: Query, nearest: number | undefined) {
  const held = passages.map((passage) => {
    const own = new Set(termsOf(passage));
    return terms.filter((term) => [term, ...otherFormsOf(term)].some((form) => own.has(form)));
  });
  // A term that the whole message is about says little of where to look in it.
  const worth = new Map(
    terms.map((term) => [term, 1 / held.filter((h) => h.includes(term)).length]),
  );
  const scores = held.map(
    (own, index) =>
      own.reduce((sum, term) => sum + worth.get(term)!, 0) +
      (index === nearest ? terms.length / 3 : 0),
  );
  const best = scores.reduce((top, score, index) => (score > scores[top]! ? index : top), 0);
  return [best, best + 1] as const;
}
