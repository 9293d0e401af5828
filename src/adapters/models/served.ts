import type { Model, ModelRequest } from "../../domain/ports/learning.ts";
import type { Endpoint } from "./endpoint.ts";
import { statusOf, unavailable } from "./failure.ts";

/** One way to put a request to a server. */
export type Manner = (request: ModelRequest) => Promise<string>;

/** A small model can repeat itself without end. */
export const MAX_REPLY_TOKENS = 4096;

/** For a server that cannot hold the model to the schema. */
export const withSchema = ({ system, schema }: ModelRequest): string =>
  `${system}\n\nThe answer must fit this JSON Schema:\n${JSON.stringify(schema)}`;

/** Servers word their refusal of a feature in too many ways to go by more than the status. */
const mayLackFeature = (error: unknown): boolean =>
  [400, 415, 422, 501].includes(statusOf(error) ?? 0) ||
  (statusOf(error) === 500 && /response_format|schema|grammar/i.test(String(error)));

/**
 * A model behind a server. `connect` runs at the first request, and gives the ways to ask, best
 * first. A way that the server refuses is given up for good only once a plainer one has worked.
 */
export function servedModel(
  id: string,
  endpoint: Endpoint,
  connect: () => Promise<readonly Manner[]>,
): Model {
  let manners: readonly Manner[] | undefined;

  async function askInTurn(request: ModelRequest): Promise<string> {
    const untried = (manners ??= await connect());
    // A client may never remove its listener, so it gets a signal that ends with this request.
    const signal = AbortSignal.any([request.signal]);
    let refusal: unknown;
    for (const [index, manner] of untried.entries()) {
      try {
        const reply = await manner({ ...request, signal });
        manners = untried.slice(index);
        return reply;
      } catch (error) {
        if (!mayLackFeature(error)) throw error;
        refusal = error;
      }
    }
    throw refusal;
  }

  return {
    id,
    destination: endpoint.url,
    generate: (request) =>
      askInTurn(request).catch((error: unknown) => {
        request.signal.throwIfAborted();
        throw unavailable(error, endpoint);
      }),
  };
}
