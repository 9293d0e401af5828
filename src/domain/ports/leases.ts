/**
 * Shares out slow background work among the nodes of one store. Leases only save work: if two nodes
 * do hold one, the log's receipts and the checkpoints still let a single result in.
 */
import type { StreamPage } from "./store.ts";

interface Lease {
  readonly stream: string;
  readonly work: string;
  readonly holder: string;
}

/** Times are by the store's clock, so the nodes' own need not agree. */
export interface Leases {
  /** Takes or renews it. Resolves to false while another holder's is running. */
  take(lease: Lease, durationMs: number): Promise<boolean>;
  /** Does nothing if another holder has it by now. */
  release(lease: Lease): Promise<void>;
  /**
   * As `EventLog.due`, without the streams that are leased, or that became due within `graceMs` and
   * no workers have settled. An append to a stream that is due already does not start that again.
   */
  unattended(workers: string, graceMs: number, page: StreamPage): Promise<string[]>;
}

/** Runs `run` under the lease. If another node has that, it pauses and resolves to false. */
export type Exclusively = (
  stream: string,
  work: string,
  run: () => Promise<unknown>,
) => Promise<boolean>;
