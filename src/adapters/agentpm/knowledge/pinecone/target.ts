/** Reads `pinecone://INDEX?host=…`, and the key from the environment. */
import { AnnalsError } from "../../../../domain/errors.ts";
import type { Address } from "../../../servers/address.ts";
import { DEFAULT_RECONNECT_MS, DEFAULT_TIMEOUT_MS } from "../../../servers/reconnecting.ts";

const DEFAULT_SETTLE_MS = 120_000;

export interface Target {
  /** For messages. */
  readonly name: string;
  readonly index: string;
  /** The origin that describes indexes. */
  readonly controller: string;
  readonly key: string;
  readonly timeoutMs: number;
  readonly reconnectMs: number;
  /** How long a load waits for its writes to show. */
  readonly settleMs: number;
}

export type Environment = Readonly<Record<string, string | undefined>>;

const refusal = (message: string) => new AnnalsError("invalid_input", message);

/** No message quotes the address, in case a key was typed into it. */
export function targetOf(address: Address, env: Environment): Target {
  const { username, password, host: index, pathname } = address.url;
  if (username || password)
    throw refusal("A Pinecone address takes no key. Put that in PINECONE_API_KEY.");
  if (!/^[a-z\d-]{1,45}$/.test(index) || pathname.length > 1)
    throw refusal(
      "Write the address as pinecone://INDEX. An index's name has at most 45 lower-case letters, digits and hyphens.",
    );
  address.allowOnly(["host", "timeout_ms", "reconnect_ms", "settle_ms"]);
  const key = env.PINECONE_API_KEY?.trim();
  if (!key)
    throw refusal(
      "PINECONE_API_KEY is not set. Set it, and for a provider name it in the implementation's env.",
    );
  if (!/^[!-~]+$/.test(key)) throw refusal("PINECONE_API_KEY has a character that no key has.");
  const host = address.text("host") ?? env.PINECONE_CONTROLLER_HOST;
  // No default, so that a host left out of a local setup never sends a corpus to the live service.
  if (!host)
    throw refusal(
      "Name Pinecone's host, as ?host= in the address or in PINECONE_CONTROLLER_HOST. The live service is https://api.pinecone.io.",
    );
  return {
    name: `pinecone://${index}`,
    index,
    controller: originOf(host),
    key,
    timeoutMs: address.count("timeout_ms") ?? DEFAULT_TIMEOUT_MS,
    reconnectMs: address.count("reconnect_ms") ?? DEFAULT_RECONNECT_MS,
    settleMs: address.count("settle_ms") ?? DEFAULT_SETTLE_MS,
  };
}

function originOf(host: string): string {
  const url = URL.canParse(host) ? new URL(host) : undefined;
  if (url && /^https?:$/.test(url.protocol) && url.href === `${url.origin}/`) return url.origin;
  throw refusal("Pinecone's host must be an origin and no more, such as http://localhost:5080.");
}
