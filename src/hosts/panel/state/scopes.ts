/** Which scope to show, when the host named none. */
import type { ScopeKeys } from "../../../index.ts";
import type { PanelEngine } from "../engine.ts";
import { identityOf } from "./changes.ts";

export const DEFAULT_SCOPE: ScopeKeys = { user: "me" };

export async function holdsScope(engine: PanelEngine, keys: ScopeKeys): Promise<boolean> {
  let cursor: string | undefined;
  do {
    const page = await engine.scopes({ match: keys, cursor });
    if (page.items.some((found) => identityOf(found) === identityOf(keys))) return true;
    cursor = page.cursor;
  } while (cursor !== undefined);
  return false;
}

/** The default, unless the store holds only others. A fault is left for the views to report. */
export async function startingScope(engine: PanelEngine): Promise<ScopeKeys> {
  try {
    if (await holdsScope(engine, DEFAULT_SCOPE)) return DEFAULT_SCOPE;
    return (await engine.scopes({ limit: 1 })).items[0] ?? DEFAULT_SCOPE;
  } catch {
    return DEFAULT_SCOPE;
  }
}
