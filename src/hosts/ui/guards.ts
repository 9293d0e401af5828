/** Keeps other sites, which share the user's browser, away from a server on loopback. */
import type { MiddlewareHandler } from "hono";
import { secureHeaders } from "hono/secure-headers";
import { Refusal } from "../http/failures.ts";
import { requireLoopbackHost } from "../http/origins.ts";

const [NONE, SELF] = [["'none'"], ["'self'"]];

export const strictHeaders: MiddlewareHandler = secureHeaders({
  contentSecurityPolicy: {
    defaultSrc: NONE,
    scriptSrc: SELF,
    styleSrc: SELF,
    imgSrc: SELF,
    connectSrc: SELF,
    baseUri: NONE,
    formAction: NONE,
    frameAncestors: NONE,
    requireTrustedTypesFor: ["'script'"],
    trustedTypes: ["lit-html"],
  },
  xFrameOptions: "DENY",
  strictTransportSecurity: false,
});

export const uncached: MiddlewareHandler = async (context, next) => {
  await next();
  context.res.headers.set("cache-control", "no-store");
};

export const ownSiteOnly: MiddlewareHandler = async ({ req }, next) => {
  const host = req.header("host") ?? "";
  requireLoopbackHost(host);
  const origin = req.header("origin") ?? `http://${host}`;
  const site = req.header("sec-fetch-site") ?? "none";
  // A link may lead to the page, which holds no data.
  const isVisit =
    req.method === "GET" && req.path === "/" && req.header("sec-fetch-dest") === "document";
  if (origin !== `http://${host}` || !(isVisit || site === "none" || site === "same-origin")) {
    throw new Refusal("forbidden", "This server answers only to its own page.");
  }
  await next();
};
