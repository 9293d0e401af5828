/** The engine behind a handler, for a browser. It loads none of the engine itself. */
import type { Annals, Scope, ScopeKeys } from "../../../index.ts";
import { type Call, type Change, ENGINE_CALLS, enginePath } from "../protocol.ts";
import { SCOPE_CALLS, scopePath } from "../protocol.ts";
import type { ChangeFeed } from "./change-feed.ts";
import type { Connection } from "./connection.ts";
import { download, upload } from "./transfers.ts";

type RemoteScope = Pick<Scope, keyof typeof SCOPE_CALLS>;

export interface RemoteEngine extends Pick<Annals, keyof typeof ENGINE_CALLS> {
  scope(keys: ScopeKeys): RemoteScope;
  subscribe(listener: (change: Change) => void): () => void;
}

export function remoteEngine(connection: Connection, changes: ChangeFeed): RemoteEngine {
  const methodOf =
    ({ style, fields }: Call, path: string, target: object) =>
    (...values: unknown[]) => {
      if (style === "upload") {
        const [files, options = {}] = values as [unknown, object?];
        return upload(connection, path, target, [files].flat(), options);
      }
      const named = Object.fromEntries(fields.map((field, index) => [field, values[index]]));
      return style === "download"
        ? download(connection, path, { ...target, ...named })
        : connection.result(path, { ...target, ...named });
    };

  const methodsOf = (calls: Record<string, Call>, pathOf: typeof scopePath, target: object) =>
    Object.fromEntries(
      Object.entries(calls).map(([name, call]) => [name, methodOf(call, pathOf(name), target)]),
    ) as object;

  return {
    ...(methodsOf(ENGINE_CALLS, enginePath, {}) as Pick<Annals, keyof typeof ENGINE_CALLS>),
    scope: (keys) => methodsOf(SCOPE_CALLS, scopePath, { scope: { ...keys } }) as RemoteScope,
    subscribe: (listener) => changes.add(listener),
  };
}
