import { connect, IDENTITY, OBJECT_STORE } from "./connection.ts";
import { busy, deleted, explain, isNamed, storeClosed } from "./faults.ts";
import { whenOverdue } from "./patience.ts";
import { Records } from "./records.ts";

export type Work<T> = (records: Records) => Promise<T>;

/** `strict` is on the disk when it resolves. `relaxed` may be undone, whole, by a power cut. */
type Access = "read" | "strict" | "relaxed";

/** Runs transactions, over a connection that is made again when the browser takes it away. */
export class Database {
  readonly name: string;
  #connection: Promise<IDBDatabase> | undefined;
  /** Tells this database from a later one of the same name. */
  #identity: string | undefined;
  #wasConnected = false;
  #isClosed = false;
  /** How many of this connection's transactions have had their turn, and not yet ended. */
  #running = 0;

  private constructor(name: string) {
    this.name = name;
  }

  static async open(name: string): Promise<Database> {
    const database = new Database(name);
    await database.#connected().catch((cause: unknown) => {
      throw explain(cause, name);
    });
    return database;
  }

  read<T>(work: Work<T>): Promise<T> {
    return this.#transact("read", work);
  }

  write<T>(durability: Exclude<Access, "read">, work: Work<T>): Promise<T> {
    return this.#transact(durability, work);
  }

  assertOpen(): void {
    if (this.#isClosed) throw storeClosed();
  }

  /** Transactions that have begun still finish. */
  async close(): Promise<void> {
    this.#isClosed = true;
    (await this.#connection?.catch(() => undefined))?.close();
  }

  async #transact<T>(access: Access, work: Work<T>): Promise<T> {
    try {
      return await this.#run(await this.#begin(access), work);
    } catch (cause) {
      throw explain(cause, this.name);
    }
  }

  async #begin(access: Access): Promise<IDBTransaction> {
    const connection = this.#connected();
    try {
      return begin(await connection, access);
    } catch (cause) {
      if (!isNamed(cause, "InvalidStateError")) throw cause;
      // The connection was closed: for an upgrade, for a deletion, or by the browser.
      if (this.#connection === connection) this.#connection = undefined;
      return begin(await this.#connected(), access);
    }
  }

  #connected(): Promise<IDBDatabase> {
    this.assertOpen();
    this.#connection ??= this.#connect().catch((cause: unknown) => {
      this.#connection = undefined;
      throw cause;
    });
    return this.#connection;
  }

  async #connect(): Promise<IDBDatabase> {
    const connection = await connect(this.name, !this.#wasConnected);
    connection.addEventListener("versionchange", () => connection.close());
    try {
      const identity = await this.#run(begin(connection, "read"), (records) =>
        records.get<string>(IDENTITY),
      );
      if (this.#wasConnected && identity !== this.#identity) throw deleted(this.name);
      [this.#identity, this.#wasConnected] = [identity, true];
      return connection;
    } catch (cause) {
      connection.close();
      throw cause;
    }
  }

  /**
   * Only the wait for a turn is bounded. Once a request has been answered the transaction holds the
   * lock, and only the browser can say whether it committed.
   */
  #run<T>(transaction: IDBTransaction, work: Work<T>): Promise<T> {
    return new Promise((resolve, reject) => {
      const abandon = (cause: unknown) => {
        if (tryToAbort(transaction)) reject(cause);
      };
      const stopWaiting = whenOverdue(
        () => abandon(busy(this.name)),
        () => this.#running > 0,
      );
      let hasTurn = false;
      const takeTurn = () => {
        stopWaiting();
        hasTurn = true;
        this.#running++;
      };
      const end = () => {
        stopWaiting();
        if (hasTurn) this.#running--;
      };
      transaction.addEventListener("success", takeTurn, { capture: true, once: true });
      transaction.addEventListener("abort", () => {
        end();
        reject(transaction.error ?? new Error("the transaction was aborted"));
      });
      transaction.addEventListener("complete", () => {
        end();
        resolve(result);
      });

      const result = work(new Records(transaction.objectStore(OBJECT_STORE)));
      // A read has nothing to commit, and waiting to hear so would cost a round trip.
      result.then(transaction.mode === "readonly" ? resolve : undefined, abandon);
    });
  }
}

const begin = (connection: IDBDatabase, access: Access): IDBTransaction =>
  access === "read"
    ? connection.transaction(OBJECT_STORE, "readonly")
    : connection.transaction(OBJECT_STORE, "readwrite", { durability: access });

/** False if the transaction has ended or is committing, in which case its own event says how. */
function tryToAbort(transaction: IDBTransaction): boolean {
  try {
    transaction.abort();
    return true;
  } catch {
    return false;
  }
}
