import { DAY_MS, type Period } from "../../domain/time.ts";
import type { IsAllowed } from "../best.ts";
import { holdingAll, type LexicalScores, scoreTerms } from "../lexical/bm25.ts";
import type { Catalog } from "../lexical/catalog.ts";
import type { LexicalSnapshot } from "../lexical/index.ts";
import type { Pace } from "../pace.ts";
import { otherFormsOf } from "../text/irregular.ts";
import { capitalisedIn, termsOf } from "../text/words.ts";
import type { Similarities } from "../vector/similarities.ts";
import type { Query } from "./query.ts";
import { speakersIn } from "./speakers.ts";

/** A name says who spoke far more often than it stands in what they said. */
const SPEAKER_NAME_WEIGHT = 0.1;

/** What the indexes say of one query. Nothing here reads the log. */
export interface Evidence {
  readonly query: Query;
  readonly catalog: Catalog;
  readonly words: LexicalScores;
  readonly similarities: Similarities | undefined;
  /** How many of its terms are not a speaker's name. */
  readonly subjectTerms: number;
  readonly namesOneSpeaker: boolean;
  readonly isByNamedSpeaker: IsAllowed;
  readonly isAtNamedTime: IsAllowed;
  readonly isAroundNamedTime: IsAllowed;
}

export async function evidenceOf(
  query: Query,
  snapshot: LexicalSnapshot,
  similarities: Similarities | undefined,
  pace?: Pace,
): Promise<Evidence> {
  const { catalog } = snapshot;
  const speakers = speakersIn(query, snapshot);
  const names = termsOf([...speakers.keys()].join(" "));
  const capitalised = termsOf(capitalisedIn(query.text).join(" "));
  const weighted = query.terms.map((term) => ({
    term,
    weight: names.includes(term) ? SPEAKER_NAME_WEIGHT : 1,
    // "Drew" and "the Fed" are not verbs.
    otherForms: capitalised.includes(term) ? [] : otherFormsOf(term),
  }));
  return {
    query,
    catalog,
    words: await scoreTerms(snapshot, weighted, pace),
    similarities,
    subjectTerms: query.terms.filter((term) => !names.includes(term)).length,
    namesOneSpeaker: speakers.size === 1,
    // Naming two speakers singles out neither, and no row holds both names.
    isByNamedSpeaker:
      speakers.size > 0 ? holdingAll(snapshot, [...speakers.values()]) : () => false,
    // The named day may be another time zone's, and people tell of a day for about a week after it.
    isAtNamedTime: saidWithin(catalog, query.periods, 0, DAY_MS),
    isAroundNamedTime: saidWithin(catalog, query.periods, DAY_MS, 7 * DAY_MS),
  };
}

function saidWithin({ times }: Catalog, periods: readonly Period[], before: number, after: number) {
  return (seq: number): boolean => {
    const time = times[seq]!;
    for (const { start, end } of periods)
      if (time >= start - before && time < end + after) return true;
    return false;
  };
}
