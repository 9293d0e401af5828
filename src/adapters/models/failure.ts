import { AnnalsError } from "../../domain/errors.ts";
import type { Endpoint } from "./endpoint.ts";

/** What the errors of both clients, and of the network beneath them, may carry. */
interface Failure {
  readonly name?: unknown;
  readonly status?: unknown;
  readonly code?: unknown;
  readonly type?: unknown;
  readonly cause?: unknown;
}

const MAX_CAUSES = 4;

export function statusOf(error: unknown): number | undefined {
  const status = (error as Failure | undefined)?.status;
  return typeof status === "number" ? status : undefined;
}

export const notThatApi = ({ url }: Endpoint, api: string): AnnalsError =>
  new AnnalsError("model_unavailable", `${url} did not answer as ${api} does. Check baseUrl.`);

/**
 * Names the cause by status and code alone, and keeps no `cause`: a server's own message may
 * repeat the key or the user's text, and failures are recorded.
 */
export function unavailable(error: unknown, endpoint: Endpoint): AnnalsError {
  if (error instanceof AnnalsError) return error;
  const status = statusOf(error);
  const code = codesOf(error).find(
    (each) => !endpoint.credentials.some((credential) => each.includes(credential)),
  );
  const what = status ? `answered ${status}` : "gave no readable answer";
  return new AnnalsError(
    "model_unavailable",
    `${endpoint.url} ${what}${code ? ` (${code})` : ""}. ${adviceOn(status, endpoint)}`,
    { details: status ? { status } : {} },
  );
}

function codesOf(error: unknown, depth = 0): string[] {
  if (typeof error !== "object" || error === null || depth > MAX_CAUSES) return [];
  const { code, type, name, cause } = error as Failure;
  return [code, type, ...codesOf(cause, depth + 1), name].filter(
    (each): each is string => typeof each === "string" && /^(?!Error$)[A-Za-z_]{3,48}$/.test(each),
  );
}

function adviceOn(status: number | undefined, { model }: Endpoint): string {
  if (status === undefined) return "Check that the server is running, and that baseUrl is right.";
  if (status < 400) return "Redirects are not followed: set baseUrl to the final address.";
  if (status === 401 || status === 403) return "Check the API key.";
  if (status === 404) return `Check baseUrl, and that the server has the model "${model}".`;
  if (status === 402 || status === 429) return "A rate limit or quota was reached.";
  if (status >= 500) return "The server failed, or is overloaded or still loading.";
  return `Check that "${model}" is a chat model with room for the request, and any account's credit.`;
}
