/** The little that the store needs of node-postgres or of PGlite. */

export type Value = string | number | boolean | null | Uint8Array | readonly Value[];

export interface Session {
  /** One statement. A text that is run often with other values is prepared once, unless `isOneOff`. */
  query<Row = object>(text: string, values?: readonly Value[], isOneOff?: boolean): Promise<Row[]>;
  /** Any number of statements. */
  script(text: string): Promise<void>;
}

/** Rejects with the driver's own errors, where `code` is the SQLSTATE if the database answered. */
export interface Driver extends Session {
  /** Names the database in messages. It holds no password. */
  readonly name: string;
  /** How long a call goes on trying to reach the database. */
  readonly reconnectMs: number;
  /** Read committed. Rolled back if `work` rejects. */
  transaction<T>(work: (session: Session) => Promise<T>): Promise<T>;
  /** Hears the channel until the returned function is called, connecting again as need be. */
  listen(channel: string, listener: (payload: string) => void): () => void;
  reasonOf(fault: unknown): string;
  close(): Promise<void>;
}
