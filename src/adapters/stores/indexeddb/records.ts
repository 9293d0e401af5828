import { get, getMany, promisifyRequest, type UseStore } from "idb-keyval";

export type Key = (string | number)[];

/** Every key that continues `prefix`. An array sorts after any string or number. */
export const under = (prefix: Key): IDBKeyRange => IDBKeyRange.bound(prefix, [...prefix, []]);

/** Every key that continues `prefix` with something greater than `last`. */
export const beyond = (prefix: Key, last: string | number): IDBKeyRange =>
  IDBKeyRange.bound([...prefix, last, []], [...prefix, []]);

/** Every key that continues `prefix` with something less than `first`. */
export const before = (prefix: Key, first: string | number): IDBKeyRange =>
  IDBKeyRange.bound(prefix, [...prefix, first], false, true);

/** Never comes twice, even if a transaction is undone or the database is made anew. */
export const freshId = (): string => crypto.getRandomValues(new BigUint64Array(1))[0]!.toString(36);

/** The records, inside one transaction. Awaiting anything but these methods ends it. */
export class Records {
  readonly #store: IDBObjectStore;
  /** Keeps idb-keyval in this transaction, where it would begin one for each call. */
  readonly #here: UseStore = async (_mode, use) => use(this.#store);

  constructor(store: IDBObjectStore) {
    this.#store = store;
  }

  get<T>(key: Key): Promise<T | undefined> {
    return get<T>(key, this.#here);
  }

  getMany<T>(keys: Key[]): Promise<(T | undefined)[]> {
    return getMany<T>(keys, this.#here);
  }

  async has(key: Key): Promise<boolean> {
    return (await promisifyRequest(this.#store.getKey(key))) !== undefined;
  }

  values<T>(range: IDBKeyRange, limit?: number): Promise<T[]> {
    return promisifyRequest(this.#store.getAll(range, limit) as IDBRequest<T[]>);
  }

  async keys(range: IDBKeyRange, limit?: number): Promise<Key[]> {
    return (await promisifyRequest(this.#store.getAllKeys(range, limit))) as Key[];
  }

  /** Lets the page run other tasks, and keeps the transaction alive meanwhile. */
  async pause(): Promise<void> {
    await this.has([]);
  }

  /** Awaits something else, and keeps the transaction alive meanwhile. */
  async outlast<T>(other: Promise<T>): Promise<T> {
    const state = { isSettled: false };
    const settle = () => (state.isSettled = true);
    other.then(settle, settle);
    while (!state.isSettled) await this.pause();
    return other;
  }

  /** A write that fails aborts the transaction, so none needs awaiting. */
  put(key: Key, value: unknown): void {
    this.#store.put(value, key);
  }

  delete(keys: Key | IDBKeyRange): void {
    this.#store.delete(keys);
  }
}
