import { onTestFinished } from "vitest";
import type { Reach } from "../../src/hosts/http/access.ts";
import { ChangeFeed, type OutageListener } from "../../src/hosts/http/client/change-feed.ts";
import { Connection } from "../../src/hosts/http/client/connection.ts";
import { remoteEngine } from "../../src/hosts/http/client/index.ts";
import { engineHandler, type EngineHandlerOptions } from "../../src/hosts/http/handler.ts";
import { listen } from "../../src/hosts/http/listen.ts";
import { openAnnals, type OpenOptions } from "../../src/index.ts";

export const ANA = { user: "ana" };

const TOKENS = new Map<string, Reach>([
  ["owner", "all"],
  ["ana", [ANA]],
  ["nobody", [{}]],
]);

/** An engine in memory, behind the handler, on a loopback port of its own. */
export async function served(limits?: EngineHandlerOptions["limits"], options: OpenOptions = {}) {
  const annals = await openAnnals({
    store: ":memory:",
    embedder: false,
    extractor: false,
    judge: false,
    summariser: false,
    ...options,
  });
  const handler = engineHandler({
    annals,
    access: (token) => TOKENS.get(token),
    limits: { requestsPerMinute: Infinity, ...limits },
  });
  const { port, close } = await listen(handler, { host: "127.0.0.1", port: 0 });
  onTestFinished(() => close({ graceMs: 0 }).then(() => annals.close()));
  const url = `http://127.0.0.1:${port}`;
  const post = poster(url);

  function clientOf(token: string, onOutage?: OutageListener) {
    const connection = new Connection({ url, token, advice: "Start it again." });
    return remoteEngine(connection, new ChangeFeed(connection, onOutage));
  }

  return { annals, handler, url, close, post, clientOf, client: clientOf("owner") };
}

export const poster = (url: string) =>
  function post(path: string, body: unknown, token = "owner", headers: object = {}) {
    const isRaw = typeof body === "string" || body instanceof FormData || body instanceof Blob;
    return fetch(url + path, {
      method: "POST",
      body: isRaw ? body : JSON.stringify(body),
      headers: {
        authorization: `Bearer ${token}`,
        ...(body instanceof FormData ? {} : { "content-type": "application/json" }),
        ...headers,
      },
    });
  };

export function formOf(request: object, ...files: File[]) {
  const form = new FormData();
  form.append("request", JSON.stringify(request));
  for (const file of files) form.append("file", file);
  return form;
}

export async function outcomeOf(answer: Promise<Response>) {
  const response = await answer;
  return [response.status, (await response.json()).error?.code];
}
