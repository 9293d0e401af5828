import type { Coverage, Progress } from "../../../index.ts";
import { caution, good, type Span } from "../terminal/lines.ts";
import { notes, numeral } from "./words.ts";

export const CATCH_UP = 'Run "annals status --wait" to catch up.';

const share = ({ indexed, total }: Progress): string => `${numeral(indexed)} of ${numeral(total)}`;

export function coverageSpan(progress: Progress): Span {
  const { complete, reason } = progress;
  if (reason !== undefined) return caution(notes(share(progress), reason));
  return complete
    ? good(notes(share(progress), "complete"))
    : caution(notes(share(progress), "behind"));
}

/** What recall may miss and why, in one line, or nothing if it misses nothing. */
export function shortfallOf({ lexical, semantic }: Coverage): string | undefined {
  const behind = (way: string, progress: Progress) =>
    `Recall by ${way} reaches ${share(progress)} items. ${progress.reason ?? CATCH_UP}`;

  if (!lexical.complete) return behind("words", lexical);
  if (semantic.reason !== undefined) return `Recall by meaning is off. ${semantic.reason}`;
  return semantic.complete ? undefined : behind("meaning", semantic);
}

export const unrankedNote = ({ reranker }: Coverage): string | undefined =>
  reranker && `The hits were not reranked. ${reranker.reason}`;
