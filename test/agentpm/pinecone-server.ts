/** One Pinecone index on loopback, with the routes, shapes and limits of its published REST API. */
import { once } from "node:events";
import { createServer, type IncomingMessage } from "node:http";
import type { AddressInfo } from "node:net";
import { text } from "node:stream/consumers";
import { onTestFinished } from "vitest";

export const KEY = "pcsk_made_up_for_tests";
const PAGE = 100;

interface Stored {
  id: string;
  values: number[];
  metadata: Record<string, string>;
}

class Refusal extends Error {
  readonly status: number;

  constructor(status: number, message: string) {
    super(message);
    this.status = status;
  }
}

function demand(isSo: boolean, message: string, status = 400) {
  if (!isSo) throw new Refusal(status, message);
}

const bytesOf = (value: unknown) => Buffer.byteLength(JSON.stringify(value));
const dot = (a: number[], b: number[]) =>
  a.reduce((sum, value, at) => Math.fround(sum + Math.fround(value * b[at]!)), 0);

export async function pineconeServer({ dimension = 5, metric = "cosine" } = {}) {
  const namespaces = new Map<string, Map<string, Stored>>();
  const recordsIn = (name: string) => namespaces.get(name) ?? new Map<string, Stored>();
  const pending: (() => void)[] = [];
  const controls = {
    /** Each as `METHOD /path`. */
    requests: [] as string[],
    /** While set, writes are acknowledged and do not show. */
    isLagging: false,
    /** Gives a status to answer with in place of the route, or "silence". */
    intercept: (_route: string): number | "silence" | undefined => undefined,
  };
  const write = (change: () => void) => (controls.isLagging ? pending.push(change) : change());
  const similarity = (a: number[], b: number[]) =>
    metric === "cosine" ? dot(a, b) / Math.sqrt(dot(a, a) * dot(b, b)) : dot(a, b);

  const routes: Record<string, (body, query: URLSearchParams) => object> = {
    "GET /indexes/guides": () => ({
      name: "guides",
      dimension,
      metric,
      host,
      vector_type: "dense",
      spec: { serverless: { cloud: "aws", region: "us-east-1" } },
      status: { ready: true, state: "Ready" },
    }),

    "POST /describe_index_stats": () => ({
      dimension,
      namespaces: Object.fromEntries(
        [...namespaces].map(([name, { size }]) => [name, { vectorCount: size }]),
      ),
    }),

    "POST /vectors/upsert"(body: { vectors: Stored[]; namespace: string }) {
      const { vectors, namespace } = body;
      demand(vectors.length <= 1000 && bytesOf(body) <= 2_000_000, "The request is too large");
      demand(/^[ -~]{1,512}$/.test(namespace), "Invalid namespace");
      for (const { id, values, metadata } of vectors) {
        demand(/^[ -~]{1,512}$/.test(id), "Invalid id");
        demand(values.length === dimension, "The dimension does not match the index");
        demand(values.some(Boolean), "A dense vector needs a non-zero value");
        demand(bytesOf(metadata) <= 40_960, "The metadata is too large");
        const isFlat = Object.values(metadata).every((value) => typeof value !== "object");
        demand(isFlat, "Metadata may not be null or nested");
      }
      write(() => {
        const records = recordsIn(namespace);
        for (const record of vectors) records.set(record.id, record);
        namespaces.set(namespace, records);
      });
      return { upsertedCount: vectors.length };
    },

    "POST /vectors/delete"({ ids, namespace }) {
      demand(ids.length <= 1000, "Too many ids");
      write(() => ids.forEach((id: string) => recordsIn(namespace).delete(id)));
      return {};
    },

    "GET /vectors/fetch"(_, query) {
      const [ids, namespace] = [query.getAll("ids"), query.get("namespace")!];
      demand(ids.length <= 1000, "Too many ids");
      const found = ids.flatMap((id) => recordsIn(namespace).get(id) ?? []);
      // JSON has no f32, so each value goes with just enough digits to name one.
      const sent = found.map((one) => [
        one.id,
        { ...one, values: one.values.map((value) => Number(value.toPrecision(9))) },
      ]);
      return { namespace, vectors: Object.fromEntries(sent) };
    },

    "GET /vectors/list"(_, query) {
      const [namespace, start] = [query.get("namespace")!, Number(query.get("paginationToken"))];
      const ids = [...recordsIn(namespace).keys()].toSorted();
      const vectors = ids.slice(start, start + PAGE).map((id) => ({ id }));
      const more = start + PAGE < ids.length && { pagination: { next: `${start + PAGE}` } };
      return { namespace, vectors, ...more };
    },

    "POST /query"({ vector, topK, namespace }) {
      demand(topK >= 1 && topK <= 10_000, "Invalid topK");
      demand(vector.length === dimension, "The dimension does not match the index");
      // No order is promised among ties, so they come last row first.
      const matches = [...recordsIn(namespace).values()]
        .toReversed()
        .map(({ id, values }) => ({ id, score: similarity(vector, values), values: [] }))
        .toSorted((a, b) => b.score - a.score);
      return { namespace, matches: matches.slice(0, topK) };
    },
  };

  async function answer(request: IncomingMessage) {
    const { pathname, searchParams } = new URL(request.url!, `http://${host}`);
    const [route, body] = [`${request.method} ${pathname}`, await text(request)];
    controls.requests.push(route);
    const planned = controls.intercept(route);
    if (planned === "silence") return new Promise<never>(() => undefined);
    demand(planned === undefined, "As planned", planned);
    // It quotes the key, as a careless gateway might.
    const key = String(request.headers["api-key"]);
    demand(key === KEY, `Invalid API key ${key}`, 401);
    demand("x-pinecone-api-version" in request.headers, "No API version");
    demand(route in routes, `${pathname} not found`, 404);
    return routes[route]!(body && JSON.parse(body), searchParams);
  }

  const server = createServer((request, response) => {
    const send = (status: number, json: object) =>
      response
        .writeHead(status, { "content-type": "application/json", location: "/elsewhere" })
        .end(JSON.stringify(json));
    answer(request).then(
      (json) => send(200, json),
      ({ status = 500, message }) => send(status, { status, error: { message } }),
    );
  }).listen(0, "127.0.0.1");
  await once(server, "listening");
  const host = `127.0.0.1:${(server.address() as AddressInfo).port}`;
  onTestFinished(() => server.close().closeAllConnections());

  return Object.assign(controls, {
    origin: `http://${host}`,
    url: `pinecone://guides?host=http://${host}`,
    namespaces,
    catchUp() {
      controls.isLagging = false;
      for (const change of pending.splice(0)) change();
    },
  });
}
