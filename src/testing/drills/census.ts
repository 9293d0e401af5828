import { createHash } from "node:crypto";
import { canonicalJson, streamOf } from "../../domain/keys.ts";
import type { Annals, Scope, ScopeKeys } from "../../index.ts";
import { everyItem } from "../../projections/browse/page.ts";

/** A digest of each scope by its stream: a report that names one gives nothing private away. */
export type Census = ReadonlyMap<string, string>;

export const everyScope = (annals: Annals) => everyItem((paging) => annals.scopes(paging));

/** Takes an engine with no embedder, because only the ranking by words is promised to come back. */
export async function takeCensus(annals: Annals, except: ScopeKeys): Promise<Census> {
  const census = new Map<string, string>();
  for await (const keys of everyScope(annals)) {
    const stream = streamOf(keys);
    if (stream !== streamOf(except)) census.set(stream, await digestOf(annals.scope(keys)));
  }
  return census;
}

async function digestOf(scope: Scope): Promise<string> {
  const state = await scope.replay();
  const query = state.memories.at(-1)?.text ?? state.conversations.at(-1)?.title ?? "what I said";
  const ranking = (await scope.recall(query)).hits.map(({ text }) => text);
  const hash = createHash("sha256").update(canonicalJson({ state, ranking }));
  for await (const { id, body } of everyItem((paging) => scope.events(paging))) {
    hash.update(canonicalJson({ id, body }));
  }
  return hash.digest("hex");
}

export const differences = (before: Census, after: Census): string[] =>
  [...new Set([...before.keys(), ...after.keys()])]
    .filter((stream) => before.get(stream) !== after.get(stream))
    .map((stream) => `stream ${stream} differs`);
