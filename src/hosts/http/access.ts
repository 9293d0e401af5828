import { createHash, timingSafeEqual } from "node:crypto";
import { isPlainObject } from "../../domain/values.ts";
import type { ScopeKeys } from "../../index.ts";
import { Refusal } from "./failures.ts";

/** The whole store, or each scope that holds all the keys of one of these matches. */
export type Reach = "all" | readonly ScopeKeys[];

/** What a bearer token may reach, or `undefined` if it is not known. */
export type Access = (token: string) => Reach | undefined | Promise<Reach | undefined>;

/** Digests are compared, so that the time taken tells nothing of the token, nor of its length. */
export function soleToken(expected: string): Access {
  const digestOf = (token: string) => createHash("sha256").update(token).digest();
  return (token) => (timingSafeEqual(digestOf(token), digestOf(expected)) ? "all" : undefined);
}

export async function reachOf(request: Request, access: Access): Promise<Reach> {
  const token = /^Bearer +(\S+)$/i.exec(request.headers.get("authorization") ?? "")?.[1];
  const reach = token === undefined ? undefined : await access(token);
  if (reach) return reach;
  throw new Refusal("unauthorized", 'Send a valid token as "Authorization: Bearer TOKEN".', {
    headers: { "www-authenticate": "Bearer" },
  });
}

/** Whether every scope that holds `keys` is within reach. An empty match reaches nothing. */
export function reaches(reach: Reach, keys: unknown): boolean {
  if (reach === "all") return true;
  if (!isPlainObject(keys)) return false;
  return reach
    .map((match) => Object.entries(match))
    .some((pairs) => pairs.length > 0 && pairs.every(([name, value]) => keys[name] === value));
}

export function requireReach(reach: Reach, keys: unknown): void {
  if (reaches(reach, keys)) return;
  const message =
    keys === undefined
      ? "This call covers the whole store, and the token reaches only some scopes."
      : "The token does not reach that scope.";
  throw new Refusal("forbidden", message);
}
