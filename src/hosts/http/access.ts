import { createHash } from "node:crypto";
import { isPlainObject } from "../../domain/values.ts";
import type { ScopeKeys } from "../../index.ts";
import type { Incoming } from "./exchange.ts";
import { Refusal } from "./failures.ts";

/** The whole store, or each scope that holds all the keys of one of these matches. */
export type Reach = "all" | readonly ScopeKeys[];

/** What a bearer token may reach, or `undefined` if it is not known. */
export type Access = (token: string) => Reach | undefined | Promise<Reach | undefined>;

export const digestOf = (token: string): string =>
  createHash("sha256").update(token).digest("base64");

/** Digests are looked up, so that the time taken tells nothing of a token, nor of its length. */
export function knownTokens(tokens: Iterable<readonly [string, Reach]>): Access {
  const byDigest = new Map(Array.from(tokens, ([token, reach]) => [digestOf(token), reach]));
  return (token) => byDigest.get(digestOf(token));
}

const tokenless = new WeakSet<Access>();

/** For a server that is bound to loopback, and so not for hosts, whose address we cannot see. */
export function withoutToken(reach: Reach): Access {
  const access = () => reach;
  tokenless.add(access);
  return access;
}

export const needsToken = (access: Access): boolean => !tokenless.has(access);

export interface Caller {
  readonly token: string;
  readonly reach: Reach;
}

export async function callerOf({ headers }: Incoming, access: Access): Promise<Caller | undefined> {
  const header = headers.get("authorization") ?? "";
  const token = needsToken(access) ? /^Bearer +(\S+)$/i.exec(header)?.[1] : "";
  if (token === undefined) return undefined;
  const reach = await access(token);
  // A host's `tokens[token]` finds something under "constructor" too.
  return reach === "all" || Array.isArray(reach) ? { token, reach } : undefined;
}

export const unauthorized = (): Refusal =>
  new Refusal("unauthorized", 'Send a valid token as "Authorization: Bearer TOKEN".', {
    headers: { "www-authenticate": "Bearer" },
  });

/** Whether every scope that holds `keys` is within reach. An empty match reaches nothing. */
export function reaches(reach: Reach, keys: unknown): boolean {
  if (reach === "all") return true;
  if (!isPlainObject(keys)) return false;
  // A host's `{ user: undefined }` must not match every scope that has no user.
  const isHeld = ([name, value]: [string, unknown]) =>
    typeof value === "string" && keys[name] === value;
  return reach
    .map((match) => Object.entries(match))
    .some((pairs) => pairs.length > 0 && pairs.every(isHeld));
}

export function requireReach(reach: Reach, keys: unknown): void {
  if (reaches(reach, keys)) return;
  const message =
    keys === undefined
      ? "This call covers the whole store, and the token reaches only some scopes."
      : "The token does not reach that scope.";
  throw new Refusal("forbidden", message);
}
