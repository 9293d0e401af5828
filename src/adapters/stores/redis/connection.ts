/**
 * One connection, made when it is needed and replaced when it breaks. Its socket never keeps the
 * process alive: the timer of each command that is under way does.
 */
import { createClient, ErrorReply, RESP_TYPES } from "@redis/client";
import { closed } from "../../../domain/errors.ts";
import type { Settings } from "./settings.ts";

const CONNECT_TIMEOUT_MS = 10_000;
const AS_BYTES = { typeMapping: { [RESP_TYPES.BLOB_STRING]: Buffer } };

export type Argument = string | Buffer;

export interface Sending {
  /** Strings in the reply come as buffers. */
  readonly asBytes?: boolean | undefined;
  /** How long the command is meant to wait on the server, before its timeout starts. */
  readonly blocksMs?: number | undefined;
}

type Link = ReturnType<typeof linkTo>;

export class Connection {
  readonly #settings: Settings;
  readonly #underWay = new Set<Promise<unknown>>();
  #link: Link | undefined;
  #isClosed = false;

  constructor(settings: Settings) {
    this.#settings = settings;
  }

  /** Tries once, and rejects with the driver's own errors. */
  async send<Reply>(command: readonly Argument[], sending: Sending = {}): Promise<Reply> {
    if (this.#isClosed) throw closed();
    const reply = this.#exchange<Reply>(command, sending);
    this.#underWay.add(reply);
    return reply.finally(() => this.#underWay.delete(reply));
  }

  /** Lets the commands that are under way end first. */
  async close(): Promise<void> {
    this.#isClosed = true;
    await Promise.allSettled(this.#underWay);
    this.destroy();
  }

  destroy(): void {
    this.#isClosed = true;
    this.#link?.cut();
  }

  async #exchange<Reply>(command: readonly Argument[], sending: Sending): Promise<Reply> {
    if (!this.#link?.client.isOpen) this.#link = linkTo(this.#settings);
    const { client, ready, cut } = this.#link;
    const { asBytes, blocksMs = 0 } = sending;
    const reply = ready.then(() => client.sendCommand<Reply>(command, asBytes ? AS_BYTES : {}));
    try {
      return await within(this.#settings.timeoutMs + blocksMs, reply);
    } catch (fault) {
      // After a failover, the same name may lead a new connection to the new primary.
      if (!(fault instanceof ErrorReply) || /\bREADONLY\b/.test(fault.message)) cut();
      throw fault;
    }
  }
}

function linkTo({ host, port, tls, username, password, database }: Settings) {
  const cutting = new AbortController();
  // The driver cannot end a socket that is still connecting, and the signal can.
  const socket = {
    host,
    port,
    signal: cutting.signal,
    connectTimeout: CONNECT_TIMEOUT_MS,
    reconnectStrategy: false as const,
  };
  const client = createClient({
    socket: tls ? { ...tls, ...socket, tls: true } : socket,
    ...(username && { username }),
    ...(password && { password }),
    database,
    RESP: 2,
    disableClientInfo: true,
    maintNotifications: "disabled",
    // The driver's own covers only the wait to be sent.
    commandOptions: { timeout: 0 },
  });
  // A connection that breaks fails its commands, which is where the fault is reported.
  client.on("error", () => undefined).unref();
  const cut = () => {
    client.destroy();
    cutting.abort();
  };
  return { client, ready: client.connect(), cut };
}

function within<T>(timeoutMs: number, reply: Promise<T>): Promise<T> {
  return new Promise((resolve, reject) => {
    const timer = setTimeout(() => reject(new Error(`no answer in ${timeoutMs} ms`)), timeoutMs);
    void reply.then(resolve, reject).finally(() => clearTimeout(timer));
  });
}
