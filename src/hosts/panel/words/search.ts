import type { Coverage } from "../../../index.ts";

/** Why a search may have missed something: how to say so after its count, and when it found nothing. */
export const GAPS = {
  loading: {
    afterCount: " so far. Search by meaning is still loading.",
    title: "Nothing yet",
    advice: "More may appear here in a moment.",
  },
  failed: {
    afterCount: ". Part of search is not working, so some may be missing.",
    title: "Nothing found so far",
    advice: "Try the exact words, or search again later.",
  },
  indexing: {
    afterCount: " so far. Search is still being prepared.",
    title: "Nothing yet",
    advice: "More may appear here as search is prepared.",
  },
} as const;

export type Gap = keyof typeof GAPS;

export function gapOf({ lexical, semantic }: Coverage): Gap | undefined {
  const causes = [lexical, semantic].filter(({ complete }) => !complete).map(({ cause }) => cause);
  if (causes.includes("loading")) return "loading";
  if (causes.includes("failed")) return "failed";
  return causes.includes(undefined) ? "indexing" : undefined;
}
