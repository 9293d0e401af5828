/** A scope that names an AgentPM package holds its records, and no personal memory. */
import type { Annals, ScopeKeys } from "../../index.ts";
import type { Session } from "./session.ts";

export const isRecordScope = (keys: ScopeKeys): boolean => Object.hasOwn(keys, "agentpm:package");

export async function listRecordScopes(annals: Annals, match?: ScopeKeys, limit = Infinity) {
  const { recordScopes } = await import("../../agentpm/record-scopes.ts");
  const found: ScopeKeys[] = [];
  for await (const keys of recordScopes(annals, match)) if (found.push(keys) >= limit) break;
  return found;
}

/** For a command that found nothing, in a store that may hold only records. */
export async function pointToRecords({ annals, output }: Pick<Session, "annals" | "output">) {
  if ((await listRecordScopes(annals, {}, 1)).length === 0) return;
  output.note(
    'Packages keep records in scopes of their own, which "annals scopes --records" lists.',
  );
}
