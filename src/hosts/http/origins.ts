/** Which web pages may call a server. */
import type { Answer, Incoming } from "./exchange.ts";
import { Refusal } from "./failures.ts";

/** Any port will do, so that a tunnel works. No other name can be rebound here. */
const LOOPBACK_HOST = /^(127\.0\.0\.1|localhost|\[::1\])(:\d{1,5})?$/i;

/** As a browser sends it. Apps and extensions have schemes of their own. */
export const isOrigin = (text: string): boolean =>
  /^[a-z][a-z\d+.-]*:\/\/[^\sA-Z/*?#@]+$/.test(text);

export function requireLoopbackHost(host: string): void {
  if (LOOPBACK_HOST.test(host)) return;
  throw new Refusal("forbidden", "This server answers only to 127.0.0.1 and localhost.");
}

/** With no token, nothing else keeps out the sites that are open in the user's browser. */
export function requireLocalCaller({ headers }: Incoming, isListed: boolean): void {
  requireLoopbackHost(headers.get("host") ?? "");
  const isFromPage =
    headers.get("origin") !== null || (headers.get("sec-fetch-site") ?? "none") !== "none";
  if (isFromPage && !isListed) throw unlistedOrigin();
}

export const unlistedOrigin = (): Refusal =>
  new Refusal("forbidden", "This server does not answer to pages of that origin.");

export const corsHeaders = (origin: string): Answer["headers"] => ({
  "access-control-allow-origin": origin,
  "access-control-expose-headers": "retry-after",
  vary: "origin",
});

export const PREFLIGHT: Answer = {
  status: 204,
  headers: {
    "access-control-allow-methods": "GET, POST",
    "access-control-allow-headers": "authorization, content-type",
    "access-control-allow-private-network": "true",
    "access-control-max-age": "600",
  },
  body: null,
};
