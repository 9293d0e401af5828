/** The driver for a Postgres server. */
import { createHash } from "node:crypto";
import { setTimeout as sleep } from "node:timers/promises";
import type { ConnectionOptions } from "node:tls";
import pg from "pg";
import { parse, toClientConfig } from "pg-connection-string";
import { AnnalsError } from "../../../domain/errors.ts";
import { defined } from "../../../domain/values.ts";
import type { Address } from "../../servers/address.ts";
import { DEFAULT_RECONNECT_MS, DEFAULT_TIMEOUT_MS } from "../../servers/reconnecting.ts";
import type { Driver, Session, Value } from "./driver.ts";

const CONNECT_TIMEOUT_MS = 10_000;
const REPLY_MARGIN_MS = 1000;
const LISTEN_AGAIN_MS = 500;
/** A node that freezes in a transaction must not keep the others from its streams. */
const BEGIN =
  "BEGIN ISOLATION LEVEL READ COMMITTED; SET LOCAL idle_in_transaction_session_timeout = 30000";

const SSL_MODES = ["disable", "require", "verify-ca", "verify-full"];
const PARAMETERS = `schema pool_size timeout_ms reconnect_ms sslmode sslrootcert sslcert sslkey
  channel_binding host port user password application_name options`.split(/\s+/);

export function poolAt(address: Address, tls?: ConnectionOptions): Driver {
  const config = configOf(address, tls);
  // A connection that breaks fails its query, which is where the fault is reported.
  const pool = new pg.Pool(config)
    .on("error", () => undefined)
    .on("connect", (client) => client.on("error", () => undefined));
  const listeners = new Set<AbortController>();
  let closing: Promise<void> | undefined;

  async function withClient<T>(work: (client: pg.PoolClient) => Promise<T>): Promise<T> {
    const client = await pool.connect();
    try {
      const result = await work(client);
      client.release();
      return result;
    } catch (fault) {
      // Closing it also rolls back, which a ROLLBACK queued behind a lost reply would not.
      client.release(true);
      throw fault;
    }
  }

  return {
    name: address.shown,
    reconnectMs: address.count("reconnect_ms") ?? DEFAULT_RECONNECT_MS,
    query: (...query) => withClient((client) => sessionOf(client).query(...query)),
    script: (text) => withClient((client) => sessionOf(client).script(text)),

    transaction: (work) =>
      withClient(async (client) => {
        await client.query(BEGIN);
        const result = await work(sessionOf(client));
        await client.query("COMMIT");
        return result;
      }),

    listen(channel, listener) {
      const listening = new AbortController();
      listeners.add(listening);
      void keepListening(config, channel, listener, listening.signal);
      return () => {
        listening.abort();
        listeners.delete(listening);
      };
    },

    reasonOf: (fault) => address.reasonOf(fault),

    close() {
      for (const listening of listeners) listening.abort();
      return (closing ??= pool.end());
    },
  };
}

function configOf(address: Address, tls: ConnectionOptions | undefined): pg.PoolConfig {
  address.allowOnly(PARAMETERS);
  const { url } = address;
  const mode = address.text("sslmode");
  if (mode !== undefined && !SSL_MODES.includes(mode))
    throw new AnnalsError("invalid_input", `sslmode must be one of ${SSL_MODES.join(", ")}.`);
  if (mode === undefined && [...url.searchParams.keys()].some((name) => name.startsWith("ssl")))
    url.searchParams.set("sslmode", "verify-full");
  let given: pg.ClientConfig;
  try {
    given = toClientConfig(parse(url.href, { useLibpqCompat: true }));
  } catch (fault) {
    const reason = address.reasonOf(fault);
    throw new AnnalsError("invalid_input", `The address of ${address.shown} is wrong: ${reason}.`);
  }
  const timeoutMs = address.count("timeout_ms") ?? DEFAULT_TIMEOUT_MS;
  return defined({
    fallback_application_name: "annals",
    ...given,
    ssl: tls ? { ...(typeof given.ssl === "object" && given.ssl), ...tls } : given.ssl,
    enableChannelBinding: true,
    max: address.count("pool_size"),
    statement_timeout: timeoutMs,
    // Only for a server that is silent: giving up first would leave its statement running.
    query_timeout: timeoutMs + REPLY_MARGIN_MS,
    connectionTimeoutMillis: CONNECT_TIMEOUT_MS,
    keepAlive: true,
    allowExitOnIdle: true,
  });
}

const names = new Map<string, string>();

/** By the text alone, so that nodes which share a pooled session agree on it. */
function nameOf(text: string): string {
  const name = names.get(text) ?? createHash("sha256").update(text).digest("base64url");
  names.set(text, name);
  return name;
}

const sessionOf = (client: pg.PoolClient): Session => ({
  async query<Row>(text: string, values: readonly Value[] = [], isOneOff = false) {
    // The extended protocol takes one statement only, with or without values.
    const how = isOneOff ? { queryMode: "extended" } : { name: nameOf(text) };
    return (await client.query({ text, values: [...values], ...how })).rows as Row[];
  },
  async script(text) {
    await client.query(text);
  },
});

async function keepListening(
  config: pg.ClientConfig,
  channel: string,
  listener: (payload: string) => void,
  signal: AbortSignal,
): Promise<void> {
  while (!signal.aborted) {
    const client = new pg.Client(config).on("notification", ({ payload = "" }) => {
      if (!signal.aborted) listener(payload);
    });
    const end = () => void client.end().catch(() => undefined);
    signal.addEventListener("abort", end);
    await new Promise((resolve) => {
      client.on("error", resolve).on("end", () => resolve(undefined));
      const listen = () => client.query(`LISTEN ${pg.escapeIdentifier(channel)}`);
      client.connect().then(listen).catch(resolve);
    });
    signal.removeEventListener("abort", end);
    end();
    await sleep(LISTEN_AGAIN_MS, undefined, { signal }).catch(() => undefined);
  }
}
