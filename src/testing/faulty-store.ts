import { AnnalsError, type ErrorCode } from "../domain/errors.ts";
import type { BlobStore, EventLog, Store } from "../domain/ports/store.ts";
import type { VectorSearch } from "../domain/ports/vector-search.ts";

export type StoreMethod = Exclude<keyof EventLog | keyof BlobStore | keyof VectorSearch, "watch">;

export interface Fault {
  /** How many calls succeed first. The default is none. */
  readonly after?: number | undefined;
  /** Only calls of these methods are counted, and fail. The default is all. */
  readonly methods?: readonly StoreMethod[] | undefined;
  /** The call takes effect, and still reports failure. */
  readonly lands?: boolean | undefined;
  /** Every later call fails too, as after a crash. */
  readonly lasts?: boolean | undefined;
  /** The default is `store_unavailable`. */
  readonly code?: ErrorCode | undefined;
}

export interface FaultyStore extends Store {
  /** Replaces any earlier fault, and counts calls from zero. */
  inject(fault: Fault): void;
  heal(): void;
  /** How many calls were counted since the last `inject`. */
  readonly calls: number;
}

/**
 * Wraps a store so that its log and blobs fail when told to.
 *
 * @example
 * const store = faultyStore(memoryStore());
 * const annals = await openAnnals({ store });
 * store.inject({ methods: ["append"], lands: true }); // the next write is kept, and rejects
 */
export function faultyStore(store: Store): FaultyStore {
  let fault: Fault | undefined;
  let calls = 0;

  async function attempt(method: StoreMethod, call: () => unknown): Promise<unknown> {
    if (!fault || fault.methods?.includes(method) === false) return call();
    const { after = 0, lands, lasts, code = "store_unavailable" } = fault;
    const position = calls++;
    if (position < after || (position > after && !lasts)) return call();
    if (position === after && lands) await call();
    throw new AnnalsError(code, `An injected fault in ${method}.`);
  }

  // A proxy also finds the methods of an adapter that is a class.
  const wrap = <Port extends object>(port: Port): Port =>
    new Proxy({} as Port, {
      has: (_, name) => name in port,
      get(_, name) {
        const member: unknown = Reflect.get(port, name);
        if (typeof member !== "function") return member;
        return (...args: unknown[]): unknown => {
          const call = (): unknown => Reflect.apply(member, port, args);
          return name === "watch" ? call() : attempt(name as StoreMethod, call);
        };
      },
    });

  return {
    log: wrap(store.log),
    blobs: wrap(store.blobs),
    hasTables: store.hasTables,
    recordTables: store.recordTables,
    leases: store.leases,
    vectors: store.vectors && wrap(store.vectors),
    migrate: () => store.migrate(),
    close: () => store.close(),
    ...(store.keepCopy && { keepCopy: store.keepCopy.bind(store) }),
    ...(store.sql && { sql: store.sql.bind(store) }),
    ...(store.room && { room: store.room.bind(store) }),
    ...(store.risks && { risks: store.risks.bind(store) }),
    inject(next) {
      [fault, calls] = [next, 0];
    },
    heal() {
      fault = undefined;
    },
    get calls() {
      return calls;
    },
  };
}
