import { AnnalsError, type ErrorCode, messageOf } from "../../domain/errors.ts";
import type { Filter } from "../../domain/filter.ts";
import type { EventLog } from "../../domain/ports/store.ts";
import { endOf, periodOf } from "../../domain/time.ts";
import { withoutSecrets } from "../../domain/wording/secrets.ts";
import { holdingAll } from "../lexical/bm25.ts";
import { facetsOf } from "../lexical/facets.ts";
import type { LexicalSnapshot } from "../lexical/index.ts";
import { LogView } from "../log-view.ts";
import type { Pace } from "../pace.ts";
import type { Coverage, Hindrance, ScopeProjections } from "../scope-projections.ts";
import { ROW } from "../segments/segment.ts";
import type { Similarities } from "../vector/similarities.ts";
import { evidenceOf } from "./evidence.ts";
import type { Conditions, Hit } from "./gate.ts";
import { Finder } from "./hits.ts";
import { parseQuery, type Query } from "./query.ts";
import { RERANKED } from "./reranking.ts";
import { inFirstPerson, speakersIn } from "./speakers.ts";
import { namedTimeIn } from "./times.ts";
import { Variety } from "./variety.ts";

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
  let evidence = await evidenceOf(query, snapshot, similarities, search.pace);
  // Opened last, so that a correction which landed while the query was embedded is honoured.
  const view = await LogView.open(log, stream, { knownAt });
  const conditions = conditionsOf(query, search, now);
  const { rerank } = projections;
  const wanted = rerank ? Math.max(search.limit, RERANKED) : search.limit;
  const find = () =>
    new Finder(view, conditions, evidence).find(
      allowedRows(snapshot, evidence.query, search),
      wanted,
      search.only ? undefined : new Variety(),
    );

  // Quotes in a sentence may be a title or a saying, so where they match nothing, words still count.
  const mayIgnorePhrases = query.phrases.length > 0 && !query.isOnlyPhrases;
  let found = mayIgnorePhrases && search.isTurn ? [] : await find();
  if (mayIgnorePhrases && found.length === 0) {
    evidence = { ...evidence, query: { ...query, phrases: [], phraseTerms: [] } };
    found = await find();
  }
  const coverage = await projections.coverage(view.head, snapshot.indexed, whyNone);
  if (search.isHurried) projections.warmUp();
  // The older batches are loading now, and another search waits for them.
  if (newest && found.length === 0) return recall(log, stream, projections, search);
  if (!rerank || found.length < 2) return { hits: found.map(({ hit }) => hit), coverage };

  const reranked = await rerank(query.text, found).catch((error: unknown) => {
    coverage.reranker = failureOf(error, "reranker_unavailable");
    return found;
  });
  // That took long enough for a correction to land, so the log is asked again.
  const finder = new Finder(await LogView.open(log, stream, { knownAt }), conditions, evidence);
  return { hits: (await finder.admit(reranked, search.limit)).map(({ hit }) => hit), coverage };
}

const conditionsOf = (query: Query, search: Search, now: number): Conditions => ({
  now,
  asOf: search.asOf === undefined ? undefined : periodOf(search.asOf),
  namedTime: namedTimeIn(query.text, query.periods),
  filter: search.filter,
  excludeConversation: search.excludeConversation,
  dropsOutdated: search.isTurn ?? false,
});

async function meaningOf(
  query: Query,
  projections: ScopeProjections,
  { isHurried }: Search,
): Promise<{ similarities?: Similarities | undefined; whyNone?: Hindrance }> {
  const { lexical, vectors } = projections;
  if (!vectors) return {};
  if (isHurried && (await projections.isMeaningCold())) return { whyNone: STILL_LOADING };
  const text = async () => inFirstPerson(query, speakersIn(query, await lexical.snapshot()));
  try {
    return { similarities: await vectors.search(text) };
  } catch (error) {
    return { whyNone: failureOf(error, "embedder_unavailable") };
  }
}

/** A search can do without a model, and says so. Any other error ends it. */
function failureOf(error: unknown, code: ErrorCode): { cause: "failed"; reason: string } {
  if (!(error instanceof AnnalsError) || error.code !== code) throw error;
  return { cause: "failed", reason: messageOf(error) };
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
