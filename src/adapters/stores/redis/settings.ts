import { isIP } from "node:net";
import type { ConnectionOptions } from "node:tls";
import { AnnalsError } from "../../../domain/errors.ts";
import type { Address } from "../../servers/address.ts";
import { DEFAULT_RECONNECT_MS, DEFAULT_TIMEOUT_MS } from "../../servers/reconnecting.ts";

const DEFAULT_PREFIX = "annals";
const DEFAULT_PORT = 6379;

export interface Settings {
  readonly host: string;
  readonly port: number;
  readonly tls: ConnectionOptions | undefined;
  readonly username: string;
  readonly password: string;
  readonly database: number;
  readonly prefix: string;
  readonly timeoutMs: number;
  readonly reconnectMs: number;
}

export function settingsOf(address: Address, tls: ConnectionOptions | undefined): Settings {
  address.allowOnly(["prefix", "timeout_ms", "reconnect_ms"]);
  const { url } = address;
  const wrong = (problem: string) =>
    new AnnalsError("invalid_input", `The address of ${address.shown} is wrong: ${problem}.`);
  const decoded = (text: string) => {
    try {
      return decodeURIComponent(text);
    } catch {
      throw wrong("a % in its user or password must be written %25");
    }
  };

  const host = url.hostname.replace(/^\[(.*)\]$/, "$1");
  if (!host) throw wrong("it names no host");
  if (!/^\/?\d{0,9}$/.test(url.pathname)) throw wrong("its path must be a database's number");
  const prefix = address.text("prefix") ?? DEFAULT_PREFIX;
  // With no colon, one store's keys are never among another's.
  if (!/^[\w.-]{1,48}$/.test(prefix))
    throw wrong("a prefix has 1 to 48 letters, digits, dots, dashes and underscores");
  // Node sends no server name unless told to, and hosted servers route by it.
  const named = isIP(host) ? {} : { servername: host };

  return {
    host,
    port: Number(url.port || DEFAULT_PORT),
    tls: tls || url.protocol === "rediss:" ? { ...named, ...tls } : undefined,
    username: decoded(url.username),
    password: decoded(url.password),
    database: Number(url.pathname.slice(1)),
    prefix,
    timeoutMs: address.count("timeout_ms") ?? DEFAULT_TIMEOUT_MS,
    reconnectMs: address.count("reconnect_ms") ?? DEFAULT_RECONNECT_MS,
  };
}
