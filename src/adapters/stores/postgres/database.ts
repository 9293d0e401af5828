import { AnnalsError, closed } from "../../../domain/errors.ts";
import { MAY_HAVE_LANDED, reconnecting } from "../../servers/reconnecting.ts";
import type { Driver, Session, Value } from "./driver.ts";
import { explain, mayPass } from "./faults.ts";

export const DEFAULT_SCHEMA = "annals";

/** It is written into statements, so it is held to what needs no escaping. */
export function checkedSchema(name = DEFAULT_SCHEMA): string {
  if (/^(?!pg_)[a-z_][a-z\d_]{0,47}$/.test(name)) return name;
  throw new AnnalsError(
    "invalid_input",
    "A schema's name has at most 48 lower-case letters, digits and underscores, and starts with no digit or pg_.",
  );
}

const MAX_INTEGER = 2 ** 31 - 1;

/** For a position or a limit that stands for "all". */
export const integer = (value: number): number => Math.min(value, MAX_INTEGER);

/** One schema of one database, whose calls outlast a restart and reject only with an `AnnalsError`. */
export class Database {
  readonly driver: Driver;
  readonly name: string;
  /** Quoted, to stand before a table's name. */
  readonly schema: string;
  /** The schema that pgvector is in, quoted. It is known once the store is verified. */
  pgvector = "public";
  #isClosed = false;

  constructor(driver: Driver, schema: string) {
    this.driver = driver;
    this.name = schema;
    this.schema = `"${schema}"`;
  }

  /** `call` may be repeated, even after it took effect. */
  attempt<T>(call: (isRepeat: boolean) => Promise<T>): Promise<T> {
    return this.#attempt(call, this.driver.reconnectMs, MAY_HAVE_LANDED);
  }

  /** For opening and setting up, where a wrong address is likelier than a restart. */
  once<T>(call: () => Promise<T>): Promise<T> {
    return this.#attempt(
      call,
      0,
      "Check the address and the options, and that the database is up.",
    );
  }

  all<Row>(text: string, ...values: Value[]): Promise<Row[]> {
    return this.attempt(() => this.driver.query<Row>(text, values));
  }

  /** Of a query whose one column is called `value`. */
  async column<T>(text: string, ...values: Value[]): Promise<T[]> {
    return (await this.all<{ value: T }>(text, ...values)).map(({ value }) => value);
  }

  transact<T>(work: (session: Session) => Promise<T>): Promise<T> {
    return this.attempt(() => this.driver.transaction(work));
  }

  close(): Promise<void> {
    this.#isClosed = true;
    return this.driver.close();
  }

  async #attempt<T>(
    call: (isRepeat: boolean) => Promise<T>,
    patienceMs: number,
    advice: string,
  ): Promise<T> {
    const whileOpen = (isRepeat: boolean) => {
      if (this.#isClosed) throw closed();
      return call(isRepeat);
    };
    try {
      return await reconnecting(whileOpen, mayPass, patienceMs);
    } catch (fault) {
      throw explain(fault, this.driver, advice);
    }
  }
}
