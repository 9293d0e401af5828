import { type AnnalsError, messageOf, toAnnalsError } from "../../domain/errors.ts";
import type { RecentTables, Remedy } from "../../domain/ports/recent-database.ts";
import { refusedQuery } from "../../domain/ports/recent.ts";
import { WorkerLink } from "../workers/link.ts";
import type { DatabaseWork } from "./contract.ts";
import { claimDirectory } from "./directory.ts";
import { brokenDatabase } from "./faults.ts";

/** Postgres cannot interrupt itself here, so the only way to end a statement is to end its worker. */
const QUERY_LIMIT_MS = 10_000;
/** Damaged files can hang it. Making fresh ones takes a slow device most of a minute. */
const WORK_LIMIT_MS = 180_000;

const ranAway = (): AnnalsError =>
  refusedQuery(`it was stopped after ${QUERY_LIMIT_MS / 1000} s`, { remedy: "reopen" });
const hung = (): AnnalsError => brokenDatabase("it stopped answering", "rebuild");

/** Runs Postgres in a worker, on a directory of its own, until `signal` aborts. */
export async function connect(
  store: string,
  options: { isFresh: boolean; signal: AbortSignal },
): Promise<RecentTables> {
  const { signal } = options;
  signal.throwIfAborted();
  let death: AnnalsError | undefined;
  const link = new WorkerLink<DatabaseWork>({
    purpose: "the database of recent events",
    errorCode: "store_unavailable",
    load: () => import("./database-worker.generated.js"),
    setup: undefined,
    onEnd: (reason) => (death = reason),
  });
  // The lock outlives the worker, so that no two ever write one directory.
  const ended = new Promise((resolve) => {
    signal.addEventListener("abort", () => resolve(link.close()));
  });

  async function guarded<T>(call: () => Promise<T>, afterDeath: Remedy, isQuery = false) {
    let timer: ReturnType<typeof setTimeout> | undefined;
    const overdue = new Promise<never>((_, reject) => {
      const [fault, limitMs] = isQuery ? [ranAway, QUERY_LIMIT_MS] : [hung, WORK_LIMIT_MS];
      timer = setTimeout(() => reject(fault()), limitMs);
    });
    try {
      // The link would start another worker, which has opened nothing.
      if (death) throw death;
      return await Promise.race([call(), overdue]);
    } catch (cause) {
      throw cause === death && !signal.aborted
        ? brokenDatabase(messageOf(cause), afterDeath)
        : cause;
    } finally {
      clearTimeout(timer);
    }
  }

  await link.call("compile", undefined);
  const directory = await claimDirectory(store, options, ended).catch((cause: unknown) => {
    throw toAnnalsError(cause, "store_unavailable");
  });
  await guarded(() => link.call("open", directory), "rebuild");

  const remote = <Method extends keyof RecentTables>(method: Method) =>
    ((...args: unknown[]) =>
      guarded(
        () => link.call("use", { method, args }),
        "reopen",
        method === "select",
      )) as RecentTables[Method];
  return {
    positions: remote("positions"),
    move: remote("move"),
    addReceipts: remote("addReceipts"),
    erase: remote("erase"),
    addVectors: remote("addVectors"),
    describe: remote("describe"),
    save: remote("save"),
    receipts: remote("receipts"),
    nearest: remote("nearest"),
    select: remote("select"),
  };
}
