import { AnnalsError, messageOf } from "../../domain/errors.ts";
import type { Filter } from "../../domain/filter.ts";
import type { EventLog } from "../../domain/ports/store.ts";
import { endOf, periodOf } from "../../domain/time.ts";
import { chunksOf } from "../../domain/values.ts";
import { withoutSecrets } from "../../domain/wording/secrets.ts";
import { holdingAll } from "../lexical/bm25.ts";
import { facetsOf } from "../lexical/facets.ts";
import type { LexicalSnapshot } from "../lexical/index.ts";
import { LogView } from "../log-view.ts";
import type { Pace } from "../pace.ts";
import type { Coverage, Hindrance, ScopeProjections } from "../scope-projections.ts";
import { ROW } from "../segments/segment.ts";
import type { Similarities } from "../vector/matrix.ts";
import { type Conditions, Gate, type Hit } from "./gate.ts";
import { parseQuery, type Query, spelledOut } from "./query.ts";
import { Ranking } from "./ranking.ts";
import { snippetOf } from "./snippet.ts";
import { namedTimeIn } from "./times.ts";

/** How many rows each kind of evidence proposes at first. More are asked for if the gate says no. */
const DEPTH = 96;
const STILL_LOADING: Hindrance = {
  cause: "loading",
  reason: "Search by meaning is still loading, so only words were matched.",
};

export interface Recalled {
  hits: Hit[];
  coverage: Coverage;
}

export interface Search {
  readonly query: string;
  readonly limit: number;
  readonly now: number;
  readonly only?: "memories" | "passages" | undefined;
  readonly asOf?: string | undefined;
  readonly knownAt?: string | undefined;
  readonly filter?: Filter | undefined;
  readonly excludeConversation?: string | undefined;
  /** The query is a turn of a chat: its quotes are not search syntax, and outdated text is harmful. */
  readonly isTurn?: boolean;
  /** It answers from what is loaded if that will do, and says so in its coverage. */
  readonly isHurried?: boolean;
  /** On a page, which has to draw while common words are scored. */
  readonly pace?: Pace | undefined;
}

export async function recall(
  log: EventLog,
  stream: string,
  projections: ScopeProjections,
  search: Search,
): Promise<Recalled> {
  const knownAt = search.knownAt === undefined ? undefined : endOf(search.knownAt) - 1;
  const now = Math.min(search.now, knownAt ?? Infinity);
  const query = parseQuery(withoutSecrets(search.query), now);

  const { similarities, whyNone } = await meaningOf(query, projections, search);
  const newest = search.isHurried ? await projections.lexical.newestBatch(query.terms) : undefined;
  const snapshot = newest ?? (await projections.lexical.snapshot());
  const ranking = await Ranking.of(query, snapshot, similarities, search.pace);
  // Opened last, so that a correction which landed while the query was embedded is honoured.
  const view = await LogView.open(log, stream, { knownAt });
  const conditions: Conditions = {
    now,
    asOf: search.asOf === undefined ? undefined : periodOf(search.asOf),
    namedTime: namedTimeIn(query.text, query.periods),
    filter: search.filter,
    excludeConversation: search.excludeConversation,
    dropsOutdated: search.isTurn ?? false,
  };

  const find = async (phrased: Query): Promise<Hit[]> => {
    const hits: Hit[] = [];
    const isAllowed = allowedRows(snapshot, phrased, search);
    const seen = new Set<number>();
    for (let depth = Math.max(DEPTH, 2 * search.limit); ; depth *= 8) {
      const { ranked, isExhaustive } = ranking.candidates(
        depth,
        (s) => isAllowed(s) && !seen.has(s),
      );
      for (const batch of chunksOf(ranked, Math.min(search.limit + 2, 256))) {
        const scores = new Map(batch.map(({ seq, score }) => [seq, score]));
        const events = await view.at([...scores.keys()]);
        const admitted = await view.ask((ledger) => {
          const gate = new Gate(ledger, conditions);
          return events.map((event) => ({
            seq: event.seq,
            hit: gate.admit(event, scores.get(event.seq)!),
          }));
        });
        for (const { seq, hit } of admitted) {
          if (!hit || !holdsPhrases(hit.text, phrased)) continue;
          const nearest =
            (similarities?.cosines[seq] ?? 0) > 0 ? similarities?.passages[seq] : undefined;
          hits.push(
            hit.type === "memory" ? hit : { ...hit, text: snippetOf(hit.text, phrased, nearest) },
          );
          if (hits.length === search.limit) return hits;
        }
        for (const { seq } of batch) seen.add(seq);
      }
      if (isExhaustive) return hits;
    }
  };

  // Quotes in a sentence may be a title or a saying, so where they match nothing, words still count.
  const mayIgnorePhrases = query.phrases.length > 0 && !query.isOnlyPhrases;
  let hits = mayIgnorePhrases && search.isTurn ? [] : await find(query);
  if (mayIgnorePhrases && hits.length === 0)
    hits = await find({ ...query, phrases: [], phraseTerms: [] });
  const coverage = await projections.coverage(view.head, snapshot.indexed, whyNone);
  if (search.isHurried) projections.warmUp();
  // The older batches are loading now, and another search waits for them.
  if (newest && hits.length === 0) return recall(log, stream, projections, search);
  return { hits: hits.toSorted((a, b) => b.score - a.score), coverage };
}

async function meaningOf(
  { text }: Query,
  projections: ScopeProjections,
  { isHurried }: Search,
): Promise<{ similarities?: Similarities | undefined; whyNone?: Hindrance }> {
  if (isHurried && (await projections.isMeaningCold())) return { whyNone: STILL_LOADING };
  try {
    return { similarities: await projections.vectors?.search(text) };
  } catch (error) {
    if (!(error instanceof AnnalsError) || error.code !== "embedder_unavailable") throw error;
    return { whyNone: { cause: "failed", reason: messageOf(error) } };
  }
}

function holdsPhrases(text: string, { phrases }: Query): boolean {
  if (phrases.length === 0) return true;
  const words = spelledOut(text);
  return phrases.every((phrase) => words.includes(phrase));
}

/** Rules out, without reading the log, the rows that the gate would be sure to refuse. */
function allowedRows(snapshot: LexicalSnapshot, query: Query, { only, filter = {}, asOf }: Search) {
  const { kinds, times } = snapshot.catalog;
  const holdsTerms = holdingAll(snapshot, [...query.phraseTerms, ...facetsOf(filter)]);
  const wantsPassages = only !== "memories" && filter.entity === undefined;
  const saidBefore = asOf === undefined ? Infinity : endOf(asOf);
  return (seq: number): boolean =>
    (kinds[seq] === ROW.memory
      ? only !== "passages"
      : wantsPassages && kinds[seq] !== ROW.none && times[seq]! < saidBefore) && holdsTerms(seq);
}
