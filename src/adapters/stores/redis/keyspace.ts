import type { ConnectionOptions } from "node:tls";
import type { Address } from "../../servers/address.ts";
import { reconnecting } from "../../servers/reconnecting.ts";
import { type Argument, Connection, type Sending } from "./connection.ts";
import { explain, mayPass, replyOf } from "./faults.ts";
import type { Script } from "./script.ts";
import { type Settings, settingsOf } from "./settings.ts";

export type Value = Argument | number;

/** The keys under one prefix. Calls outlast a restart, and reject only with an `AnnalsError`. */
export class Keyspace {
  readonly address: Address;
  readonly settings: Settings;
  readonly connection: Connection;

  constructor(address: Address, tls: ConnectionOptions | undefined) {
    this.address = address;
    this.settings = settingsOf(address, tls);
    this.connection = new Connection(this.settings);
  }

  key(name: string): string {
    return `${this.settings.prefix}:${name}`;
  }

  /** `call` may be repeated, even after it took effect. */
  async attempt<T>(
    call: (isRepeat: boolean) => Promise<T>,
    patienceMs = this.settings.reconnectMs,
  ): Promise<T> {
    try {
      return await reconnecting(call, mayPass, patienceMs);
    } catch (fault) {
      throw explain(fault, this.address, this.settings.prefix);
    }
  }

  run<Reply>(script: Script, values: readonly Value[], sending?: Sending): Promise<Reply> {
    return this.attempt(() => this.runOnce<Reply>(script, values, sending));
  }

  /** For use inside `attempt`. */
  async runOnce<Reply>(script: Script, values: readonly Value[], sending?: Sending) {
    const given = values.map((value) => (typeof value === "number" ? `${value}` : value));
    const send = (command: string, body: string) =>
      this.connection.send<Reply>([command, body, "1", this.key("format"), ...given], sending);
    try {
      return await send("EVALSHA", script.sha);
    } catch (fault) {
      if (!replyOf(fault)?.startsWith("NOSCRIPT")) throw fault;
      return send("EVAL", script.text);
    }
  }

  /** For use inside `attempt`. Resolves to undefined if the command is disabled or forbidden. */
  askIfAllowed<Reply>(...command: string[]): Promise<Reply | undefined> {
    return this.connection.send<Reply>(command).catch((fault: unknown) => {
      if (/^NOPERM|^ERR.*(?:unknown|unsupported|not allowed)/i.test(replyOf(fault) ?? "")) return;
      throw fault;
    }) as Promise<Reply | undefined>;
  }
}
