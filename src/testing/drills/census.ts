import { createHash } from "node:crypto";
import { recordScopes } from "../../agentpm/record-scopes.ts";
import { Annals } from "../../annals.ts";
import { canonicalJson, holdsRecords, streamOf } from "../../domain/keys.ts";
import { placeOf } from "../../domain/records/record.ts";
import type { Scope, ScopeKeys } from "../../index.ts";
import { everyItem } from "../../projections/browse/page.ts";
import type { State } from "../../projections/browse/replay.ts";
import { RecordReader } from "../../projections/records/reader.ts";
import { recordKeysOf } from "./diary.ts";

/** A digest of each scope by its stream: a report that names one gives nothing private away. */
export type Census = ReadonlyMap<string, string>;

export const everyScope = (annals: Annals) => everyItem((paging) => annals.scopes(paging));

const storeOf = (annals: Annals) => Annals.hostOf(annals).runtime.services.store;

/** Takes an engine with no embedder, because only the ranking by words is promised to come back. */
export async function takeCensus(annals: Annals, except: ScopeKeys): Promise<Census> {
  const census = new Map<string, string>();
  const excepted = [streamOf(except), streamOf(recordKeysOf(except))];
  for (const scopes of [everyScope(annals), recordScopes(annals)]) {
    for await (const keys of scopes) {
      const stream = streamOf(keys);
      if (!excepted.includes(stream)) census.set(stream, await digestOf(annals, keys));
    }
  }
  return census;
}

async function digestOf(annals: Annals, keys: ScopeKeys): Promise<string> {
  const scope = annals.scope(keys);
  const state = await scope.replay();
  const served = holdsRecords(streamOf(keys))
    ? (await new RecordReader(storeOf(annals), placeOf(keys)).shelves()).snapshot
    : await rankingIn(scope, state);
  const hash = createHash("sha256").update(canonicalJson({ state, served }));
  for await (const { id, body } of everyItem((paging) => scope.events(paging))) {
    hash.update(canonicalJson({ id, body }));
  }
  return hash.digest("hex");
}

async function rankingIn(scope: Scope, { memories, conversations }: State): Promise<string[]> {
  const query = memories.at(-1)?.text ?? conversations.at(-1)?.title ?? "what I said";
  return (await scope.recall(query)).hits.map(({ text }) => text);
}

export const differences = (before: Census, after: Census): string[] =>
  [...new Set([...before.keys(), ...after.keys()])]
    .filter((stream) => before.get(stream) !== after.get(stream))
    .map((stream) => `stream ${stream} differs`);
