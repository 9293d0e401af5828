/** Pinecone's SDK, with a time limit, retries of rate limits too, and errors that hold no key. */
import { type Index, Pinecone } from "@pinecone-database/pinecone";
import { AnnalsError, messageOf } from "../../../../domain/errors.ts";
import { printable } from "../../../../domain/wire/lines.ts";
import { reconnecting } from "../../../servers/reconnecting.ts";
import { backendFailed, type Nearest } from "../external/backend.ts";
import type { Target } from "./target.ts";

const MAX_REASON_LENGTH = 300;

export interface OpenIndex {
  readonly dimensions: number | undefined;
  readonly metric: string;
  readonly data: Index;
}

export const isUsable = (metric: string): metric is Nearest["metric"] =>
  metric === "cosine" || metric === "dotproduct";

export async function openIndex(target: Target, closing: AbortSignal): Promise<OpenIndex> {
  // With no patience: at the start, a wrong address is likelier than a passing fault.
  const found = await clientOf(target, 0, closing).describeIndex(target.index);
  // The host comes with no scheme, and Pinecone Local has no TLS.
  const scheme = target.controller.startsWith("http:") ? "http" : "https";
  const named = found.privateHost || found.host;
  if (!named) throw backendFailed(`${target.name} has no host yet. Wait until it is ready.`, true);
  const host = /^https?:\/\//.test(named) ? named : `${scheme}://${named}`;
  const data = clientOf(target, target.reconnectMs, closing).index({ name: target.index, host });
  return { dimensions: found.dimension, metric: found.metric, data };
}

/** The SDK wraps what its `fetch` throws. */
export function explain(fault: unknown, target: Target): AnnalsError {
  const own = [fault, causeOf(fault)].find((one) => one instanceof AnnalsError);
  return own ?? failure(target, messageOf(fault), "Check that the host is Pinecone's.", false);
}

const causeOf = (fault: unknown): unknown => (fault instanceof Error ? fault.cause : undefined);

function failure({ name, key }: Target, reason: string, wayOut: string, retryable: boolean) {
  const shown = printable(reason.replaceAll(key, "***"), MAX_REASON_LENGTH).replace(/\.$/, "");
  return backendFailed(`${name} failed: ${shown}. ${wayOut}`, retryable);
}

const mayPass = (fault: unknown) =>
  fault instanceof AnnalsError && fault.details.retryable === true;

const clientOf = (target: Target, patienceMs: number, closing: AbortSignal) =>
  new Pinecone({
    // The real one is added in `send`, because the SDK prints its own if PINECONE_DEBUG_CURL is set.
    apiKey: "withheld",
    controllerHostUrl: target.controller,
    maxRetries: 0,
    fetchApi: (url, init) =>
      reconnecting(() => send(target, url, init, closing), mayPass, patienceMs),
  });

async function send(
  target: Target,
  url: RequestInfo | URL,
  init: RequestInit | undefined,
  closing: AbortSignal,
): Promise<Response> {
  if (closing.aborted) throw failure(target, "it has been closed", "Open it again.", false);
  const headers = new Headers(init?.headers);
  headers.set("Api-Key", target.key);
  let status: number, body: string;
  try {
    const signal = AbortSignal.timeout(target.timeoutMs);
    // A redirect would carry the key to another host.
    const response = await fetch(url, { ...init, headers, signal, redirect: "manual" });
    [status, body] = [response.status, await response.text()];
  } catch (fault) {
    const reason = messageOf(causeOf(fault) ?? fault) || messageOf(fault);
    throw failure(target, reason, "Check the network and the host, and try again.", true);
  }
  if (status >= 200 && status < 300) return new Response(body);
  const isPassing = status === 429 || status >= 500;
  const wayOut = WAYS_OUT[status] ?? (isPassing ? "Try again." : "Check the index and the host.");
  throw failure(target, `HTTP ${status} ${body}`.trim(), wayOut, isPassing);
}

const WAYS_OUT: Readonly<Record<number, string>> = {
  401: "Check PINECONE_API_KEY.",
  403: "Check what PINECONE_API_KEY may do, and the project's quota.",
  404: "Check the index's name, or create it: Annals never does.",
};
